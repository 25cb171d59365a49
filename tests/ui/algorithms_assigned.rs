// The function's result is not the buffer's element.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "float add(float a, float b) { return a + b; }",
    functions = ["add"]
)]
mod kernels {}

fn mistake(q: &Queue, out: &Buffer<i32>) {
    let _ = out.assign(q, kernels::Add, (1.0, 2.0));
}

fn main() {}
