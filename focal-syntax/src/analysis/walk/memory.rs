//! Pointers into a kernel's buffers, and the bytes that their uses reach.

use std::rc::Rc;

use super::value::{Address, Value};
use super::walker::Walker;
use crate::analysis::term::{TermId, ZERO};
use crate::analysis::uses::Reach;
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::model::Scalar;
use crate::parse::{Shape, Ty};
use crate::symbols::Sym;

fn greatest_common_divisor(first: u64, second: u64) -> u64 {
    match second {
        0 => first,
        _ => greatest_common_divisor(second, first % second),
    }
}

impl Walker<'_, '_> {
    /// The size of a type in bytes, unless it has none or is empty.
    fn size(&self, ty: Ty) -> Option<u64> {
        // We follow no cast of a type that the host supplies, and no member, so any size will do.
        if let Shape::Host(_) = ty.shape {
            return Some(1);
        }
        let size = self.scope.layout(ty, 0).ok()?.size;
        (size > 0).then_some(size)
    }

    /// The start of a parameter's buffer.
    pub(super) fn buffer(&mut self, param: usize, target: Ty) -> Value {
        let Some(unit) = self.size(target) else {
            self.uses.lose(param);
            return Value::Unknown;
        };
        self.element_sizes[param] = unit;
        Value::Pointer(Rc::new(Address {
            param,
            index: ZERO,
            unit,
            skip: 0,
            target,
        }))
    }

    /// A conversion to the pointer type `ty`.
    pub(super) fn retarget(&mut self, address: Rc<Address>, ty: Ty) -> Value {
        let old = address.target;
        let Some(new) = self.scope.target(ty) else {
            return Value::Unknown;
        };
        let is_sure = !ty.is_unsure && !new.is_unsure;
        let is_plain = matches!(
            new.shape,
            Shape::Void | Shape::Scalar(_) | Shape::Vector(..) | Shape::Atomic(_)
        );
        // A type that depends on the device is still the same type under the same name.
        let is_same_name = old.is_unsure && new.written == old.written;
        if new.shape == old.shape && (is_sure || is_same_name) {
            Value::Pointer(address)
        } else if is_sure && is_plain && !matches!(old.shape, Shape::Host(_)) {
            Value::Pointer(Rc::new(Address {
                target: new,
                ..*address
            }))
        } else {
            self.lose(Value::Pointer(address))
        }
    }

    fn scaled(&mut self, id: TermId, factor: u64) -> TermId {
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
            self.uses.lose(address.param);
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

    fn lies_in_one_element(&self, address: &Address, bytes: u64) -> bool {
        let element = self.element_sizes[address.param];
        address.unit == element && address.skip + bytes <= element
    }

    /// A member of the struct at `address`. A vector's lanes count as the whole vector, if that
    /// lies in one element of the buffer.
    pub(super) fn member_at(&mut self, address: Address, member: Sym) -> Option<Address> {
        if let Some((target, offset)) = self.scope.member(address.target, member) {
            return Some(Address {
                skip: address.skip + offset,
                target,
                ..address
            });
        }
        let is_vector = matches!(address.target.shape, Shape::Vector(..));
        if is_vector
            && self
                .size(address.target)
                .is_some_and(|size| self.lies_in_one_element(&address, size))
        {
            return Some(address);
        }
        self.uses.lose(address.param);
        None
    }

    /// Notes that `count` targets at `address` are read or written.
    pub(super) fn touch(&mut self, address: &Address, count: u8) {
        match self.reach(address, count) {
            Some(reach) => self.note_use(address.param, reach),
            None => self.uses.lose(address.param),
        }
    }

    /// The bytes that `count` targets at `address` cover, if that is certain.
    fn reach(&mut self, address: &Address, count: u8) -> Option<Reach> {
        let element = self.element_sizes[address.param];
        let bytes = self.size(address.target)? * u64::from(count);
        if self.lies_in_one_element(address, bytes) {
            return Some(Reach::Memory {
                index: address.index,
                unit: element,
                bytes: element,
                element,
            });
        }
        // A vector of three has room for a fourth lane, which a device may touch or not.
        if let Shape::Vector(_, 3) = address.target.shape {
            return None;
        }
        let unit = greatest_common_divisor(address.unit, address.skip);
        let start = self.scaled(address.index, address.unit / unit);
        let skipped = self.terms.number((address.skip / unit).into());
        Some(Reach::Memory {
            index: self.terms.operate(Operation::Add, start, skipped),
            unit,
            bytes,
            element,
        })
    }
}
