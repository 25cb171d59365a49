//! `instances` can't list another type, even if a trait offers a description for it.

use focal_runtime::{__private::CRecord, ClType};

trait Describe {
    const RECORD: &'static CRecord = &CRecord::new::<u8>("Flag", false, &[]);
}
impl<T> Describe for T {}

#[derive(Clone, Copy)]
struct Flag(bool);

#[derive(Clone, Copy, ClType)]
#[repr(C)]
#[cl_type(instances(Flag))]
struct State<R>(R);

fn main() {}
