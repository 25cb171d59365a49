// The function returns another type than it takes.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "double add(float a, float b) { return a + b; }",
    functions = ["add"]
)]
mod kernels {}

fn mistake(q: &Queue, x: &Buffer<f32>) {
    let _ = x.reduce(q, kernels::Add, 0.0);
}

fn main() {}
