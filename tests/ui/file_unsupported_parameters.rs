//! Parameters that a host can not pass.

#[focal_runtime::cl_kernels("kernels/unsupported.cl", std = "CL2.0")]
mod kernels {}

fn main() {}
