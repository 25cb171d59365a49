//! What is known of a value.

use std::rc::Rc;

use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{TermId, ZERO};
use crate::analysis::uses::Owner;
use crate::parse::Ty;
use crate::symbols::Sym;

#[derive(Clone)]
pub(super) enum Value {
    Unknown,
    Integer(Integer),
    /// A vector of integers.
    Lanes(Rc<[Integer]>),
    /// A struct that the host passes by value, or a struct inside one.
    Record(Rc<Argument>),
    /// A pointer into one of the kernel's buffers or variables.
    Pointer(Rc<Address>),
    Null,
    /// An image parameter.
    Image(usize),
}

impl Value {
    /// A pointer to `address`, if that is known.
    pub(super) fn pointer(address: Option<Address>) -> Self {
        match address {
            Some(address) => Self::Pointer(Rc::new(address)),
            None => Self::Unknown,
        }
    }

    pub(super) fn as_integer(&self) -> Option<Integer> {
        match self {
            Self::Integer(integer) => Some(*integer),
            _ => None,
        }
    }
}

/// A parameter that is passed by value, or a member of one.
pub(super) struct Argument {
    pub(super) param: usize,
    pub(super) offset: u64,
    pub(super) ty: Ty,
    /// How C names it, such as `shape.size`.
    pub(super) name: String,
}

/// A buffer or a variable.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Object {
    pub(super) owner: Owner,
    pub(super) name: Sym,
    /// The size of its elements in bytes.
    pub(super) element: u64,
    /// What its address is known to be a multiple of.
    pub(super) alignment: u64,
    pub(super) is_local: bool,
}

/// A `target` that lies `index * unit + skip` bytes into an object.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub(super) object: Object,
    pub(super) index: TermId,
    pub(super) unit: u64,
    pub(super) skip: u64,
    pub(super) target: Ty,
}

impl Address {
    pub(super) fn start_of(object: Object, target: Ty) -> Self {
        Self {
            object,
            index: ZERO,
            unit: object.element,
            skip: 0,
            target,
        }
    }

    pub(super) fn differs_only_in_index(&self, other: &Self) -> bool {
        self.object == other.object
            && self.unit == other.unit
            && self.skip == other.skip
            && self.target.shape == other.target.shape
    }
}
