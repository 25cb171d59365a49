//! Functions that return no value.

#[focal_runtime::cl_kernels(
    source = "
        void nothing(int a) {}
        global int* somewhere(int a) { return 0; }",
    functions = ["nothing", "somewhere"]
)]
mod kernels {}

fn main() {}
