//! Pointers into a kernel's buffers, and the bytes that their uses reach.

use std::rc::Rc;

use super::Walker;
use super::value::Value;
use crate::Scalar;
use crate::analysis::term::{Id, ZERO};
use crate::analysis::uses::Reach;
use crate::integer::operation::Operation;
use crate::parse::{Shape, Ty};
use crate::symbols::Sym;

/// The place `index * unit + skip` bytes into a parameter's buffer, where a `target` lies.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) param: usize,
    pub(super) index: Id,
    pub(super) unit: u64,
    pub(super) skip: u64,
    pub(super) target: Ty,
}

impl Address {
    pub(super) fn differs_only_in_index(&self, other: &Self) -> bool {
        (self.param, self.unit, self.skip, self.target.shape)
            == (other.param, other.unit, other.skip, other.target.shape)
    }
}

fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

impl Walker<'_, '_> {
    /// A type's bytes. A type that the host supplies is never cast or looked into, so any size serves.
    fn size(&self, ty: Ty) -> Option<u64> {
        match ty.shape {
            Shape::Host(_) => Some(1),
            _ => self
                .scope
                .layout(ty, 0)
                .ok()
                .map(|layout| layout.0)
                .filter(|&size| size > 0),
        }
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
        let (old, Some(new)) = (address.target, self.scope.target(ty)) else {
            return Value::Unknown;
        };
        let is_sure = !ty.is_unsure && !new.is_unsure;
        let is_plain = matches!(
            new.shape,
            Shape::Void | Shape::Scalar(_) | Shape::Vector(..) | Shape::Atomic(_)
        );
        if new.shape == old.shape && (is_sure || old.is_unsure && new.written == old.written) {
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

    fn scaled(&mut self, id: Id, factor: u64) -> Id {
        if factor == 1 {
            return id;
        }
        let factor = self.terms.number(factor.into());
        self.terms.binary(Operation::Mul, id, factor)
    }

    /// `address` plus or minus `count` times `stride` of its targets.
    pub(super) fn moved(
        &mut self,
        address: &Address,
        way: Operation,
        count: Value,
        stride: u8,
    ) -> Option<Address> {
        let (Value::Integer(count), Some(size)) = (&count, self.size(address.target)) else {
            self.lose(count);
            self.uses.lose(address.param);
            return None;
        };
        // Addresses wrap, so a huge `size_t` moves backwards.
        let count = self.terms.convert(count.id, Scalar::Long);
        let unit = if address.index == ZERO {
            size
        } else {
            common_divisor(address.unit, size)
        };
        let start = self.scaled(address.index, address.unit / unit);
        let distance = self.scaled(count, size / unit * u64::from(stride));
        Some(Address {
            index: self.terms.binary(way, start, distance),
            unit,
            ..*address
        })
    }

    fn lies_in_one_element(&self, address: &Address, bytes: u64) -> bool {
        let element = self.element_sizes[address.param];
        address.unit == element && address.skip + bytes <= element
    }

    /// A member of the struct at `address`. Lanes stand for their whole vector, where that makes no difference.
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
        let Address {
            param,
            index,
            unit,
            skip,
            target,
        } = *address;
        let element = self.element_sizes[param];
        let reach = match self.size(target).map(|size| size * u64::from(count)) {
            Some(bytes) if self.lies_in_one_element(address, bytes) => Reach::Memory {
                index,
                unit,
                bytes: element,
                element,
            },
            // A device may leave the fourth lane of three alone.
            Some(bytes) if !matches!(target.shape, Shape::Vector(_, 3)) => {
                let finer = common_divisor(unit, skip);
                let (start, rest) = (
                    self.scaled(index, unit / finer),
                    self.terms.number((skip / finer).into()),
                );
                Reach::Memory {
                    index: self.terms.binary(Operation::Add, start, rest),
                    unit: finer,
                    bytes,
                    element,
                }
            }
            _ => return self.uses.lose(param),
        };
        self.note(param, reach);
    }
}
