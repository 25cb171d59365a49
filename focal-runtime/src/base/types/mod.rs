//! OpenCL C's data types in Rust.

pub(crate) mod alignment;
pub(crate) mod choice;
pub(crate) mod cl_type;
pub(crate) mod declare;
pub(crate) mod forms;
pub(crate) mod gaps;
pub(crate) mod lanes;
pub(crate) mod name;
pub(crate) mod normalized;
mod padding;
mod plain;
pub(crate) mod real;
pub(crate) mod scalar;
pub(crate) mod value_bytes;
pub(crate) mod vector;
