//! A function that has only a prototype.

#[focal_runtime::cl_kernels(
    source = "int merge(int a, int b);",
    functions = ["merge"]
)]
mod kernels {}

fn main() {}
