//! Generic types that can not be.

#[focal_runtime::cl_kernels(
    "kernels/saxpy.cl",
    generic(real = [f32, f32], index = [usize], nothing = []),
    types(real = State),
)]
mod kernels {}

fn main() {}
