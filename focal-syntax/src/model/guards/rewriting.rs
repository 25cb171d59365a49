//! A kernel's guarded texts, and the gaps in them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::fault::{Object, Site};

/// The name of the kernel in a rewritten text. After the user's parameters, it takes a buffer for
/// the [`Record`](super::Record), and then as `ulong`s the launch's number and each pointer's size
/// in bytes.
pub const ENTRY: &str = "focal_guarded";

/// The size of one object's bounds on a 64-bit device.
const BOUNDS_BYTES: u64 = 24;

/// What guards can do for one kernel.
#[derive(Clone, Debug)]
pub struct Guards {
    pub(crate) gaps: Vec<String>,
    pub(crate) is_rewritten: bool,
    pub(crate) unproved: Option<Arc<Rewriting>>,
    pub(crate) full: Option<Arc<Rewriting>>,
}

impl Guards {
    /// For a kernel that can't be rewritten at all.
    pub(crate) fn none(reason: String) -> Self {
        Self {
            gaps: vec![reason],
            is_rewritten: false,
            unproved: None,
            full: None,
        }
    }

    /// Each reason why the kernel can't be wholly guarded.
    pub fn gaps(&self) -> &[String] {
        &self.gaps
    }

    /// Whether anything but the gaps is guarded or proved.
    pub fn is_rewritten(&self) -> bool {
        self.is_rewritten
    }

    /// The kernel for the launches that its bounds prove. None if the plain kernel will do.
    pub fn unproved(&self) -> Option<&Arc<Rewriting>> {
        self.unproved.as_ref()
    }

    /// The kernel for any other launch. None if the plain kernel will do.
    pub fn full(&self) -> Option<&Arc<Rewriting>> {
        self.full.as_ref()
    }
}

/// A file's preprocessed text, which its rewritten kernels share.
#[derive(Debug)]
pub(crate) struct Skeleton {
    pub(crate) functions: Vec<SkeletonFunction>,
    pub(crate) end: String,
}

#[derive(Debug)]
pub(crate) struct SkeletonFunction {
    /// The text since the previous function.
    pub(crate) before: String,
    pub(crate) declaration: String,
    pub(crate) definition: String,
}

/// One kernel with guards.
#[derive(Debug)]
pub struct Rewriting {
    pub(crate) support: String,
    pub(crate) skeleton: Arc<Skeleton>,
    /// The functions whose plain definitions it may need.
    pub(crate) helpers: BTreeSet<usize>,
    /// The guarded text that follows each function.
    pub(crate) copies: BTreeMap<usize, String>,
    pub(crate) sites: Vec<Site>,
    /// From number [`Object::FIRST`] on.
    pub(crate) objects: Vec<Object>,
    /// The number of objects, if some pointer may point into any of them.
    pub(crate) searched_objects: Option<usize>,
    pub(crate) synchronizes: bool,
    pub(crate) has_loops: bool,
}

impl Rewriting {
    /// Whether its work-items may wait for each other.
    pub fn synchronizes(&self) -> bool {
        self.synchronizes
    }

    /// Whether it has a `for`, a `while` or a `do`.
    pub fn has_loops(&self) -> bool {
        self.has_loops
    }

    /// The bytes of the array that guards add to each work-item's private memory.
    pub fn private_bytes(&self) -> u64 {
        self.searched_objects.unwrap_or(0) as u64 * BOUNDS_BYTES
    }

    /// The text for the device. It needs none of the file's defines or types in front of it.
    /// `has_fragile_barriers` says that it has barriers after which the driver misreads some branches.
    pub fn source(&self, has_fragile_barriers: bool) -> String {
        let mut source = String::new();
        if has_fragile_barriers {
            source += "#define __FOCAL_SEALED\n";
        }
        source += &self.support;
        for (index, function) in self.skeleton.functions.iter().enumerate() {
            source += &function.before;
            source += if self.helpers.contains(&index) {
                &function.definition
            } else {
                &function.declaration
            };
            source += self.copies.get(&index).map_or("", String::as_str);
        }
        source + &self.skeleton.end
    }
}
