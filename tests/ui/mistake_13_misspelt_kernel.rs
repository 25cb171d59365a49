//! A kernel's name is misspelt.

use focal_runtime::{Context, cl_kernels};

#[cl_kernels("kernels/saxpy.cl")]
mod kernels {}

fn call(ctx: Context) {
    kernels::Saxpi::new(&ctx);
}

fn main() {}
