//! An image without its types.

use std::sync::Arc;

use opencl3::error_codes::CL_INVALID_MEM_OBJECT;
use opencl3::memory::CL_MEM_OBJECT_IMAGE1D_BUFFER;

use super::pixel;
use super::shape::Layout;
use crate::driver::{ImageFormat, Mem, Place};
use crate::error::refuse;
use crate::memory::{self, Allocation, Block, Target, View, check_box, short_name};
use crate::profile::Operation;
use crate::range::count;
use crate::sync::unique_id;
use crate::{Error, ErrorKind, Event, Queue, Result};

#[derive(Debug)]
pub(crate) struct ImageCore {
    /// The image of a buffer. Any other image is the memory object of its view.
    over_buffer: Option<Mem>,
    pub(crate) id: u64,
    pub(crate) suffix: &'static str,
    /// Its width, height and depth.
    pub(crate) size: [usize; 3],
    pixel_bytes: usize,
    pub(crate) view: Arc<View>,
}

/// What an image's types say of it.
pub(super) struct Kind {
    pub(super) layout: Layout,
    pub(super) format: ImageFormat,
    pub(super) pixel_bytes: usize,
    pub(super) pixel_name: &'static str,
}

impl ImageCore {
    /// An image with no contents yet, or one of `buffer`.
    pub(super) fn new(
        q: &Queue,
        kind: &Kind,
        sides: &[usize],
        buffer: Option<Arc<View>>,
    ) -> Result<Self> {
        let pixels = kind.check(q, sides)?;
        let mut size = [0; 4];
        size[..sides.len()].copy_from_slice(sides);
        if kind.layout.layered {
            size.swap(sides.len() - 1, 3);
        }
        let bytes = pixels * kind.pixel_bytes;
        let buffer = match buffer {
            None if kind.layout.object == CL_MEM_OBJECT_IMAGE1D_BUFFER => {
                let zero = |view: &View| view.fill(q, &[0], true).map(drop);
                Some(View::allocate(
                    q,
                    bytes,
                    (pixels, kind.pixel_name),
                    false,
                    &zero,
                )?)
            }
            given => given,
        };
        let of = buffer
            .as_ref()
            .map(|view| view.object())
            .transpose()?
            .flatten();
        let mem = q.ctx.0.raw.image(kind.layout.object, kind.format, size, of).map_err(|failure| {
            let is_part = buffer.as_ref().is_some_and(|view| view.sub_buffer().is_some());
            match Error::from(failure) {
                error if is_part && failure.code == CL_INVALID_MEM_OBJECT => error.with_kind(ErrorKind::Unsupported).during(
                    "this driver makes no image of a slice, and under FOCAL_CHECK every buffer is one; use `copy_from_buffer`",
                ),
                error => error,
            }
        })?;
        let (over_buffer, view) = match buffer {
            Some(view) => (Some(mem), view),
            None => {
                let allocation = Allocation::new(
                    &q.ctx,
                    Some(Block::new(mem, bytes)),
                    ("image", pixels, kind.pixel_name),
                    false,
                );
                (None, View::new(Arc::new(allocation), 0..bytes))
            }
        };
        Ok(Self {
            over_buffer,
            id: unique_id(),
            suffix: pixel::suffix(kind.format),
            size: [size[0], size[1], size[2]],
            pixel_bytes: kind.pixel_bytes,
            view,
        })
    }

    pub(crate) fn object(&self) -> Option<&Mem> {
        self.over_buffer
            .as_ref()
            .or(self.view.block().map(|block| &block.mem))
    }

    /// A region of an image that has `sides`, and its number of pixels.
    pub(super) fn region(
        &self,
        sides: &[usize],
        origin: &[usize],
        size: &[usize],
    ) -> Result<(Target<'_>, usize)> {
        let (origin, size) = check_box(origin, size, sides, "image")?;
        let (pixels, pixel_bytes, view) = (
            size.iter().product::<usize>(),
            self.pixel_bytes,
            &*self.view,
        );
        let mut span = view.bytes.clone();
        let place = view
            .block()
            .filter(|_| pixels > 0)
            .map(|Block { mem, .. }| {
                if self.over_buffer.is_none() {
                    return Place::Pixels {
                        mem,
                        origin,
                        size,
                        pixel_bytes,
                    };
                }
                let (start, len) = (span.start + origin[0] * pixel_bytes, pixels * pixel_bytes);
                span = start..start + len;
                Place::Bytes { mem, start, len }
            });
        Ok((Target { view, place, span }, pixels))
    }
}

/// Goes through a buffer, because OpenCL's own fill takes a colour and rounds it, not the pixel's bits.
pub(super) fn fill(q: &Queue, target: &Target<'_>, pixel: &[u8]) -> Result<Event> {
    q.submit(target.command(q, Operation::Fill)?, |steps| {
        let Some(place) = target.place else {
            return Ok(());
        };
        let (len, mem) = (place.bytes(), &q.ctx.0.raw.buffer(place.bytes())?);
        memory::fill(q, steps, mem, 0, len, pixel)?;
        steps.run(|to| to.copy(Place::Bytes { mem, start: 0, len }, place))
    })
}

impl Kind {
    /// Refuses what the queue's device can't hold, and returns the number of pixels.
    fn check(&self, q: &Queue, sides: &[usize]) -> Result<usize> {
        let device = q.device();
        if !device.supports_images() {
            refuse!(Unsupported, "{device} has no images");
        }
        let formats = q.ctx.0.raw.image_formats(self.layout.object)?;
        let name = |format: ImageFormat| pixel::name(format, self.layout.depth);
        if !formats.contains(&self.format) || name(self.format).is_none() {
            let supported: Vec<String> = formats.into_iter().filter_map(name).collect();
            let supported = if supported.is_empty() {
                "none".to_owned()
            } else {
                supported.join(", ")
            };
            refuse!(
                Unsupported,
                "{device} has no such image of `{}`. The pixel types that it supports: {supported}",
                short_name(self.pixel_name)
            );
        }
        let limits = self
            .layout
            .limits
            .iter()
            .map(|&limit| device.id().get(limit))
            .collect::<Result<Vec<usize>, _>>()?;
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
        match count(sides).and_then(|pixels| pixels.checked_mul(self.pixel_bytes)) {
            Some(bytes) if bytes as u64 <= device.max_allocation() => Ok(bytes / self.pixel_bytes),
            _ => refuse!(
                OutOfMemory,
                "it is larger than the {} bytes that {device} allows",
                device.max_allocation()
            ),
        }
    }
}
