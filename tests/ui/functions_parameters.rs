//! A library wants other parameters than a function has, or is given no function.

use focal_runtime::{ClFunction, cl_kernels};

#[cl_kernels(source = "int negate(int a) { return -a; }", functions = ["negate"])]
mod kernels {}

fn map(_: impl ClFunction<(f32,)>) {}

fn main() {
    map(kernels::Negate);
    map(|a: f32| -a);
}
