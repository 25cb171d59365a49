//! What is known of a value, and the variables that hold values.

use std::rc::Rc;

use super::Walker;
use super::memory::Address;
use crate::Scalar;
use crate::analysis::arithmetic::Integer;
use crate::analysis::body::{Slot, Writes};
use crate::analysis::term::{FALSE, Id, TRUE, Term};
use crate::parse::{Shape, Ty, common_type, range};
use crate::symbols::Sym;

#[derive(Clone)]
pub(super) enum Value {
    Unknown,
    Integer(Integer),
    /// A vector of integers.
    Lanes(Rc<[Integer]>),
    /// A struct that the host passes by value, or one inside it.
    Record(Rc<Argument>),
    Pointer(Rc<Address>),
    /// An image parameter.
    Image(usize),
}

/// Some bytes of a parameter that is passed by value.
pub(super) struct Argument {
    param: usize,
    offset: u64,
    ty: Ty,
    name: String,
}

impl Walker<'_, '_> {
    /// What the kernel's parameter holds at its start. The device checks its type, so that is never in doubt.
    pub(super) fn parameter(&mut self, param: usize) -> Value {
        let variable = &self.frame.body.variables[param];
        let (ty, name) = (
            variable.ty,
            self.library.symbols.text(variable.name).to_owned(),
        );
        match (ty.shape, self.scope.target(ty)) {
            (Shape::Image(_), _) => Value::Image(param),
            (Shape::Pointer(_), Some(target)) => self.buffer(param, target),
            _ => self.argument(Argument {
                param,
                offset: 0,
                ty,
                name,
            }),
        }
    }

    fn argument(&mut self, argument: Argument) -> Value {
        let Argument {
            param,
            offset,
            ty,
            ref name,
        } = argument;
        let scalar = self.scope.scalar(ty);
        let mut integer = |scalar: Scalar, lane: u64, suffix: &str| {
            let id = self.terms.intern(
                Term::Argument(param, offset + lane * scalar.size(), scalar),
                range(scalar),
            );
            Integer {
                id: self.terms.labelled(id, || format!("{name}{suffix}")),
                scalar,
            }
        };
        match (ty.shape, scalar) {
            (_, Some(scalar)) if !scalar.is_float() => Value::Integer(integer(scalar, 0, "")),
            (Shape::Vector(scalar, lanes @ ..=4), _) if !scalar.is_float() => {
                let suffixes = (0..lanes.into()).zip([".x", ".y", ".z", ".w"]);
                Value::Lanes(
                    suffixes
                        .map(|(lane, suffix)| integer(scalar, lane, suffix))
                        .collect(),
                )
            }
            (Shape::Record(_), _) => Value::Record(Rc::new(argument)),
            _ => Value::Unknown,
        }
    }

    pub(super) fn member_of(&mut self, whole: Value, member: Sym) -> Value {
        let text = self.library.symbols.text(member);
        match whole {
            Value::Record(whole)
                if let Some((ty, offset)) = self.scope.member(whole.ty, member) =>
            {
                let (offset, name) = (whole.offset + offset, format!("{}.{text}", whole.name));
                self.argument(Argument {
                    param: whole.param,
                    offset,
                    ty,
                    name,
                })
            }
            Value::Lanes(lanes) => {
                let names = [["x", "s0"], ["y", "s1"], ["z", "s2"], ["w", "s3"]];
                let lane = names
                    .iter()
                    .zip(&*lanes)
                    .find(|(names, _)| names.contains(&text));
                lane.map_or(Value::Unknown, |(_, &lane)| Value::Integer(lane))
            }
            other => self.lose(other),
        }
    }

    /// Stops following a value.
    pub(super) fn lose(&mut self, value: Value) -> Value {
        if let Value::Pointer(address) = value {
            self.uses.lose(address.param);
        }
        Value::Unknown
    }

    pub(super) fn convert(&mut self, value: Value, ty: Ty) -> Value {
        match (value, ty.shape) {
            (Value::Pointer(address), Shape::Pointer(_)) => self.retarget(address, ty),
            (Value::Pointer(_), Shape::Void) => Value::Unknown,
            (image @ Value::Image(_), _) => image,
            (value, _) if ty.is_unsure => self.lose(value),
            (Value::Integer(value), Shape::Scalar(scalar)) if !scalar.is_float() => {
                Value::Integer(self.terms.cast(value, scalar))
            }
            (Value::Lanes(lanes), Shape::Vector(scalar, _)) if lanes[0].scalar == scalar => {
                Value::Lanes(lanes)
            }
            (record @ Value::Record(_), Shape::Record(_)) => record,
            (value, _) => self.lose(value),
        }
    }

    /// Whether a value is not 0, as a condition.
    pub(super) fn truth(&mut self, value: &Value) -> Id {
        match value {
            Value::Integer(value) => self.terms.truth(value.id),
            _ => self.terms.opaque(),
        }
    }

    /// `a` where `condition` holds, and `b` elsewhere.
    pub(super) fn either(&mut self, condition: Id, a: Value, b: Value) -> Value {
        match (a, b) {
            (Value::Integer(a), Value::Integer(b)) => {
                let scalar = if a.scalar == b.scalar {
                    a.scalar
                } else {
                    common_type(a.scalar, b.scalar)
                };
                let (a, b) = (self.terms.cast(a, scalar), self.terms.cast(b, scalar));
                Value::Integer(Integer {
                    id: self.terms.select(condition, a.id, b.id),
                    scalar,
                })
            }
            (Value::Pointer(a), Value::Pointer(b)) if a.differs_only_in_index(&b) => {
                Value::Pointer(Rc::new(Address {
                    index: self.terms.select(condition, a.index, b.index),
                    ..*a
                }))
            }
            (a, b) => {
                self.lose(a);
                self.lose(b)
            }
        }
    }

    /// As [`Self::either`], for values that have one type.
    pub(super) fn merge(&mut self, condition: Id, a: Value, b: Value) -> Value {
        match condition {
            TRUE => a,
            FALSE => b,
            _ => self.either(condition, a, b),
        }
    }

    /// Gives a variable a value of its type.
    pub(super) fn set(&mut self, slot: Slot, value: Value) {
        let is_private = self.frame.body.variables[slot].is_private;
        self.frame.values[slot] = if is_private { value } else { self.lose(value) };
    }

    pub(super) fn forget_variable(&mut self, slot: Slot) {
        let value = std::mem::replace(&mut self.frame.values[slot], Value::Unknown);
        self.lose(value);
    }

    /// Stops following the variables that some part of the body assigns.
    pub(super) fn forget(&mut self, writes: &Writes) {
        for at in writes.clone() {
            self.forget_variable(self.frame.body.writes[at]);
        }
    }
}
