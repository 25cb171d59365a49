//! Local memory is given for a buffer.

use focal_runtime::{Local, Queue, cl_kernels};

#[cl_kernels("kernels/kinds.cl")]
mod kernels {}

fn call(reduce: kernels::Reduce, q: Queue) {
    reduce.launch(&q, 8, Local::<f32>::new(8), Local::new(8));
}

fn main() {}
