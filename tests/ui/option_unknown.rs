//! Unknown options.

#[focal_runtime::cl_kernels("kernels/saxpy.cl", defines = ["N=4"], fast)]
mod kernels {}

fn main() {}
