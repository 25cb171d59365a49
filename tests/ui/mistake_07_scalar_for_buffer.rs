//! A scalar is given for a buffer.

use focal_runtime::{Buffer, Queue, cl_kernels};

#[cl_kernels("kernels/saxpy.cl")]
mod kernels {}

fn call(saxpy: kernels::Saxpy, q: Queue, y: Buffer<f32>) {
    saxpy.launch(&q, 8, 2.0, 1.0, &y);
}

fn main() {}
