//! The attributes are on the wrong items.

#[focal_runtime::cl_kernels("kernels/saxpy.cl")]
struct Kernels;

#[focal_runtime::cl_interface]
trait Monitor {}

fn main() {}
