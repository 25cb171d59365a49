//! Typed images.

mod core;
mod normalized;
mod pixel;
mod sampler;
pub mod shape;

use std::any::type_name;
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use self::core::Kind;
use crate::error::refuse;
use crate::memory::{Target, View, host_vec, short_name};
use crate::sync::lock;
use crate::{
    Access, Buffer, ClType, Context, Event, Queue, ReadOnly, ReadWrite, Result, WriteOnly, driver,
};
use shape::{Shape, Sides};

pub(crate) use self::core::ImageCore;
pub use normalized::{Snorm8, Snorm16, Unorm8, Unorm16};
pub use pixel::{Channel, Pixel};
pub use sampler::{Addressing, Filter, Sampler};

/// For an `image1d_t` parameter.
pub type Image1D<P, A = ReadWrite> = Image<shape::D1, P, A>;
/// For an `image1d_array_t` parameter. Its size is `[width, layers]`.
pub type Image1DArray<P, A = ReadWrite> = Image<shape::D1Array, P, A>;
/// For an `image1d_buffer_t` parameter.
pub type Image1DBuffer<P, A = ReadWrite> = Image<shape::D1Buffer, P, A>;
/// For an `image2d_t` parameter. Its size is `[width, height]`.
pub type Image2D<P, A = ReadWrite> = Image<shape::D2, P, A>;
/// For an `image2d_array_t` parameter. Its size is `[width, height, layers]`.
pub type Image2DArray<P, A = ReadWrite> = Image<shape::D2Array, P, A>;
/// For an `image2d_depth_t` parameter.
pub type Image2DDepth<P, A = ReadWrite> = Image<shape::D2Depth, P, A>;
/// For an `image2d_array_depth_t` parameter.
pub type Image2DArrayDepth<P, A = ReadWrite> = Image<shape::D2ArrayDepth, P, A>;
/// For an `image3d_t` parameter. Its size is `[width, height, depth]`.
pub type Image3D<P, A = ReadWrite> = Image<shape::D3, P, A>;

/// Pixels in device memory, which kernels read through the texture hardware. Clones share the pixels.
///
/// On the host they are packed row by row. As with a [`Buffer`], `A` says which parameters it fits.
///
/// ```
/// use focal_runtime::{Context, Image2D};
///
/// let q = Context::new()?.queue();
/// let image = Image2D::<[u8; 4]>::zeroed(&q, [3, 2])?;
/// image.write_region(&q, [2, 1], [1, 1], &[[255, 0, 0, 255]])?;
/// assert_eq!(image.to_vec(&q)?[5], [255, 0, 0, 255]);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
pub struct Image<S: Shape, P, A = ReadWrite> {
    pub(crate) core: Arc<ImageCore>,
    size: S::Size,
    types: PhantomData<(P, A)>,
}

impl<S: Shape, P: Pixel> Image<S, P> {
    /// An image holding a copy of `pixels`. If the device lacks the format, the error lists those that it has.
    pub fn from_slice(q: &Queue, size: S::Size, pixels: &[P]) -> Result<Self> {
        Self::create(q, size, None, |image| image.write(q, pixels))
    }

    /// An image whose bytes are all zero.
    pub fn zeroed(q: &Queue, size: S::Size) -> Result<Self> {
        Self::create(q, size, None, |image| image.fill(q, P::zeroed()).map(drop))
    }

    fn create(
        q: &Queue,
        size: S::Size,
        buffer: Option<&Arc<View>>,
        initialise: impl Fn(&Self) -> Result<()>,
    ) -> Result<Self> {
        let format = pixel::format::<P>(S::LAYOUT.depth);
        let kind = Kind {
            layout: S::LAYOUT,
            format,
            pixel_bytes: size_of::<P>(),
            pixel_name: type_name::<P>(),
        };
        let attempt = || {
            let image = Self {
                core: Arc::new(ImageCore::new(q, &kind, size.sides(), buffer.cloned())?),
                size,
                types: PhantomData,
            };
            initialise(&image).map(|()| image)
        };
        q.ctx
            .0
            .pool
            .retrying(attempt)
            .map_err(|error| error.during(format_args!("creating an image of {size:?}")))
    }

    /// This handle, fitting only `read_only` parameters.
    pub fn into_read_only(self) -> Image<S, P, ReadOnly> {
        Image {
            core: self.core,
            size: self.size,
            types: PhantomData,
        }
    }

    /// This handle, fitting only `write_only` parameters.
    pub fn into_write_only(self) -> Image<S, P, WriteOnly> {
        Image {
            core: self.core,
            size: self.size,
            types: PhantomData,
        }
    }
}

impl<P: Pixel> Image1DBuffer<P> {
    /// The bytes of `buffer` as pixels. Both see each other's changes.
    pub fn from_buffer(q: &Queue, buffer: &Buffer<impl ClType>) -> Result<Self> {
        q.ctx.owns(buffer.context(), "the buffer")?;
        let (bytes, pixel) = (buffer.view.bytes.len(), size_of::<P>());
        if !bytes.is_multiple_of(pixel) {
            refuse!(
                InvalidInput,
                "a buffer of {bytes} bytes is not a whole number of {pixel}-byte pixels"
            );
        }
        Self::create(q, bytes / pixel, Some(&buffer.view), |_| Ok(()))
    }
}

impl<S: Shape, P: Pixel, A: Access> Image<S, P, A> {
    /// The width, and any height, depth or layers.
    pub fn size(&self) -> S::Size {
        self.size
    }

    /// The context.
    pub fn context(&self) -> &Context {
        self.core.view.ctx()
    }

    /// Gives the image a name for profiles and traces.
    #[must_use = "this returns the image"]
    pub fn named(self, name: impl Into<String>) -> Self {
        *lock(self.core.view.allocation.name()) = Some(name.into());
        self
    }

    /// Waits for the pixels, and returns them.
    pub fn to_vec(&self, q: &Queue) -> Result<Vec<P>> {
        let mut out = host_vec(self.size.sides().iter().product())?;
        self.read(q, &mut out).map(|()| out)
    }

    /// Waits for the pixels, and copies them into `out`, which must hold just that many.
    pub fn read(&self, q: &Queue, out: &mut [P]) -> Result<()> {
        self.read_region(q, S::Size::default(), self.size, out)
    }

    /// Replaces all the pixels.
    pub fn write(&self, q: &Queue, pixels: &[P]) -> Result<()> {
        self.write_region(q, S::Size::default(), self.size, pixels)
    }

    /// As [`read`](Self::read), for a region.
    pub fn read_region(
        &self,
        q: &Queue,
        origin: S::Size,
        size: S::Size,
        out: &mut [P],
    ) -> Result<()> {
        self.packed(origin, size, out.len())
            .and_then(|target| target.download(q, bytemuck::cast_slice_mut(out)))
            .map_err(|error| error.during("reading an image"))
    }

    /// As [`write`](Self::write), for a region.
    pub fn write_region(
        &self,
        q: &Queue,
        origin: S::Size,
        size: S::Size,
        pixels: &[P],
    ) -> Result<()> {
        self.packed(origin, size, pixels.len())
            .and_then(|target| target.upload(q, bytemuck::cast_slice(pixels)))
            .map_err(|error| error.during("writing an image"))
    }

    /// Sets every pixel, without blocking.
    pub fn fill(&self, q: &Queue, pixel: P) -> Result<Event> {
        q.ctx
            .0
            .pool
            .retrying(|| core::fill(q, &self.whole()?, bytemuck::bytes_of(&pixel)))
            .map_err(|error| error.during("filling an image"))
    }

    /// Copies an image of the same size, without blocking.
    pub fn copy_from(&self, q: &Queue, source: &Image<S, P, impl Access>) -> Result<Event> {
        if self.size != source.size {
            refuse!(
                OutOfBounds,
                "copying an image: the source is {:?}, but the destination is {:?}",
                source.size,
                self.size
            );
        }
        self.whole()?
            .copy_from(q, &source.whole()?)
            .map_err(|error| error.during("copying an image"))
    }

    /// Takes the pixels from a buffer of just as many bytes, without blocking.
    pub fn copy_from_buffer(
        &self,
        q: &Queue,
        source: &Buffer<impl ClType, impl Access>,
    ) -> Result<Event> {
        self.matching(&source.view)
            .and_then(|image| image.copy_from(q, &source.view.target()))
            .map_err(|error| error.during("copying a buffer to an image"))
    }

    /// Puts the pixels in a buffer of just as many bytes, without blocking.
    pub fn copy_to_buffer(
        &self,
        q: &Queue,
        destination: &Buffer<impl ClType, impl Access>,
    ) -> Result<Event> {
        self.matching(&destination.view)
            .and_then(|image| destination.view.target().copy_from(q, &image))
            .map_err(|error| error.during("copying an image to a buffer"))
    }

    /// The `cl_mem`, valid while this image lives.
    pub fn raw(&self) -> *mut c_void {
        self.core
            .view
            .allocation
            .reusable
            .store(false, std::sync::atomic::Ordering::Relaxed);
        self.core
            .object()
            .map_or(std::ptr::null_mut(), driver::Mem::raw)
    }

    fn whole(&self) -> Result<Target<'_>> {
        Ok(self
            .core
            .region(
                self.size.sides(),
                S::Size::default().sides(),
                self.size.sides(),
            )?
            .0)
    }

    fn packed(&self, origin: S::Size, size: S::Size, len: usize) -> Result<Target<'_>> {
        let (target, pixels) = self
            .core
            .region(self.size.sides(), origin.sides(), size.sides())?;
        Target::check_len(pixels, "the host slice", len).map(|()| target)
    }

    fn matching(&self, buffer: &View) -> Result<Target<'_>> {
        let (own, other) = (self.core.view.bytes.len(), buffer.bytes.len());
        if own != other {
            refuse!(
                OutOfBounds,
                "the buffer has {other} bytes, but the image has {own}"
            );
        }
        self.whole()
    }
}

impl<S: Shape, P, A> Clone for Image<S, P, A> {
    fn clone(&self) -> Self {
        Self {
            core: self.core.clone(),
            size: self.size,
            types: PhantomData,
        }
    }
}

impl<S: Shape, P, A> fmt::Debug for Image<S, P, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(&short_name(type_name::<Self>()))
            .field("size", &self.size)
            .finish()
    }
}
