//! A read-only image is given for one that is written.

use focal_runtime::{Image2D, Queue, ReadOnly, cl_kernels};

#[cl_kernels("kernels/kinds.cl")]
mod kernels {}

fn call(blur: kernels::Blur, q: Queue, image: Image2D<f32, ReadOnly>) {
    blur.launch(&q, [8, 8], &image, &image);
}

fn main() {}
