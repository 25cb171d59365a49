//! Types that can not derive `ClType` as they are written.

use focal_runtime::ClType;

#[derive(Clone, Copy, ClType)]
struct NoRepr(f32);

#[derive(Clone, Copy, ClType)]
#[repr(C)]
enum Kind {
    Wall,
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Empty;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Mixed<R>(R, u32);

#[derive(Clone, Copy, ClType)]
#[repr(C)]
#[cl_type(ownpod)]
struct Misspelt(f32);

fn main() {}
