//! Kernels that do not start with the parameters of their interface.

use focal_runtime::{Buffer, cl_interface, cl_kernels};

#[cl_kernels("kernels/monitors.cl")]
mod kernels {}

#[cl_interface]
struct Monitor {
    iter: u64,
    res: &Buffer<f32>,
}

fn call(narrow: kernels::Narrow, integers: kernels::Integers, too_short: kernels::TooShort) {
    Monitor::new(&narrow, ());
    Monitor::new(&integers, ());
    Monitor::new(&too_short, ());
}

fn main() {}
