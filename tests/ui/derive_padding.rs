//! Implicit padding is named, also for one instance of a generic struct.

use focal_runtime::ClType;

#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct Body {
    kind: u8,
    mass: f64,
    id: u32,
}

#[derive(Clone, Copy, ClType)]
#[repr(C)]
#[cl_type(instances(State<f32>, State<f64>))]
struct State<R> {
    x: R,
    id: u32,
}

fn main() {}
