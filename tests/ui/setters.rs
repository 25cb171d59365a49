//! A stored launch checks its setters as `launch` checks its arguments.

use focal_runtime::{Buffer, ReadOnly, cl_kernels};

#[cl_kernels("kernels/saxpy.cl")]
mod kernels {}

fn call(mut step: kernels::SaxpyLaunch, integers: Buffer<i32>, frozen: Buffer<f32, ReadOnly>) {
    step.set_a(2_i32);
    step.set_x(&integers);
    step.set_y(&frozen);
    step.set_z(&frozen);
}

fn main() {}
