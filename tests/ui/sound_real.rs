//! `Real` is only `f32` and `f64`, and calls no module that lacks one of them.

use focal_runtime::Real;

#[focal_runtime::cl_kernels(source = "kernel void k(real x) {}", generic(real = [f32, i32]))]
mod kernels {}

fn load<R: Real>() {
    let _: Option<kernels::K<R>> = None;
}

fn main() {
    load::<i32>();
}
