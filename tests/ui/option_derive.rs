//! A macro that we don't know would see hidden bytes, and a union has no order.

use other_crate::Reflect;

mod other_crate {
    pub use std::hash::Hash as Reflect;
}

#[focal_runtime::cl_kernels(
    source = "
        typedef struct { int a; int b; } Dense;
        typedef struct { char a; int b; } Padded;
        typedef union { int a; uint b; } Either;",
    derive = [Reflect]
)]
mod unknown {}

#[focal_runtime::cl_kernels(source = "union Either { int a; uint b; };", derive = [PartialOrd])]
mod ordered {}

fn main() {}
