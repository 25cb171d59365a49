//! What generated code needs to describe data types.

pub use super::declare::declare_types;

/// A Rust type, as OpenCL C would declare it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CType {
    /// A scalar or a vector, by its OpenCL C name.
    Builtin(&'static str),
    /// An element type and a length.
    Array(&'static CType, usize),
    /// A struct or a union.
    Record(&'static CRecord),
}

/// A struct or a union. Bytes that no field covers are padding.
#[derive(Debug, PartialEq, Eq)]
pub struct CRecord {
    /// Its name in Rust.
    pub name: &'static str,
    /// Whether its fields overlap.
    pub union: bool,
    /// Its size in bytes.
    pub size: usize,
    /// Its alignment in bytes.
    pub align: usize,
    /// Each field's name, offset and type, in order.
    pub fields: &'static [(&'static str, usize, CType)],
}

/// A scalar that has vectors of `N` lanes, for generic kernels that use them.
pub trait HasVector<const N: usize> {
    /// The vector.
    type Vector: super::ClType + Default + PartialEq + std::fmt::Debug;
}
