//! Pointers into a kernel's buffers and variables: where they start, and how they move.

use std::rc::Rc;

use super::value::{Address, Object, Value};
use super::walker::Walker;
use crate::analysis::term::{TRUE, Term, TermId, ZERO};
use crate::analysis::uses::{Array, Owner};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::span::Span;
use crate::model::{Scalar, Space};
use crate::parse::{Shape, Ty};
use crate::symbols::Sym;

/// OpenCL aligns each buffer and sub-buffer for its largest type, `long16`.
const BUFFER_ALIGNMENT: u64 = 128;

pub(super) fn greatest_common_divisor(first: u64, second: u64) -> u64 {
    match second {
        0 => first,
        _ => greatest_common_divisor(second, first % second),
    }
}

impl Walker<'_, '_> {
    /// The size of a type in bytes, unless it has none or is empty.
    pub(super) fn size(&self, ty: Ty) -> Option<u64> {
        // We follow no cast of a type that the host supplies, and no member, so any size will do.
        if let Shape::Host(_) = ty.shape {
            return Some(1);
        }
        let size = self.scope.layout(ty, 0).ok()?.size;
        (size > 0).then_some(size)
    }

    pub(super) fn alignment(&self, ty: Ty) -> u64 {
        self.scope.layout(ty, 0).map_or(1, |layout| layout.align)
    }

    /// The start of a parameter's buffer.
    pub(super) fn buffer(&mut self, param: usize, name: Sym, target: Ty) -> Value {
        let owner = Owner::Param(param);
        let element = match self.size(target) {
            Some(element) => element,
            None if target.shape == Shape::Void && self.insight.follows_all_pointers() => 1,
            None => {
                self.uses.lose(owner);
                return Value::Unknown;
            }
        };
        let is_local = target.qualifiers.space == Some(Space::Local);
        let least_alignment = if is_local { 1 } else { BUFFER_ALIGNMENT };
        let object = Object {
            owner,
            name,
            element,
            alignment: self.alignment(target).max(least_alignment),
            is_local,
        };
        Value::pointer(Some(Address::start_of(object, target)))
    }

    /// The address of the variable `name`, if its size is known.
    pub(super) fn variable_address(&self, name: Sym, ty: Ty) -> Option<Address> {
        if !self.insight.follows_variables() || !self.scope.is_sure(ty) {
            return None;
        }
        let element = self.size(self.scope.innermost_element(ty))?;
        let array = Array {
            name,
            rows: 0,
            length: self.size(ty)? / element,
        };
        let object = Object {
            owner: Owner::Array(array),
            name,
            element,
            alignment: self.alignment(ty),
            is_local: ty.qualifiers.space == Some(Space::Local),
        };
        Some(Address::start_of(object, ty))
    }

    pub(super) fn null(&self) -> Value {
        if self.insight.follows_all_pointers() {
            Value::Null
        } else {
            Value::Unknown
        }
    }

    /// The condition that a pointer is not null, if it points to the start of its object.
    pub(super) fn is_not_null(&mut self, address: &Address) -> Option<TermId> {
        if address.index != ZERO || address.skip != 0 || !self.insight.follows_all_pointers() {
            return None;
        }
        match address.object.owner {
            // Local memory may lie at address 0.
            _ if address.object.is_local => None,
            Owner::Array(_) => Some(TRUE),
            Owner::Param(param) => {
                let id = self.terms.intern(Term::IsGiven(param), Span::CONDITION);
                let name = self.library.symbols.text(address.object.name);
                self.terms.label(id, || name.into());
                Some(id)
            }
        }
    }

    /// A conversion to the pointer type `ty`.
    pub(super) fn retarget(&mut self, address: Rc<Address>, ty: Ty) -> Value {
        let old = address.target;
        let Some(new) = self.scope.target(ty) else {
            return Value::Unknown;
        };
        let is_sure = !ty.is_unsure && !new.is_unsure;
        let is_followed = match new.shape {
            Shape::Void | Shape::Scalar(_) | Shape::Vector(..) | Shape::Atomic(_) => true,
            Shape::Record(_) | Shape::Array(..) | Shape::Enum(_) | Shape::Pointer(_) => {
                self.insight.follows_all_pointers() && self.scope.is_sure(new)
            }
            _ => false,
        };
        // A type that depends on the device is still the same type under the same name.
        let is_same_name = old.is_unsure && new.written == old.written;
        let is_same = new.shape == old.shape && (is_sure || is_same_name);
        if is_same && (new.align_log2 == old.align_log2 || !is_sure) {
            Value::Pointer(address)
        } else if is_same || (is_sure && is_followed && !matches!(old.shape, Shape::Host(_))) {
            Value::pointer(Some(Address {
                target: new,
                ..*address
            }))
        } else {
            self.lose(Value::Pointer(address))
        }
    }

    pub(super) fn scaled(&mut self, id: TermId, factor: u64) -> TermId {
        if factor == 1 {
            return id;
        }
        let factor = self.terms.number(factor.into());
        self.terms.operate(Operation::Mul, id, factor)
    }

    /// `address` plus or minus `count` times `stride` of its targets.
    pub(super) fn moved(
        &mut self,
        address: &Address,
        direction: Operation,
        count: Value,
        stride: u8,
    ) -> Option<Address> {
        let Some((count, size)) = count.as_integer().zip(self.size(address.target)) else {
            self.lose(count);
            self.uses.lose(address.object.owner);
            return None;
        };
        // Addresses wrap, so a huge `size_t` moves backwards.
        let count = self.terms.convert(count.value, Scalar::Long);
        let unit = if address.index == ZERO {
            size
        } else {
            greatest_common_divisor(address.unit, size)
        };
        let start = self.scaled(address.index, address.unit / unit);
        let distance = self.scaled(count, size / unit * u64::from(stride));
        Some(Address {
            index: self.terms.operate(direction, start, distance),
            unit,
            ..*address
        })
    }
}
