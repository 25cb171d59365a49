use focal_runtime::{Buffer, Queue, cl_kernels};
use focal_tuner::Tuner;

#[cl_kernels(
    strict,
    source = "kernel void clear(global int* x) { x[get_global_id(0)] = 0; }
              kernel void chase(global int* x) { x[x[0]] = 0; }"
)]
mod kernels {}

fn tune(q: &Queue, x: &Buffer<i32>) {
    let tuner = Tuner::new("strict");
    let _ = tuner.run(q, |clear: &kernels::Clear, _| clear.bind(4, x));
    let _ = tuner.run(q, |chase: &kernels::Chase, _| chase.bind(4, x));
}

fn main() {}
