//! A generic type changes the number of parameters, or which kernels there are.

#[focal_runtime::cl_kernels("kernels/varying.cl", generic(real = [f32, f64, i32]))]
mod kernels {}

fn main() {}
