//! A choice of one generic type can't be made a choice of another.

use std::fmt::Debug;

use focal_runtime::{ClType, Uchar2};

#[focal_runtime::cl_kernels("kernels/unknown_type.cl", generic(real = [Float4], index = [Uchar2]))]
mod kernels {}

impl kernels::Real for Uchar2 {
    const __INDEX: usize = 0;
    type __Select<T0: ClType + PartialEq + Debug> = T0;
}

fn main() {}
