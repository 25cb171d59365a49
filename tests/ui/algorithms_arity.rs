// A scan needs a function of two parameters.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "float twice(float a) { return 2 * a; }",
    functions = ["twice"]
)]
mod kernels {}

fn mistake(q: &Queue, x: &Buffer<f32>) {
    let _ = x.scan(q, kernels::Twice, x);
}

fn main() {}
