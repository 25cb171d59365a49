//! A function that is listed twice.

#[focal_runtime::cl_kernels(
    source = "int merge(int a) { return a; }",
    functions = ["merge", "merge"]
)]
mod kernels {}

fn main() {}
