//! `launch_named` needs every argument, with its type.

use focal_runtime::{Buffer, Queue, ReadOnly};
use kernels::{Saxpy, SaxpyArgs};

#[focal_runtime::cl_kernels("kernels/saxpy.cl")]
mod kernels {}

fn launch(k: &Saxpy, q: &Queue, x: &Buffer<f32, ReadOnly>, y: &Buffer<f32>) {
    k.launch_named(q, 1, SaxpyArgs { x, y });
    k.launch_named(q, 1, SaxpyArgs { a: 1.0, x: y, y: x });
}

fn main() {}
