//! The shapes of images. Name them through the aliases, such as [`Image2D`](crate::Image2D).

use opencl3::device::*;
use opencl3::memory::*;

pub(crate) use sealed::Layout;

mod sealed {
    /// How OpenCL describes a shape.
    pub struct Layout {
        pub(crate) object: u32,
        /// The device's limit for each side.
        pub(crate) limits: &'static [u32],
        /// Whether the last side counts layers.
        pub(crate) layered: bool,
        pub(crate) depth: bool,
    }

    pub trait Sealed {
        const LAYOUT: Layout;
    }

    pub trait Sides {
        fn sides(&self) -> &[usize];
    }

    impl Sides for usize {
        fn sides(&self) -> &[usize] {
            std::slice::from_ref(self)
        }
    }

    impl<const N: usize> Sides for [usize; N] {
        fn sides(&self) -> &[usize] {
            self
        }
    }
}

pub(crate) use sealed::Sides;

/// The dimensions of an image.
pub trait Shape: sealed::Sealed + Send + Sync + 'static {
    /// A size or position: `usize`, `[usize; 2]` or `[usize; 3]`, with x first and any layer last.
    type Size: Sides + Copy + Default + std::fmt::Debug + PartialEq + Send + Sync;
}

macro_rules! shapes {
    ($($name:ident $c:literal: $size:ty = $object:ident, $limits:expr, $layered:literal, $depth:literal;)*) => {$(
        #[doc = concat!("The shape of `", $c, "`.")]
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl sealed::Sealed for $name {
            const LAYOUT: Layout = Layout { object: $object, limits: &$limits, layered: $layered, depth: $depth };
        }

        impl Shape for $name {
            type Size = $size;
        }
    )*};
}

const WIDTH: u32 = CL_DEVICE_IMAGE2D_MAX_WIDTH;
const HEIGHT: u32 = CL_DEVICE_IMAGE2D_MAX_HEIGHT;
const LAYERS: u32 = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
const VOLUME: [u32; 3] = [
    CL_DEVICE_IMAGE3D_MAX_WIDTH,
    CL_DEVICE_IMAGE3D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_DEPTH,
];

shapes! {
    D1 "image1d_t": usize = CL_MEM_OBJECT_IMAGE1D, [WIDTH], false, false;
    D1Array "image1d_array_t": [usize; 2] = CL_MEM_OBJECT_IMAGE1D_ARRAY, [WIDTH, LAYERS], true, false;
    D1Buffer "image1d_buffer_t": usize = CL_MEM_OBJECT_IMAGE1D_BUFFER, [CL_DEVICE_IMAGE_MAX_BUFFER_SIZE], false, false;
    D2 "image2d_t": [usize; 2] = CL_MEM_OBJECT_IMAGE2D, [WIDTH, HEIGHT], false, false;
    D2Array "image2d_array_t": [usize; 3] = CL_MEM_OBJECT_IMAGE2D_ARRAY, [WIDTH, HEIGHT, LAYERS], true, false;
    D2Depth "image2d_depth_t": [usize; 2] = CL_MEM_OBJECT_IMAGE2D, [WIDTH, HEIGHT], false, true;
    D2ArrayDepth "image2d_array_depth_t": [usize; 3] = CL_MEM_OBJECT_IMAGE2D_ARRAY, [WIDTH, HEIGHT, LAYERS], true, true;
    D3 "image3d_t": [usize; 3] = CL_MEM_OBJECT_IMAGE3D, VOLUME, false, false;
}
