//! An alignment adds padding, however it is spelt.

use focal_runtime::ClType;

#[derive(Clone, Copy, ClType)]
#[repr(C, r#align(16))]
struct RawOption<R>(R);

#[derive(Clone, Copy, ClType)]
#[repr(C)]
#[r#repr(align(16))]
struct RawAttribute<R>(R);

fn main() {}
