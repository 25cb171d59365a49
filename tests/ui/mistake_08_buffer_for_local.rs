//! A buffer is given for local memory.

use focal_runtime::{Buffer, Queue, cl_kernels};

#[cl_kernels("kernels/kinds.cl")]
mod kernels {}

fn call(reduce: kernels::Reduce, q: Queue, x: Buffer<f32>) {
    reduce.launch(&q, 8, &x, &x);
}

fn main() {}
