//! An interface launches safely, so it takes no kernel that is unsafe to launch.

use focal_runtime::{Buffer, cl_interface, cl_kernels};

#[cl_kernels("kernels/bounds.cl", strict)]
mod kernels {}

#[cl_interface]
struct Indexed {
    at: &Buffer<u32>,
}

fn call(gather: kernels::Gather, x: Buffer<f32>) {
    Indexed::new(&gather, (&x, &x));
}

fn main() {}
