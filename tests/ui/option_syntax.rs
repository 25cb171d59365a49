//! Options that are written wrongly.

#[focal_runtime::cl_kernels(
    "kernels/saxpy.cl",
    define = N,
    generic(real = f32),
    strict = true,
    42,
    std = "CL1.2" strict,
)]
mod kernels {}

fn main() {}
