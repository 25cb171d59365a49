use focal_runtime::{Buffer, Queue, cl_kernels};
use focal_tuner::Tuner;

#[cl_kernels(source = "kernel void clear(global int* x) { x[get_global_id(0)] = 0; }")]
mod kernels {}

fn tune(q: &Queue, x: &Buffer<i32>) {
    let tuner = Tuner::new("clear");
    let _ = tuner.run(q, |clear: &kernels::Clear, _| clear.launch(q, 4, x));
}

fn main() {}
