//! Wrong arguments for the parameters that follow those of the interface.

use focal_runtime::{Buffer, cl_interface, cl_kernels};

#[cl_kernels("kernels/monitors.cl")]
mod kernels {}

#[cl_interface]
struct Monitor {
    iter: u64,
    res: &Buffer<f32>,
}

fn call(scaled: kernels::Scaled, weights: Buffer<f32>) {
    Monitor::new(&scaled, (2.0,));
    Monitor::new(&scaled, (2_i32, &weights));
}

fn main() {}
