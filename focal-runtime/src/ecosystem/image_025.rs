//! 2-D images to and from the `ImageBuffer` of `image` 0.25. Needs the feature `image-025`.
//!
//! Devices lack 3-channel formats, so convert RGB with `to_rgba8` first.
//!
//! ```
//! use focal_runtime::image_025::{FromImage, ToImage};
//! use focal_runtime::{Context, Image2D, Unorm8};
//!
//! let q = Context::new()?.queue();
//! let picture = image::RgbaImage::from_pixel(4, 3, image::Rgba([9, 8, 7, 255]));
//! let on_device = Image2D::<[Unorm8; 4]>::from_image(&q, &picture)?;
//! assert_eq!(on_device.to_image(&q)?, picture);
//! # Ok::<(), focal_runtime::Error>(())
//! ```

use image::{ImageBuffer, Luma, LumaA, Rgba};

use crate::api::{Image2D, Queue};
use crate::base::access::Access;
use crate::base::error::Result;
use crate::base::pixel::Pixel;
use crate::base::types::normalized::{Unorm8, Unorm16};

mod sealed {
    pub trait Sealed {}

    impl<P, A> Sealed for super::Image2D<P, A> {}
}

/// A pixel type with the same bytes as one of `image`: 1, 2 or 4 channels of `u8`, `u16`, `f32`,
/// [`Unorm8`] or [`Unorm16`].
pub trait ImagePixel: Pixel {
    /// The type of one channel on the host.
    type Subpixel: image::Primitive + bytemuck::Pod;
    /// `Luma`, `LumaA` or `Rgba`.
    type Host: image::Pixel<Subpixel = Self::Subpixel>;
}

macro_rules! pixels {
    ($($channel:ty => $host:ty),*) => {$(
        pixels!(@one $channel, Luma, $host);
        pixels!(@one [$channel; 2], LumaA, $host);
        pixels!(@one [$channel; 4], Rgba, $host);
    )*};
    (@one $pixel:ty, $layout:ident, $host:ty) => {
        impl ImagePixel for $pixel {
            type Subpixel = $host;
            type Host = $layout<$host>;
        }
    };
}

pixels!(u8 => u8, Unorm8 => u8, u16 => u16, Unorm16 => u16, f32 => f32);

/// Makes an [`Image2D`] from a picture.
pub trait FromImage<P: ImagePixel>: sealed::Sealed + Sized {
    /// An image holding a copy of the pixels.
    fn from_image(q: &Queue, picture: &ImageBuffer<P::Host, Vec<P::Subpixel>>) -> Result<Self>;
}

/// Makes a picture from an [`Image2D`].
pub trait ToImage<P: ImagePixel>: sealed::Sealed {
    /// Waits for the pixels, and returns them.
    fn to_image(&self, q: &Queue) -> Result<ImageBuffer<P::Host, Vec<P::Subpixel>>>;
}

impl<P: ImagePixel> FromImage<P> for Image2D<P> {
    fn from_image(q: &Queue, picture: &ImageBuffer<P::Host, Vec<P::Subpixel>>) -> Result<Self> {
        let size = [picture.width() as usize, picture.height() as usize];
        // A picture's vector may be longer than its pixels.
        let channels = size[0] * size[1] * (size_of::<P>() / size_of::<P::Subpixel>());
        Self::from_slice(q, size, bytemuck::cast_slice(&picture.as_raw()[..channels]))
    }
}

impl<P: ImagePixel, A: Access> ToImage<P> for Image2D<P, A> {
    fn to_image(&self, q: &Queue) -> Result<ImageBuffer<P::Host, Vec<P::Subpixel>>> {
        let mut picture = ImageBuffer::new(self.size()[0] as u32, self.size()[1] as u32);
        self.read(q, bytemuck::cast_slice_mut::<P::Subpixel, P>(&mut picture))
            .map(|()| picture)
    }
}
