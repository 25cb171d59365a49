//! Typed images.

use std::any::type_name;
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::buffer::Buffer;
use super::context::Context;
use super::event::Event;
use super::queue::Queue;
use crate::base::access::{Access, ReadOnly, ReadWrite, WriteOnly};
use crate::base::error::{Result, refuse};
use crate::base::pixel::{self, Pixel};
use crate::base::shape::{self, Shape, Sides};
use crate::base::sizes::{check_len, host_vec};
use crate::base::types::cl_type::ClType;
use crate::base::types::name::short_name;
use crate::command::{Action, HostBytes};
use crate::driver::Mem;
use crate::storage::{ImageKind, Region, UntypedImage, View};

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

/// Pixels in device memory, which kernels read through the texture hardware. Clones share the
/// pixels.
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
    pub(crate) untyped: Arc<UntypedImage>,
    /// After `untyped`, so that the context outlives the memory.
    ctx: Context,
    size: S::Size,
    types: PhantomData<(P, A)>,
}

impl<S: Shape, P: Pixel> Image<S, P> {
    /// An image holding a copy of `pixels`. If the device lacks the format, the error lists those
    /// that it has.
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
        let ctx = q.context();
        let kind = ImageKind {
            layout: S::LAYOUT,
            format: pixel::format::<P>(S::LAYOUT.depth),
            pixel_bytes: size_of::<P>(),
            pixel_name: type_name::<P>(),
        };
        let attempt = || {
            let untyped = ctx
                .engine()
                .new_image(q.route(), &kind, size.sides(), buffer)?;
            let image = Self {
                untyped: Arc::new(untyped),
                ctx: ctx.clone(),
                size,
                types: PhantomData,
            };
            initialise(&image)?;
            Ok(image)
        };
        let image = ctx.engine().pool.retrying(attempt);
        image.map_err(|error| error.during(format_args!("creating an image of {size:?}")))
    }

    /// This handle, fitting only `read_only` parameters.
    pub fn into_read_only(self) -> Image<S, P, ReadOnly> {
        Image {
            untyped: self.untyped,
            ctx: self.ctx,
            size: self.size,
            types: PhantomData,
        }
    }

    /// This handle, fitting only `write_only` parameters.
    pub fn into_write_only(self) -> Image<S, P, WriteOnly> {
        Image {
            untyped: self.untyped,
            ctx: self.ctx,
            size: self.size,
            types: PhantomData,
        }
    }
}

impl<P: Pixel> Image1DBuffer<P> {
    /// The bytes of `buffer` as pixels. Both see each other's changes.
    pub fn from_buffer(q: &Queue, buffer: &Buffer<impl ClType>) -> Result<Self> {
        q.context()
            .device_context()
            .check_owns(buffer.view.allocation.context(), "the buffer")?;
        let bytes = buffer.view.bytes.len();
        let pixel = size_of::<P>();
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
        &self.ctx
    }

    /// Gives the image a name for profiles and traces.
    #[must_use = "this returns the image"]
    pub fn named(self, name: impl Into<String>) -> Self {
        self.untyped.view.allocation.set_name(name.into());
        self
    }

    /// Waits for the pixels, and returns them.
    pub fn to_vec(&self, q: &Queue) -> Result<Vec<P>> {
        let mut out = host_vec(self.size.sides().iter().product())?;
        self.read(q, &mut out)?;
        Ok(out)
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
            .and_then(|region| {
                q.transfer(
                    region,
                    HostBytes::Destination(bytemuck::cast_slice_mut(out)),
                )
            })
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
            .and_then(|region| q.transfer(region, HostBytes::Source(bytemuck::cast_slice(pixels))))
            .map_err(|error| error.during("writing an image"))
    }

    /// Sets every pixel, without blocking.
    pub fn fill(&self, q: &Queue, pixel: P) -> Result<Event> {
        let element = bytemuck::bytes_of(&pixel);
        let fill = || {
            q.issue(Action::Fill {
                region: self.untyped.whole()?,
                element,
            })
        };
        // A fill takes a temporary buffer.
        let filled = q.context().engine().pool.retrying(fill);
        filled.map_err(|error| error.during("filling an image"))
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
        q.copy(&source.untyped.whole()?, &self.untyped.whole()?)
            .map_err(|error| error.during("copying an image"))
    }

    /// Takes the pixels from a buffer of just as many bytes, without blocking.
    pub fn copy_from_buffer(
        &self,
        q: &Queue,
        source: &Buffer<impl ClType, impl Access>,
    ) -> Result<Event> {
        self.matching(&source.view)
            .and_then(|image| q.copy(&source.region(), &image))
            .map_err(|error| error.during("copying a buffer to an image"))
    }

    /// Puts the pixels in a buffer of just as many bytes, without blocking.
    pub fn copy_to_buffer(
        &self,
        q: &Queue,
        destination: &Buffer<impl ClType, impl Access>,
    ) -> Result<Event> {
        self.matching(&destination.view)
            .and_then(|image| q.copy(&image, &destination.region()))
            .map_err(|error| error.during("copying an image to a buffer"))
    }

    /// The `cl_mem`, valid while this image lives.
    pub fn raw(&self) -> *mut c_void {
        self.untyped.view.allocation.set_reusable(false);
        self.untyped.object().map_or(std::ptr::null_mut(), Mem::raw)
    }

    /// A region, which must have as many pixels as the host's slice.
    fn packed(&self, origin: S::Size, size: S::Size, host_len: usize) -> Result<Region<'_>> {
        let region = self.untyped.region(origin.sides(), size.sides())?;
        check_len(region.size() / size_of::<P>(), "the host slice", host_len)?;
        Ok(region)
    }

    /// The whole image, which must have as many bytes as `buffer`.
    fn matching(&self, buffer: &View) -> Result<Region<'_>> {
        let image_bytes = self.untyped.view.bytes.len();
        let buffer_bytes = buffer.bytes.len();
        if image_bytes != buffer_bytes {
            refuse!(
                OutOfBounds,
                "the buffer has {buffer_bytes} bytes, but the image has {image_bytes}"
            );
        }
        self.untyped.whole()
    }
}

impl<S: Shape, P, A> Clone for Image<S, P, A> {
    fn clone(&self) -> Self {
        Self {
            untyped: self.untyped.clone(),
            ctx: self.ctx.clone(),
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
