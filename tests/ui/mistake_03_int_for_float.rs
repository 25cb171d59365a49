//! An `i32` is given for a `float`.

use focal_runtime::{Buffer, Queue, cl_kernels};

#[cl_kernels("kernels/saxpy.cl")]
mod kernels {}

fn call(saxpy: kernels::Saxpy, q: Queue, x: Buffer<f32>, y: Buffer<f32>) {
    saxpy.launch(&q, 8, 2_i32, &x, &y);
}

fn main() {}
