//! Paths that name no file are all reported, and the uses of the module are not.

#[focal_runtime::cl_kernels(
    "shaders/*.cl",
    "kernels/saxpi.cl",
    "kernels",
    "kernels/[.cl",
    exclude = ["kernels/*.old"],
    prelude = ["common.h"],
)]
mod kernels {}

fn call(ctx: focal_runtime::Context, _: kernels::types::Body) {
    kernels::Saxpy::new(&ctx);
}

fn main() {}
