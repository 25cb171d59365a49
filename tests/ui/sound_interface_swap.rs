//! Code beside two interfaces can't move a launch from one to the other.

use focal_runtime::{Buffer, cl_interface};

#[cl_interface]
struct Numbers {
    first: u64,
}

#[cl_interface]
struct Buffers {
    first: &Buffer<f32>,
}

fn swap(mut numbers: Numbers, mut buffers: Buffers) {
    std::mem::swap(&mut numbers.launch, &mut buffers.launch);
}

fn main() {}
