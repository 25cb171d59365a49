//! A buffer's access is the opposite of what the kernel needs.

use focal_runtime::{Buffer, Queue, ReadOnly, WriteOnly, cl_kernels};

#[cl_kernels("kernels/saxpy.cl")]
mod kernels {}

fn call(saxpy: kernels::Saxpy, q: Queue, x: Buffer<f32, WriteOnly>, y: Buffer<f32, ReadOnly>) {
    saxpy.launch(&q, 8, 2.0, &x, &y);
}

fn main() {}
