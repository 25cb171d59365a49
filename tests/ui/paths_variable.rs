//! A path starts with a variable that has no value.

#[focal_runtime::cl_kernels("$FOCAL_NO_SUCH_VARIABLE/*.cl")]
mod kernels {}

fn main() {}
