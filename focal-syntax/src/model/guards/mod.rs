//! Kernels whose accesses the device tests, and the faults that they report.
//!
//! This module is for `focal-macros` and `focal-runtime`, and changes with them.

mod explain;
mod fault;
mod rewriting;

pub(crate) use fault::{Extent, Object, SITE_SHIFT, Site, Subject, Verb, definitions, pixel_bits};
pub use fault::{RECORD_BYTES, Record};
pub use rewriting::{ENTRY, Guards, Rewriting};
pub(crate) use rewriting::{Skeleton, SkeletonFunction};
