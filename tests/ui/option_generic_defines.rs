//! Defines that don't make the file choose the type.

#[focal_runtime::cl_kernels(source = "typedef float real;", generic(real = [f32: "A", f64: "B"]))]
mod ignored {}

#[focal_runtime::cl_kernels(source = "", generic(real = [f32: "BITS=32", f64]))]
mod only_some {}

#[focal_runtime::cl_kernels(source = "", generic(real = [f32: "BITS=32"]), define = ["BITS=64"])]
mod defined_twice {}

fn main() {}
