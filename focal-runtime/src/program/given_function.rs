//! A user's function that `BuildOptions` give to a kernel.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::base::statics::StaticFunction;

/// A function, under the name by which a kernel calls it.
#[derive(Clone)]
pub(super) struct GivenFunction {
    pub(super) name: String,
    /// Its address identifies the function.
    pub(super) description: &'static StaticFunction,
}

impl GivenFunction {
    /// What tells a build with this function from the others in a profile.
    pub(super) fn choice(&self) -> String {
        format!("{}={}", self.name, self.description.name)
    }
}

impl PartialEq for GivenFunction {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && std::ptr::eq(self.description, other.description)
    }
}

impl Eq for GivenFunction {}

impl Hash for GivenFunction {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        std::ptr::hash(self.description, state);
    }
}

/// Leaves out the text of the function's file.
impl fmt::Debug for GivenFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {:?}", self.name, self.description.written)
    }
}
