//! An image without its types.

use std::sync::Arc;

use opencl3::error_codes::CL_INVALID_MEM_OBJECT;
use opencl3::memory::CL_MEM_OBJECT_IMAGE1D_BUFFER;

use super::allocation::{Allocation, Contents};
use super::block::Block;
use super::pool::Pool;
use super::region::Region;
use super::view::View;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::pixel;
use crate::base::shape::Layout;
use crate::base::sizes::{check_box, pad, volume};
use crate::base::sync::unique_id;
use crate::base::types::name::short_name;
use crate::device::{Device, DeviceContext};
use crate::driver::{ImageFormat, ImageSize, Mem, Place};

/// What an image's types say of it.
pub(crate) struct ImageKind {
    pub(crate) layout: Layout,
    pub(crate) format: ImageFormat,
    pub(crate) pixel_bytes: usize,
    pub(crate) pixel_name: &'static str,
}

impl ImageKind {
    /// Whether the pixels are the bytes of a buffer.
    pub(crate) fn needs_buffer(&self) -> bool {
        self.layout.object == CL_MEM_OBJECT_IMAGE1D_BUFFER
    }

    /// Refuses an image that `device` can't hold, and describes its contents.
    pub(crate) fn check(
        &self,
        context: &DeviceContext,
        device: &Device,
        sides: &[usize],
    ) -> Result<Contents> {
        if !device.supports_images() {
            refuse!(Unsupported, "{device} has no images");
        }
        self.check_format(context, device)?;

        let mut limits: Vec<usize> = Vec::new();
        for &query in self.layout.limits {
            limits.push(device.id().get(query)?);
        }
        if sides
            .iter()
            .zip(&limits)
            .any(|(&side, &limit)| side == 0 || side > limit)
        {
            refuse!(
                InvalidInput,
                "each side must be from 1 up to {limits:?} on {device}"
            );
        }

        let most = device.max_allocation();
        let bytes = volume(sides).and_then(|pixels| pixels.checked_mul(self.pixel_bytes));
        let Some(bytes) = bytes.filter(|&bytes| bytes as u64 <= most) else {
            refuse!(
                OutOfMemory,
                "it is larger than the {most} bytes that {device} allows"
            )
        };
        Ok(Contents {
            noun: "image",
            len: bytes / self.pixel_bytes,
            element: self.pixel_bytes,
            type_name: self.pixel_name,
        })
    }

    fn check_format(&self, context: &DeviceContext, device: &Device) -> Result<()> {
        let formats = context.raw.image_formats(self.layout.object)?;
        let name = |format: ImageFormat| pixel::name(format, self.layout.depth);
        if formats.contains(&self.format) && name(self.format).is_some() {
            return Ok(());
        }
        let names: Vec<String> = formats.into_iter().filter_map(name).collect();
        let supported = if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(", ")
        };
        refuse!(
            Unsupported,
            "{device} has no such image of `{}`. The pixel types that it supports: {supported}",
            short_name(self.pixel_name)
        )
    }

    fn size(&self, sides: &[usize]) -> ImageSize {
        match sides.split_last() {
            Some((&layers, others)) if self.layout.layered => ImageSize {
                sides: pad(others, 0),
                layers,
            },
            _ => ImageSize {
                sides: pad(sides, 0),
                layers: 0,
            },
        }
    }
}

#[derive(Debug)]
pub(crate) struct UntypedImage {
    /// The image object, if it is the image of a buffer. Any other image is its view's block.
    over_buffer: Option<Mem>,
    /// Tells it from every other argument to a kernel.
    pub(crate) key: u64,
    /// The suffix of the built-ins that read and write its pixels.
    pub(crate) suffix: &'static str,
    /// Its width, height and depth.
    pub(crate) sides: [usize; 3],
    /// Its sides and any layers, as the user counts them.
    extent: Vec<usize>,
    pub(crate) pixel_bytes: usize,
    /// The type in OpenCL C that holds a channel's bits.
    pub(crate) scalar: &'static str,
    pub(crate) view: Arc<View>,
}

impl UntypedImage {
    /// An image with memory of its own, and no contents yet.
    pub(crate) fn new(
        context: &DeviceContext,
        pool: &Arc<Pool>,
        kind: &ImageKind,
        sides: &[usize],
        contents: Contents,
    ) -> Result<Self> {
        let mem = context
            .raw
            .image(kind.layout.object, kind.format, kind.size(sides), None)?;
        let bytes = contents.len * contents.element;
        let allocation = Allocation::new(pool, Some(Block::new(mem, bytes)), contents);
        Ok(Self::assemble(
            kind,
            sides,
            View::new(allocation, 0..bytes),
            None,
        ))
    }

    /// An image whose pixels are the bytes of `buffer`.
    pub(crate) fn over(
        context: &DeviceContext,
        kind: &ImageKind,
        sides: &[usize],
        buffer: Arc<View>,
    ) -> Result<Self> {
        let object = buffer.lasting_object(context)?;
        match context
            .raw
            .image(kind.layout.object, kind.format, kind.size(sides), object)
        {
            Ok(mem) => Ok(Self::assemble(kind, sides, buffer, Some(mem))),
            Err(failure) if failure.code == CL_INVALID_MEM_OBJECT && buffer.is_part() => {
                let reason = "this driver makes no image of a slice, and under FOCAL_CHECK every \
                              buffer is one; use `copy_from_buffer`";
                Err(Error::from(failure)
                    .with_kind(ErrorKind::Unsupported)
                    .during(reason))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    fn assemble(
        kind: &ImageKind,
        sides: &[usize],
        view: Arc<View>,
        over_buffer: Option<Mem>,
    ) -> Self {
        Self {
            over_buffer,
            key: unique_id(),
            suffix: pixel::suffix(kind.format),
            sides: kind.size(sides).sides,
            extent: sides.to_vec(),
            pixel_bytes: kind.pixel_bytes,
            scalar: pixel::scalar(kind.format),
            view,
        }
    }

    /// The driver's image object.
    pub(crate) fn object(&self) -> Option<&Mem> {
        self.over_buffer
            .as_ref()
            .or(self.view.block().map(|block| &block.mem))
    }

    pub(crate) fn whole(&self) -> Result<Region<'_>> {
        self.region(&[0; 3][..self.extent.len()], &self.extent)
    }

    pub(crate) fn region(&self, origin: &[usize], size: &[usize]) -> Result<Region<'_>> {
        check_box(origin, size, &self.extent, "image")?;
        let view = &*self.view;
        let pixel_bytes = self.pixel_bytes;
        if self.over_buffer.is_some() {
            let start = view.bytes.start + origin[0] * pixel_bytes;
            return Ok(Region::of_bytes(view, start..start + size[0] * pixel_bytes));
        }
        let block = view.block().filter(|_| !size.contains(&0));
        let place = block.map(|block| Place::Pixels {
            mem: &block.mem,
            origin: pad(origin, 0),
            size: pad(size, 1),
            pixel_bytes,
        });
        Ok(Region {
            view,
            place,
            span: view.bytes.clone(),
        })
    }
}
