//! A field's type has a name that means something else in the bounds of `new`.

type __Param1 = u64;

#[focal_runtime::cl_interface]
struct Monitor {
    first: __Param1,
}

fn main() {}
