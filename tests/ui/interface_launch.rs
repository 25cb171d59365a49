//! A library passes its own interface a wrong argument.

use focal_runtime::{Buffer, Queue, cl_interface, cl_kernels};

#[cl_kernels("kernels/monitors.cl")]
mod kernels {}

#[cl_interface]
struct Monitor {
    iter: u64,
    res: &Buffer<f32>,
}

fn call(monitor: Monitor, q: Queue, res: Buffer<f64>) {
    monitor.launch(&q, 8, 0, &res);
}

fn main() {}
