// A test must return a truth value.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "float twice(float a) { return 2 * a; }",
    functions = ["twice"]
)]
mod kernels {}

fn mistake(q: &Queue, x: &Buffer<f32>) {
    let _ = x.filter(q, kernels::Twice);
}

fn main() {}
