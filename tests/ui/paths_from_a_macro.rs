//! A path is made by another macro.

#[focal_runtime::cl_kernels(concat!("kernels/", "saxpy.cl"))]
mod kernels {}

fn main() {}
