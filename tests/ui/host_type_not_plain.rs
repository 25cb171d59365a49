//! A type of the `types` option is no `ClType`.

#[focal_runtime::cl_kernels("kernels/unknown_type.cl", types(real = State))]
mod kernels {}

struct State;

fn main() {}
