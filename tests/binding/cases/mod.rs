//! Awkward files bind with the right signatures, raise no warning, and run on the device.

#![forbid(unsafe_code)]
#![deny(missing_docs, unreachable_pub, unused_qualifications, clippy::pedantic)]

mod data;
mod launches;
mod signatures;

use focal_runtime::{Buffer, ClType, cl_interface, cl_kernels};

/// Every case that needs no option.
#[cl_kernels("tests/cases/*.cl", exclude = ["tests/cases/version2.cl"])]
pub mod cases {}

#[cl_kernels(
    "tests/cases/includes/main.cl",
    include = ["tests/cases/includes/common"],
    define = ["SCALAR=float2"]
)]
mod includes {}

#[cl_kernels("tests/cases/version2.cl", std = "CL2.0")]
mod version2 {}

/// The derive's code must pass this module's lints too.
#[derive(Clone, Copy, ClType)]
#[repr(C)]
pub struct Pair<T>(T, [T; 3]);

/// So must an interface's.
#[cl_interface]
pub struct Step<T: ClType> {
    pairs: &Buffer<Pair<T>>,
    count: u32,
}
