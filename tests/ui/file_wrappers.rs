//! Raw strings have their own line numbers, and any other wrapper is named.

#[focal_runtime::cl_kernels(
    "kernels/raw_string.cl",
    "kernels/raw_string_open.cl",
    "kernels/stringified.cl"
)]
mod kernels {}

fn main() {}
