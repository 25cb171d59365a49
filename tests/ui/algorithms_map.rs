// The map makes a type that the other function doesn't combine.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "int sign_of(float a) { return a > 0; }
              float add(float a, float b) { return a + b; }",
    functions = ["sign_of", "add"]
)]
mod kernels {}

fn mistake(q: &Queue, x: &Buffer<f32>) {
    let _ = x.map_reduce(q, kernels::SignOf, kernels::Add, 0);
}

fn main() {}
