//! A function that takes an image.

#[focal_runtime::cl_kernels(
    source = "int width(image2d_t image) { return 1; }",
    functions = ["width"]
)]
mod kernels {}

fn main() {}
