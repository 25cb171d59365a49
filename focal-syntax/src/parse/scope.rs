//! The names declared at file scope, and the tables that types refer to.

use std::collections::HashMap;
use std::rc::Rc;

use super::ty::{EnumDef, Layout, Parsed, RecordBody, RecordDef, Shape, Ty};
use super::value::Value;
use crate::limits;
use crate::model::Scalar;
use crate::options::Std;
use crate::source::Fault;
use crate::symbols::Sym;
use crate::token::Pos;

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
    /// Any other variable.
    Object(Ty),
    /// An index into the unit's functions.
    Function(usize),
}

#[derive(Default)]
pub(crate) struct Scope {
    pub(crate) std: Std,
    meanings: Vec<Meaning>,
    pub(super) tags: HashMap<Sym, Shape>,
    /// The variables at file scope, each with its type and the index of its name's token.
    pub(crate) variables: HashMap<Sym, (Ty, usize)>,
    /// What each of the unit's functions returns.
    pub(super) results: Vec<Ty>,
    /// What pointers point to, arrays hold and functions return.
    targets: Vec<Ty>,
    /// Why each broken type couldn't be read.
    faults: Vec<Fault>,
    pub(crate) records: Vec<RecordDef>,
    /// The records, in the order in which their definitions ended.
    pub(crate) completed: Vec<u32>,
    pub(crate) enums: Vec<EnumDef>,
    /// For a name in a declaration that couldn't be read, why it couldn't.
    pub(crate) unreadable: HashMap<Sym, Rc<Fault>>,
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

    /// Stores a fault, and gives its index.
    pub(super) fn remember(&mut self, fault: Fault) -> u32 {
        self.faults.push(fault);
        self.faults.len() as u32 - 1
    }

    /// A type that couldn't be read because of `fault`.
    pub(super) fn broken(&mut self, fault: Fault) -> Ty {
        Ty::new(Shape::Broken(self.remember(fault)))
    }

    /// Why a type couldn't be read, if it couldn't.
    pub(crate) fn why_broken(&self, ty: Ty) -> Option<Fault> {
        match ty.shape {
            Shape::Broken(_) => self.layout(ty, 0).err(),
            _ => None,
        }
    }

    /// Makes a pointer to `target`, an array of it or a function that returns it.
    pub(crate) fn derive(&mut self, target: Ty, pos: Pos, shape: impl FnOnce(u32) -> Shape) -> Ty {
        if u32::from(target.depth) >= limits::NESTING {
            return self.broken(too_deep(pos));
        }
        self.targets.push(target);
        let mut ty = Ty::new(shape(self.targets.len() as u32 - 1));
        ty.depth = target.depth + 1;
        ty.is_unsure = target.is_unsure;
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

    /// What is left of a type without its pointers, arrays and functions.
    pub(crate) fn base(&self, mut ty: Ty) -> Ty {
        while let Some(target) = self.target(ty) {
            ty = target;
        }
        ty
    }

    /// The type of the elements of `ty`, if it is an array.
    pub(crate) fn array_element(&self, ty: Ty) -> Option<Ty> {
        match ty.shape {
            Shape::Array(..) => self.target(ty),
            _ => None,
        }
    }

    /// The elements of an array of any rank, or else the type itself.
    pub(crate) fn innermost_element(&self, mut ty: Ty) -> Ty {
        while let Some(element) = self.array_element(ty) {
            ty = element;
        }
        ty
    }

    /// Whether every device gives `ty` the members and lengths that we read.
    pub(crate) fn is_sure(&self, ty: Ty) -> bool {
        match self.innermost_element(ty).shape {
            _ if ty.is_unsure => false,
            Shape::Record(index) => !self.records[index as usize].is_unsure,
            _ => true,
        }
    }

    /// The scalar that holds a number or an enum.
    pub(crate) fn scalar(&self, ty: Ty) -> Option<Scalar> {
        match ty.shape {
            Shape::Scalar(scalar) => Some(scalar),
            Shape::Enum(index) => Some(self.enums[index as usize].body()?.scalar),
            _ => None,
        }
    }

    /// A record's members, if they are known.
    pub(crate) fn record_body(&self, ty: Ty) -> Option<&Rc<RecordBody>> {
        match ty.shape {
            Shape::Record(index) => self.records[index as usize].body(),
            _ => None,
        }
    }

    /// The type and offset of a member, which may lie in an anonymous one.
    pub(crate) fn member(&self, record: Ty, name: Sym) -> Option<(Ty, u64)> {
        self.record_body(record)?.by_name.get(&name).copied()
    }

    /// The size and alignment of a type that is used at `pos`.
    pub(crate) fn layout(&self, ty: Ty, pos: Pos) -> Parsed<Layout> {
        if let Some(index) = ty.fault {
            return Err(self.faults[index as usize].clone());
        }
        let mut layout = self.shape_layout(ty.shape, pos)?;
        if let Some(align_log2) = ty.align_log2 {
            layout.align = 1 << align_log2;
        }
        Ok(layout)
    }

    fn shape_layout(&self, shape: Shape, pos: Pos) -> Parsed<Layout> {
        let refuse = |reason: &str| Err(Fault::new(pos, reason));
        let aligned_to_size = |size| Ok(Layout { size, align: size });
        match shape {
            Shape::Scalar(scalar) | Shape::Atomic(scalar) => aligned_to_size(scalar.size()),
            Shape::Vector(scalar, lanes) => {
                aligned_to_size(scalar.size() * u64::from(lanes.next_power_of_two()))
            }
            Shape::Pointer(_) => aligned_to_size(8),
            Shape::Array(element, length) => {
                self.array_layout(self.targets[element as usize], length.unwrap_or(0), pos)
            }
            Shape::Record(index) => match &self.records[index as usize].body {
                Some(Ok(body)) => Ok(Layout {
                    size: body.size,
                    align: body.align,
                }),
                Some(Err(fault)) => Err(fault.clone()),
                None => refuse("this struct or union is not defined yet"),
            },
            Shape::Enum(index) => match &self.enums[index as usize].body {
                Some(Ok(body)) => aligned_to_size(body.scalar.size()),
                Some(Err(fault)) => Err(fault.clone()),
                None => refuse("this enum is not defined"),
            },
            Shape::Broken(index) => Err(self.faults[index as usize].clone()),
            Shape::Host(_) => refuse(
                "the size of a type that the host supplies isn't known here: have the host supply \
                 the type that holds it too",
            ),
            Shape::Void => refuse("`void` has no size"),
            Shape::Function(_) => refuse("a function is not data"),
            Shape::Image(_) | Shape::Sampler => {
                refuse("an image or a sampler can't be kept in memory")
            }
            Shape::DeviceOnly(name) => refuse(&format!("the host can't supply a `{name}`")),
        }
    }

    fn array_layout(&self, element: Ty, length: u64, pos: Pos) -> Parsed<Layout> {
        let Layout { size, align } = self.layout(element, pos)?;
        if size % align != 0 {
            let message = "an array's elements can't be aligned to more than their size";
            return Err(Fault::new(pos, message));
        }
        match size.checked_mul(length) {
            Some(size) if size <= limits::TYPE_BYTES => Ok(Layout { size, align }),
            _ => Err(too_large(pos)),
        }
    }
}

pub(super) fn too_deep(pos: Pos) -> Fault {
    let limit = limits::NESTING;
    let message = format!("this is nested deeper than the limit of {limit}");
    Fault::new(pos, message)
}

pub(super) fn too_large(pos: Pos) -> Fault {
    let limit = limits::TYPE_BYTES >> 30;
    let message = format!("this type is larger than the limit of {limit} GiB");
    Fault::new(pos, message)
}
