//! Each file reports its own faults.

#[focal_runtime::cl_kernels(
    "kernels/missing_header.cl",
    "kernels/unknown_type.cl",
    "kernels/utf16.cl"
)]
mod kernels {}

fn main() {}
