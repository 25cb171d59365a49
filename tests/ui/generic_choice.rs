//! A generic kernel exists only for the listed types.

use focal_runtime::cl_kernels;

#[cl_kernels("kernels/unknown_type.cl", generic(real = [f32, f64]))]
mod kernels {}

fn call(_: kernels::Scale<i32>) {}

fn main() {}
