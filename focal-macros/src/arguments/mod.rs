//! The arguments of `#[cl_kernels]`.

mod define;
mod derives;
mod generic;
mod parse;
mod path;
mod values;

pub(crate) use define::Define;
pub(crate) use derives::{Derive, DeriveKind};
pub(crate) use generic::GenericOption;
pub(crate) use path::GivenPath;
#[cfg(test)]
pub(crate) use path::Variable;
pub(crate) use values::Arguments;
