//! A fault in inline source has its line in the Rust file.

#[focal_runtime::cl_kernels(source = r#"
    kernel void raw(global flaot* x) {}
"#)]
mod raw {}

#[focal_runtime::cl_kernels(source = "kernel void one_line(itn x) {}")]
mod one_line {}

#[focal_runtime::cl_kernels(source = "#define N 1\nkernel void escaped(itn x) {}")]
mod escaped {}

#[focal_runtime::cl_kernels(source = "", source = "")]
mod twice {}

#[focal_runtime::cl_kernels(source = include_str!("kernels/saxpy.cl"))]
mod from_a_macro {}

fn main() {}
