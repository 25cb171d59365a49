//! What the expansion of every file needs to know.

use std::collections::HashSet;
use std::path::Path;

use super::code::RESERVED;
use crate::arguments::Arguments;
use crate::functions::Function;
use crate::generics::Generics;
use crate::names::Namespace;

/// The settings of one `#[cl_kernels]` module.
pub(crate) struct Input<'a> {
    pub(crate) arguments: &'a Arguments,
    pub(crate) generics: &'a Generics,
    pub(crate) functions: &'a [Function],
    /// The names that the user's items may get from a glob import or a macro.
    pub(crate) maybe_declared: &'a HashSet<String>,
    /// The folder where relative paths start.
    pub(crate) root: &'a Path,
}

impl Input<'_> {
    /// A namespace for generated structs. A struct can't have the name of its own type parameter.
    pub(super) fn struct_names(&self, also_taken: &[&str]) -> Namespace {
        let generics = self
            .generics
            .all
            .iter()
            .map(|generic| generic.name.as_str());
        Namespace::with(generics.chain(RESERVED).chain(also_taken.iter().copied()))
    }
}
