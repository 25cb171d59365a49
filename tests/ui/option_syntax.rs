//! Options that are written wrongly.

#[focal_runtime::cl_kernels(
    "kernels/saxpy.cl",
    define = N,
    generic(real = f32),
    strict = true,
    42,
)]
mod kernels {}

fn main() {}
