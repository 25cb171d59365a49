#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod call;
mod extreme;
mod filter;
mod fold;
mod number;
mod passes;
mod place;
mod plan;
mod random;
mod reduce;
mod runs;
mod scan;
mod sort;
#[cfg(test)]
mod tests;

pub use filter::Filter;
pub use number::{Index, Number};
pub use random::Random;
pub use reduce::Reduce;
pub use runs::ReduceByKey;
pub use scan::Scan;
pub use sort::{Argsort, Sort};

/// Gives buffers their methods. The traits come without their names, so they hide none of yours.
pub mod prelude {
    pub use crate::Argsort as _;
    pub use crate::Filter as _;
    pub use crate::Random;
    pub use crate::Reduce as _;
    pub use crate::ReduceByKey as _;
    pub use crate::Scan as _;
    pub use crate::Sort as _;
}
