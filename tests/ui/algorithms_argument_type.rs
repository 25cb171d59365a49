// A value and a buffer of the wrong type.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "float axpy(float a, float x, float y) { return a * x + y; }",
    functions = ["axpy"]
)]
mod kernels {}

fn mistake(q: &Queue, y: &Buffer<f32>, x: &Buffer<f64>) {
    let _ = y.assign(q, kernels::Axpy, (2_i32, y, y));
    let _ = y.assign(q, kernels::Axpy, (2.0, x, y));
}

fn main() {}
