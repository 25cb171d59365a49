//! Generic types that can not be.

#[focal_runtime::cl_kernels(
    "kernels/saxpy.cl",
    generic(real = [f32, f32], index = [usize], nothing = []),
    types(real = State),
)]
mod kernels {}

#[focal_runtime::cl_kernels(
    "kernels/saxpy.cl",
    generic(
        a = [i8, u8, i16, u16, i32, u32, i64],
        b = [i8, u8, i16, u16, i32, u32, i64],
        c = [i8, u8, i16, u16, i32, u32, i64],
    ),
)]
mod too_many {}

fn main() {}
