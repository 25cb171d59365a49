//! The values of parameters and variables, and how values are converted and merged.

use std::rc::Rc;

use super::value::{Address, Argument, Value};
use super::vectors::lane_named;
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{FALSE, TRUE, Term, TermId, ZERO};
use crate::analysis::uses::Owner;
use crate::integer::arithmetic::Arithmetic;
use crate::integer::types::{common_type, range};
use crate::model::Scalar;
use crate::parse::tree::{Slot, Variable, Writes};
use crate::parse::{Shape, Ty};
use crate::symbols::Sym;

/// The lanes that are followed in a vector of integers.
const LANE_SUFFIXES: [&str; 4] = [".x", ".y", ".z", ".w"];

impl Walker<'_, '_> {
    /// The value that a parameter of the kernel starts with. Its type is certain, because the
    /// device checks it.
    pub(super) fn parameter(&mut self, param: usize) -> Value {
        let variable = &self.frame.body.variables[param];
        let Variable { name, ty, .. } = *variable;
        match (ty.shape, self.scope.target(ty)) {
            (Shape::Image(_), _) => Value::Image(param),
            (Shape::Pointer(_), Some(target)) => self.buffer(param, name, target),
            _ => self.argument(Argument {
                param,
                offset: 0,
                ty,
                name: self.library.symbols.text(name).to_owned(),
            }),
        }
    }

    fn argument(&mut self, argument: Argument) -> Value {
        if let Some(scalar) = self.scope.scalar(argument.ty)
            && !scalar.is_float()
        {
            return Value::Integer(self.integer_in(&argument, scalar, 0, ""));
        }
        match argument.ty.shape {
            Shape::Vector(scalar, count @ ..=4) if !scalar.is_float() => {
                let mut lanes = vec![];
                for (lane, suffix) in (0..count.into()).zip(LANE_SUFFIXES) {
                    lanes.push(self.integer_in(&argument, scalar, lane, suffix));
                }
                Value::Lanes(lanes.into())
            }
            Shape::Record(_) => Value::Record(Rc::new(argument)),
            _ => Value::Unknown,
        }
    }

    /// Lane number `lane` of `argument`, which C names by adding `suffix`.
    fn integer_in(
        &mut self,
        argument: &Argument,
        scalar: Scalar,
        lane: u64,
        suffix: &str,
    ) -> Integer {
        let term = Term::Argument {
            param: argument.param,
            offset: argument.offset + lane * scalar.size(),
            scalar,
        };
        let value = self.terms.intern(term, range(scalar));
        let label = || format!("{}{suffix}", argument.name);
        self.terms.label(value, label);
        Integer { value, scalar }
    }

    /// A member of a value that is not in a buffer.
    pub(super) fn member_of(&mut self, whole: Value, member: Sym) -> Value {
        let name = self.library.symbols.text(member);
        match whole {
            Value::Record(whole) => match self.scope.member(whole.ty, member) {
                Some((ty, offset)) => self.argument(Argument {
                    param: whole.param,
                    offset: whole.offset + offset,
                    ty,
                    name: format!("{}.{name}", whole.name),
                }),
                None => self.lose(Value::Record(whole)),
            },
            Value::Lanes(lanes) => {
                let lane = lane_named(name).and_then(|lane| lanes.get(lane));
                lane.map_or(Value::Unknown, |&lane| Value::Integer(lane))
            }
            other => self.lose(other),
        }
    }

    /// Stops following `value`, and gives the unknown value that takes its place.
    pub(super) fn lose(&mut self, value: Value) -> Value {
        if let Value::Pointer(address) = value {
            self.uses.lose(address.object.owner);
        }
        Value::Unknown
    }

    /// C's conversion of `value` to `ty`.
    pub(super) fn convert(&mut self, value: Value, ty: Ty) -> Value {
        match (value, ty.shape) {
            (Value::Pointer(address), Shape::Pointer(_)) => self.retarget(address, ty),
            (Value::Pointer(_), Shape::Void) => Value::Unknown,
            (image @ Value::Image(_), _) => image,
            (value, _) if ty.is_unsure => self.lose(value),
            (Value::Null, Shape::Pointer(_)) => Value::Null,
            (Value::Integer(Integer { value: ZERO, .. }), Shape::Pointer(_)) => self.null(),
            (Value::Integer(value), Shape::Scalar(scalar)) if !scalar.is_float() => {
                Value::Integer(self.terms.cast(value, scalar))
            }
            (scalar @ Value::Integer(_), Shape::Vector(..)) if self.insight.follows_data() => {
                self.vector(ty, vec![scalar])
            }
            (Value::Lanes(lanes), Shape::Vector(scalar, _)) if lanes[0].scalar == scalar => {
                Value::Lanes(lanes)
            }
            (record @ Value::Record(_), Shape::Record(_)) => record,
            (value, _) => {
                self.lose(value);
                self.any_value(ty)
            }
        }
    }

    /// `first` where `condition` holds, and `second` elsewhere. Both are converted to one type.
    pub(super) fn either(&mut self, condition: TermId, first: Value, second: Value) -> Value {
        match (first, second) {
            (Value::Integer(first), Value::Integer(second)) => {
                let scalar = if first.scalar == second.scalar {
                    first.scalar
                } else {
                    common_type(first.scalar, second.scalar)
                };
                let first = self.terms.cast(first, scalar).value;
                let second = self.terms.cast(second, scalar).value;
                let value = self.terms.select(condition, first, second);
                Value::Integer(Integer { value, scalar })
            }
            (Value::Pointer(first), Value::Pointer(second))
                if first.differs_only_in_index(&second) =>
            {
                let index = self.terms.select(condition, first.index, second.index);
                Value::Pointer(Rc::new(Address { index, ..*first }))
            }
            (first, second) => {
                self.lose(first);
                self.lose(second)
            }
        }
    }

    /// The same as [`Self::either`], for values that already have one type.
    pub(super) fn merge(&mut self, condition: TermId, first: Value, second: Value) -> Value {
        match condition {
            TRUE => first,
            FALSE => second,
            _ => self.either(condition, first, second),
        }
    }

    /// A value of type `ty` of which nothing else is known.
    pub(super) fn any_value(&mut self, ty: Ty) -> Value {
        match ty.shape {
            _ if ty.is_unsure => Value::Unknown,
            Shape::Scalar(scalar) => self.any_number(scalar, 1),
            Shape::Vector(scalar, count) => self.any_number(scalar, count),
            _ => Value::Unknown,
        }
    }

    /// The same for a scalar, or for a vector of `count` lanes.
    pub(super) fn any_number(&mut self, scalar: Scalar, count: u8) -> Value {
        if scalar.is_float() || count > 4 || !self.insight.follows_data() {
            return Value::Unknown;
        }
        let mut any = || {
            let value = self.terms.fresh(Term::Opaque, range(scalar));
            Integer { value, scalar }
        };
        match count {
            1 => Value::Integer(any()),
            _ => Value::Lanes((0..count).map(|_| any()).collect()),
        }
    }

    /// The value of a variable that is not an array.
    pub(super) fn get(&mut self, slot: Slot) -> Value {
        if !matches!(self.frame.values[slot], Value::Unknown) {
            return self.frame.values[slot].clone();
        }
        let ty = self.frame.body.variables[slot].ty;
        if let Shape::Pointer(_) = ty.shape {
            self.frame.stray_reads.push(slot);
            return Value::Unknown;
        }
        // Until it is assigned, each read gives the same value.
        let value = self.any_value(ty);
        self.set(slot, value.clone());
        value
    }

    /// Gives a variable a value, which already has the variable's type.
    pub(super) fn set(&mut self, slot: Slot, value: Value) {
        let variable = &self.frame.body.variables[slot];
        let has_decayed = variable.has_decayed && self.insight.follows_variables();
        let is_followed = variable.is_private && !has_decayed;
        self.frame.values[slot] = if is_followed { value } else { self.lose(value) };
    }

    pub(super) fn forget_variable(&mut self, slot: Slot) {
        let value = std::mem::replace(&mut self.frame.values[slot], Value::Unknown);
        self.let_stray(slot, &value);
    }

    /// Notes that a variable may hold `value` where we don't know it. That loses a parameter only
    /// if the variable is read there.
    pub(super) fn let_stray(&mut self, slot: Slot, value: &Value) {
        if let Value::Pointer(address) = value
            && let Owner::Param(param) = address.object.owner
        {
            self.frame.strays.push((slot, param));
        }
    }

    /// Loses the parameters that stray variables of the current call may have used.
    pub(super) fn lose_strays(&mut self) {
        self.frame.stray_reads.sort_unstable();
        for &(slot, param) in &self.frame.strays {
            if !self.insight.follows_loops() || self.frame.stray_reads.binary_search(&slot).is_ok()
            {
                self.uses.lose(Owner::Param(param));
            }
        }
    }

    /// Stops following the variables that `writes` assign.
    pub(super) fn forget(&mut self, writes: &Writes) {
        for at in writes.clone() {
            self.forget_variable(self.frame.body.writes[at]);
        }
    }
}
