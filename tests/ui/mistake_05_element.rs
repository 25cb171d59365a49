//! A buffer of `i32` is given for a `float*`.

use focal_runtime::{Buffer, Queue, cl_kernels};

#[cl_kernels("kernels/saxpy.cl")]
mod kernels {}

fn call(saxpy: kernels::Saxpy, q: Queue, x: Buffer<i32>, y: Buffer<f32>) {
    saxpy.launch(&q, 8, 2.0, &x, &y);
}

fn main() {}
