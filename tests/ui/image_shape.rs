//! An image has the wrong shape.

use focal_runtime::{Image2D, Image3D, Queue, cl_kernels};

#[cl_kernels("kernels/kinds.cl")]
mod kernels {}

fn call(blur: kernels::Blur, q: Queue, volume: Image3D<f32>, target: Image2D<f32>) {
    blur.launch(&q, [8, 8], &volume, &target);
}

fn main() {}
