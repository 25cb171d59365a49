//! A contract has a typo.

#[focal_runtime::cl_kernels("kernels/contract.cl")]
mod kernels {}

fn main() {}
