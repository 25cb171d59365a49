//! Every file is left out.

#[focal_runtime::cl_kernels("kernels/saxpy.cl", exclude = ["kernels/s*.cl"])]
mod kernels {}

fn main() {}
