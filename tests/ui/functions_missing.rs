//! Functions that no file defines.

#[focal_runtime::cl_kernels(
    source = "int merge(int a) { return a; }",
    functions = ["marge", "unheard_of"]
)]
mod kernels {}

fn main() {}
