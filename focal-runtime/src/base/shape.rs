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
        const C_NAME: &'static str;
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

impl Layout {
    const fn new(object: u32, limits: &'static [u32]) -> Self {
        Self {
            object,
            limits,
            layered: false,
            depth: false,
        }
    }

    const fn layered(self) -> Self {
        Self {
            layered: true,
            ..self
        }
    }

    const fn depth(self) -> Self {
        Self {
            depth: true,
            ..self
        }
    }
}

macro_rules! shape {
    ($name:ident, $c_name:literal, $size:ty, $layout:expr) => {
        #[doc = concat!("The shape of `", $c_name, "`.")]
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        impl sealed::Sealed for $name {
            const LAYOUT: Layout = $layout;
            const C_NAME: &'static str = $c_name;
        }

        impl Shape for $name {
            type Size = $size;
        }
    };
}

const WIDTH: u32 = CL_DEVICE_IMAGE2D_MAX_WIDTH;
const HEIGHT: u32 = CL_DEVICE_IMAGE2D_MAX_HEIGHT;
const LAYERS: u32 = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;

const LINE: Layout = Layout::new(CL_MEM_OBJECT_IMAGE1D, &[WIDTH]);
const LINES: Layout = Layout::new(CL_MEM_OBJECT_IMAGE1D_ARRAY, &[WIDTH, LAYERS]).layered();
const BUFFER: Layout = Layout::new(
    CL_MEM_OBJECT_IMAGE1D_BUFFER,
    &[CL_DEVICE_IMAGE_MAX_BUFFER_SIZE],
);
const PLANE: Layout = Layout::new(CL_MEM_OBJECT_IMAGE2D, &[WIDTH, HEIGHT]);
const PLANES: Layout = Layout::new(CL_MEM_OBJECT_IMAGE2D_ARRAY, &[WIDTH, HEIGHT, LAYERS]).layered();
const VOLUME: Layout = Layout::new(
    CL_MEM_OBJECT_IMAGE3D,
    &[
        CL_DEVICE_IMAGE3D_MAX_WIDTH,
        CL_DEVICE_IMAGE3D_MAX_HEIGHT,
        CL_DEVICE_IMAGE3D_MAX_DEPTH,
    ],
);

shape!(D1, "image1d_t", usize, LINE);
shape!(D1Array, "image1d_array_t", [usize; 2], LINES);
shape!(D1Buffer, "image1d_buffer_t", usize, BUFFER);
shape!(D2, "image2d_t", [usize; 2], PLANE);
shape!(D2Array, "image2d_array_t", [usize; 3], PLANES);
shape!(D2Depth, "image2d_depth_t", [usize; 2], PLANE.depth());
shape!(
    D2ArrayDepth,
    "image2d_array_depth_t",
    [usize; 3],
    PLANES.depth()
);
shape!(D3, "image3d_t", [usize; 3], VOLUME);
