//! No path is given.

#[focal_runtime::cl_kernels(strict)]
mod kernels {}

fn main() {}
