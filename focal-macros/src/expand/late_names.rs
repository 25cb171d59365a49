//! Names `Kernels` and the structs of arguments.
//!
//! They yield to every other name in any part of the module. A program may import all of two parts
//! with `*`, and a name that both had would be ambiguous there.

use std::collections::{BTreeSet, HashMap};

use super::kernel::KernelNames;
use crate::names::{Namespace, unraw};

pub(super) struct LateNames {
    /// The name of every file's `Kernels`.
    pub(super) kernel_set: String,
    /// The struct of arguments for each name of a kernel's type.
    args: HashMap<String, String>,
}

impl LateNames {
    /// `names` has every name of the module but those of `kernels`, and gets the others too.
    pub(super) fn new(names: &mut Namespace, kernels: &[&KernelNames]) -> Self {
        for KernelNames { kernel, launch } in kernels {
            names.claim_exactly(unraw(kernel));
            names.claim_exactly(launch);
        }
        let owners: BTreeSet<&str> = kernels.iter().map(|names| names.kernel.as_str()).collect();
        let mut args = HashMap::new();
        for owner in owners {
            args.insert(owner.to_owned(), names.claim(&format!("{owner}Args")));
        }
        Self {
            kernel_set: names.claim("Kernels"),
            args,
        }
    }

    /// The name of the struct of arguments for the kernel whose type is called `kernel`.
    pub(super) fn args(&self, kernel: &str) -> &str {
        &self.args[kernel]
    }
}
