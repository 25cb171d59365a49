//! Options with values that mean nothing.

#[focal_runtime::cl_kernels(
    "kernels/saxpy.cl",
    std = "c99",
    define = ["1N=2", "A=1\nB"],
    options = "-cl-std=CL2.0 -cl-std=CL3.0 -I",
    options = "-D 'A=1",
)]
mod kernels {}

fn main() {}
