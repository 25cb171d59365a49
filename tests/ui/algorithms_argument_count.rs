// `assign` needs one argument for each parameter.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "float axpy(float a, float x, float y) { return a * x + y; }",
    functions = ["axpy"]
)]
mod kernels {}

fn mistake(q: &Queue, y: &Buffer<f32>) {
    let _ = y.assign(q, kernels::Axpy, (2.0, y));
}

fn main() {}
