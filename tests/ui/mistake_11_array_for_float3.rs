//! Arrays of 12 bytes are given for vectors of 16.

use focal_runtime::{Buffer, Queue, cl_kernels};

#[cl_kernels("kernels/kinds.cl")]
mod kernels {}

fn call(advance: kernels::Advance, q: Queue, positions: Buffer<[f32; 3]>) {
    advance.launch(&q, 8, &positions);
}

fn main() {}
