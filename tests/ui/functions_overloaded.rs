//! A name that two functions have.

#[focal_runtime::cl_kernels(
    source = "
        __attribute__((overloadable)) int twice(int a) { return a; }
        __attribute__((overloadable)) float twice(float a) { return a; }",
    functions = ["twice"]
)]
mod kernels {}

fn main() {}
