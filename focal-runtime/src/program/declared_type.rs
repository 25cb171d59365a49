//! A Rust type that `BuildOptions` declare for a kernel.

use std::hash::{Hash, Hasher};

use crate::base::types::cl_type::{CType, ClType};
use crate::base::types::name::short_name;

/// A Rust type, under a name in OpenCL C.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct DeclaredType {
    pub(super) name: String,
    pub(super) c_type: CType,
    rust_name: &'static str,
}

impl DeclaredType {
    pub(super) fn of<T: ClType>(name: String) -> Self {
        Self {
            name,
            c_type: T::C_TYPE,
            rust_name: std::any::type_name::<T>(),
        }
    }

    /// What tells a build with this type from the others in a profile.
    pub(super) fn choice(&self) -> String {
        format!("{}={}", self.name, short_name(self.rust_name))
    }
}

impl Hash for DeclaredType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        self.rust_name.hash(state);
    }
}
