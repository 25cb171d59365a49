//! Parameters that OpenCL forbids are all reported.

#[focal_runtime::cl_kernels("kernels/forbidden.cl")]
mod kernels {}

fn main() {}
