//! The names declared at file scope, and what they make known of a type.

use std::collections::HashMap;
use std::rc::Rc;

use super::Parsed;
use super::ty::{Body, EnumDef, RecordDef, Shape, Ty};
use super::value::Value;
use crate::source::Fault;
use crate::symbols::Sym;
use crate::token::Pos;
use crate::{Scalar, Std, limits};

/// What an ordinary name stands for.
#[derive(Clone, Copy, Default)]
pub(crate) enum Meaning {
    #[default]
    None,
    Typedef(Ty),
    /// An enum's constant, or a `constant` variable with a known value.
    Constant {
        value: Value,
        is_unsure: bool,
    },
    Object(Ty),
    /// An index into the unit's functions.
    Function(usize),
}

#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) std: Std,
    meanings: Vec<Meaning>,
    pub(super) tags: HashMap<Sym, Shape>,
    targets: Vec<Ty>,
    faults: Vec<Fault>,
    pub(crate) records: Vec<RecordDef>,
    /// The records, in the order in which their definitions ended.
    pub(crate) completed: Vec<u32>,
    pub(crate) enums: Vec<EnumDef>,
    /// For a name in a declaration that couldn't be read, why it couldn't.
    pub(super) casualties: HashMap<Sym, Rc<Fault>>,
    pub(super) generics: Vec<Sym>,
}

impl Scope {
    pub(crate) fn meaning(&self, name: Sym) -> Meaning {
        let meanings = &*self.meanings;
        if (name as usize) < meanings.len() {
            meanings[name as usize]
        } else {
            Meaning::None
        }
    }

    pub(super) fn declare(&mut self, name: Sym, meaning: Meaning) {
        if name as usize >= self.meanings.len() {
            self.meanings.resize(name as usize + 1, Meaning::None);
        }
        self.meanings[name as usize] = meaning;
    }

    pub(super) fn remember(&mut self, fault: Fault) -> u32 {
        self.faults.push(fault);
        self.faults.len() as u32 - 1
    }

    pub(super) fn broken(&mut self, fault: Fault) -> Ty {
        Ty::new(Shape::Broken(self.remember(fault)))
    }

    /// Makes a pointer to `target`, an array of it or a function that returns it.
    pub(crate) fn derive(&mut self, target: Ty, pos: Pos, shape: impl FnOnce(u32) -> Shape) -> Ty {
        if u32::from(target.depth) >= limits::NESTING {
            return self.broken(too_deep(pos));
        }
        self.targets.push(target);
        let mut ty = Ty::new(shape(self.targets.len() as u32 - 1));
        (ty.depth, ty.is_unsure) = (target.depth + 1, target.is_unsure);
        if let Shape::Array(..) = ty.shape {
            ty.qualifiers = target.qualifiers;
        }
        ty
    }

    /// What a pointer points to, an array holds or a function returns.
    pub(crate) fn target(&self, ty: Ty) -> Option<Ty> {
        match ty.shape {
            Shape::Pointer(index) | Shape::Function(index) => Some(self.targets[index as usize]),
            Shape::Array(index, _) => Some(Ty {
                qualifiers: ty.qualifiers,
                ..self.targets[index as usize]
            }),
            _ => None,
        }
    }

    /// The elements of an array of any rank, or else the type itself.
    pub(crate) fn element(&self, mut ty: Ty) -> Ty {
        while let (Shape::Array(..), Some(element)) = (ty.shape, self.target(ty)) {
            ty = element;
        }
        ty
    }

    /// The scalar that holds a number or an enum.
    pub(crate) fn scalar(&self, ty: Ty) -> Option<Scalar> {
        match ty.shape {
            Shape::Scalar(scalar) => Some(scalar),
            Shape::Enum(index) => Some(self.enums[index as usize].body.as_ref()?.as_ref().ok()?.0),
            _ => None,
        }
    }

    /// A record's members, if they are known.
    pub(crate) fn body(&self, ty: Ty) -> Option<&Rc<Body>> {
        let Shape::Record(index) = ty.shape else {
            return None;
        };
        self.records[index as usize].body.as_ref()?.as_ref().ok()
    }

    /// The type and offset of a member, which may lie in an anonymous one.
    pub(crate) fn member(&self, record: Ty, name: Sym) -> Option<(Ty, u64)> {
        self.body(record)?.by_name.get(&name).copied()
    }

    /// The size and alignment of a type that is used at `pos`.
    pub(crate) fn layout(&self, ty: Ty, pos: Pos) -> Parsed<(u64, u64)> {
        let fault = |reason: &str| Fault::new(pos, reason);
        let both = |bytes| (bytes, bytes);
        let (size, align) = match ty.fault.map_or(ty.shape, Shape::Broken) {
            Shape::Scalar(scalar) | Shape::Atomic(scalar) => both(scalar.size()),
            Shape::Vector(scalar, lanes) => {
                both(scalar.size() * u64::from(lanes.next_power_of_two()))
            }
            Shape::Pointer(_) => both(8),
            Shape::Array(index, length) => {
                let (size, align) = self.layout(self.targets[index as usize], pos)?;
                if size % align != 0 {
                    return Err(fault(
                        "an array's elements can't be aligned to more than their size",
                    ));
                }
                let size = size
                    .checked_mul(length.unwrap_or(0))
                    .filter(|&size| size <= limits::TYPE_BYTES);
                (size.ok_or_else(|| too_large(pos))?, align)
            }
            Shape::Record(index) => {
                let body = self.records[index as usize].body.as_ref();
                let body = body.ok_or_else(|| fault("this struct or union is not defined yet"))?;
                body.as_ref()
                    .map(|body| (body.size, body.align))
                    .map_err(Fault::clone)?
            }
            Shape::Enum(index) => {
                let body = self.enums[index as usize].body.as_ref();
                let body = body.ok_or_else(|| fault("this enum is not defined"))?;
                both(body.as_ref().map_err(Fault::clone)?.0.size())
            }
            Shape::Broken(index) => return Err(self.faults[index as usize].clone()),
            Shape::Host(_) => {
                return Err(fault(
                    "the size of a type that the host supplies isn't known here: have the host supply the type \
                     that holds it too",
                ));
            }
            Shape::Void => return Err(fault("`void` has no size")),
            Shape::Function(_) => return Err(fault("a function is not data")),
            Shape::Image(_) | Shape::Sampler => {
                return Err(fault("an image or a sampler can't be kept in memory"));
            }
            Shape::DeviceOnly(name) => {
                return Err(fault(&format!("the host can't supply a `{name}`")));
            }
        };
        Ok((size, ty.align.map_or(align, |logarithm| 1 << logarithm)))
    }
}

pub(super) fn too_deep(pos: Pos) -> Fault {
    Fault::new(
        pos,
        format!(
            "this is nested deeper than the limit of {}",
            limits::NESTING
        ),
    )
}

pub(super) fn too_large(pos: Pos) -> Fault {
    Fault::new(
        pos,
        format!(
            "this type is larger than the limit of {} GiB",
            limits::TYPE_BYTES >> 30
        ),
    )
}
