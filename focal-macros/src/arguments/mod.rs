//! The arguments of `#[cl_kernels]`.

mod parse;
mod values;

pub(crate) use values::{Arguments, GenericOption};
