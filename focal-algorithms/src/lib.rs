#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod assign;
mod bins;
mod call;
mod combine;
mod counts;
mod declare;
mod extreme;
mod filter;
mod fold;
mod format;
mod gather;
mod histogram;
mod number;
mod operands;
mod passes;
mod pieces;
mod place;
mod plan;
mod random;
mod rank;
mod reduce;
mod runs;
mod scale;
mod scan;
mod scatter;
mod search;
mod sort;
#[cfg(test)]
mod tests;

pub use assign::Assign;
pub use filter::{Compact, Truth};
pub use gather::Gather;
pub use histogram::Histogram;
pub use number::{Index, Number};
pub use operands::{Operands, Positions};
pub use random::Random;
pub use reduce::Reduce;
pub use runs::ReduceByKey;
pub use scan::Scan;
pub use scatter::Scatter;
pub use search::SearchSorted;
pub use sort::{Argsort, Sort};

/// Gives buffers their methods. The traits come without their names, so they hide none of yours.
pub mod prelude {
    pub use crate::Argsort as _;
    pub use crate::Assign as _;
    pub use crate::Compact as _;
    pub use crate::Gather as _;
    pub use crate::Histogram as _;
    pub use crate::Random;
    pub use crate::Reduce as _;
    pub use crate::ReduceByKey as _;
    pub use crate::Scan as _;
    pub use crate::Scatter as _;
    pub use crate::SearchSorted as _;
    pub use crate::Sort as _;
}
