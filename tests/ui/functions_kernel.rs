//! A kernel is listed as a function.

#[focal_runtime::cl_kernels(
    source = "kernel void run(int a) {}",
    functions = ["run"]
)]
mod kernels {}

fn main() {}
