// The function is for another element type.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "float add(float a, float b) { return a + b; }",
    functions = ["add"]
)]
mod kernels {}

fn mistake(q: &Queue, x: &Buffer<i32>) {
    let _ = x.reduce(q, kernels::Add, 0);
}

fn main() {}
