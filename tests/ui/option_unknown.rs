//! Unknown options.

#[focal_runtime::cl_kernels("kernels/saxpy.cl", defines = ["N=4"], fast)]
mod kernels {}

#[focal_runtime::cl_interface(krate = focal_runtime)]
struct Monitor {
    iter: u64,
}

fn main() {}
