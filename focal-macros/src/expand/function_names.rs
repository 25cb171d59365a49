//! Names the types of the bound functions. They yield to every other name in the module.

use std::collections::{BTreeSet, HashMap};

use super::code::emit;
use super::constants::Constants;
use super::input::Input;
use crate::functions::Function;
use crate::names::{Namespace, upper_camel};

/// The Rust name for each C name.
#[derive(Default)]
pub(super) struct FunctionNames<'a>(HashMap<&'a str, String>);

impl<'a> FunctionNames<'a> {
    /// `names` has every other name of a type or a module.
    pub(super) fn new(input: &Input<'a>, mut names: Namespace, constants: &Constants) -> Self {
        if input.functions.is_empty() {
            return Self::default();
        }
        // A unit struct is a value too.
        for constant in constants.names() {
            names.claim_exactly(constant);
        }
        let c_names: BTreeSet<&str> = input.functions.iter().map(Function::name).collect();
        let wanted: Vec<(&str, String)> = c_names
            .iter()
            .map(|&c_name| (c_name, upper_camel(c_name)))
            .collect();
        Self(c_names.into_iter().zip(names.claim_all(&wanted)).collect())
    }

    pub(super) fn of(&self, function: &Function) -> &str {
        &self.0[function.name()]
    }

    /// Re-exports each function from the module, unless another function has its name.
    pub(super) fn write_reexports(&self, out: &mut String, input: &Input, modules: &[&str]) {
        for namesakes in input
            .functions
            .chunk_by(|left, right| left.name() == right.name())
        {
            if let [function] = namesakes
                && !input.maybe_declared.contains(self.of(function))
            {
                let module = modules[function.files[0]];
                let name = self.of(function);
                emit!(
                    out,
                    "#[allow(unused_imports)] pub use self::{module}::{name};"
                );
            }
        }
    }
}
