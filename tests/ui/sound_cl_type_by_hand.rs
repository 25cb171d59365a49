//! Safe code can't describe a type to the device as a larger one.

use focal_runtime::{__private::CType, ClType};

#[derive(Clone, Copy)]
#[repr(C)]
struct Small(u8);

// bytemuck's derives write these two from safe code.
unsafe impl bytemuck::Zeroable for Small {}
unsafe impl bytemuck::Pod for Small {}

impl ClType for Small {
    const C_TYPE: CType = f64::C_TYPE;
}

fn main() {}
