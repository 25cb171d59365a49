//! The one definition of arithmetic on integers.

pub(crate) mod operation;
