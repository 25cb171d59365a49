//! A field has no counterpart in OpenCL C.

use focal_runtime::ClType;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Body {
    alive: bool,
}

fn main() {}
