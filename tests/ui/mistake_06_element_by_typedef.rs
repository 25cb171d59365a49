//! The element type is wrong, behind a typedef.

use focal_runtime::{Buffer, Queue, cl_kernels};

#[cl_kernels("kernels/kinds.cl")]
mod kernels {}

fn call(scale: kernels::Scale, q: Queue, x: Buffer<i32>) {
    scale.launch(&q, 8, &x);
}

fn main() {}
