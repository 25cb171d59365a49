//! Call OpenCL kernels through launch functions that rustc checks.

mod facts;
mod spec;
mod types;

pub use spec::Signature;
pub use types::*;
