//! An interface has a field that no kernel can take.

#[focal_runtime::cl_interface]
struct Monitor {
    iter: usize,
}

fn main() {}
