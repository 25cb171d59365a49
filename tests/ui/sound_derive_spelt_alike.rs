//! Two fields' types are spelt alike but differ, so a generic struct may have padding.

#![allow(unused_braces)]

trait OnLine<const LINE: u32> {
    type Number;
}

#[derive(focal_runtime::ClType)]
#[repr(C)]
struct Pair<T: OnLine<12> + OnLine<13>> {
    first: <T as OnLine<{ line!() }>>::Number,
    second: <T as OnLine<{ line!() }>>::Number,
}

fn main() {}
