//! The one definition of arithmetic on integers.
//!
//! `operation` defines exact arithmetic on numbers, and `span` extends it to ranges of numbers.
//! `inverse` goes back from results to operands.
//! `arithmetic` defines each of C's operators (`operator`) by those operations and by the
//! conversions between C's types (`types`).

pub(crate) mod arithmetic;
pub(crate) mod inverse;
pub(crate) mod operation;
pub(crate) mod operator;
pub(crate) mod span;
pub(crate) mod types;
