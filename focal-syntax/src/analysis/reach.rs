//! What one use needs, and of which memory.

use super::term::{TermId, ZERO};
use crate::symbols::Sym;

/// The memory or the image that is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Param(usize),
    Array(Array),
}

/// A variable, or one dimension of an array. Any other variable counts as an array of one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Array {
    pub(super) name: Sym,
    /// The number of subscripts between `name` and this dimension.
    pub(super) rows: u8,
    pub(super) length: u64,
}

/// What a use needs of its owner.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Memory(Bytes),
    /// An address in `name` that lies `excess` bytes past a multiple of `alignment`, which must be 0.
    Aligned {
        excess: TermId,
        alignment: u64,
        name: Sym,
    },
    Coordinate {
        index: TermId,
        dimension: u8,
    },
    /// Pixels that the built-ins with this suffix read and write.
    Pixels(&'static str),
}

/// The `count` bytes from `index * unit` on, in memory whose elements have `element` bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bytes {
    pub(super) index: TermId,
    pub(super) unit: u64,
    pub(super) count: u64,
    pub(super) element: u64,
}

impl Bytes {
    /// The whole of one element, which has `size` bytes.
    pub(super) fn element(index: TermId, size: u64) -> Self {
        Self {
            index,
            unit: size,
            count: size,
            element: size,
        }
    }
}

impl Reach {
    /// The term whose value matters. For pixels only the guards do, so any term will do.
    pub(super) fn term(self) -> TermId {
        match self {
            Self::Memory(Bytes { index, .. }) | Self::Coordinate { index, .. } => index,
            Self::Aligned { excess, .. } => excess,
            Self::Pixels(_) => ZERO,
        }
    }
}
