//! Making buffers, images and pinned memory.

use std::ops::Range;
use std::sync::Arc;

use opencl3::error_codes::CL_INVALID_BUFFER_SIZE;

use super::bands::BAND_BYTES;
use super::request::Route;
use super::shared::Engine;
use crate::base::error::{Error, Result, refuse};
use crate::command::{Action, HostBytes, Purpose};
use crate::storage::{
    Allocation, Block, Contents, ImageKind, PinnedArray, Region, UntypedImage, View,
};
use crate::timeline::DeviceQueue;

/// Neither 0 nor a likely result, as an integer or as a float.
const FILL_PATTERN: u8 = 0xA5;

/// What a new buffer starts with.
#[derive(Clone, Copy)]
pub(crate) enum Initial<'a> {
    /// All its bytes.
    Data(&'a [u8]),
    /// Copies of one element.
    Repeated(&'a [u8]),
    /// The bytes of another buffer of the same size.
    CopyOf(&'a View),
    /// Whatever its memory holds.
    Anything,
}

impl Engine {
    /// A new buffer. The size of `contents` must not overflow.
    pub(crate) fn new_buffer(
        &self,
        route: Route<'_>,
        contents: Contents,
        initial: Initial<'_>,
    ) -> Result<Arc<View>> {
        let has_bands = self.context.settings.check && contents.len > 0;
        let band = if has_bands {
            BAND_BYTES.max(self.context.slice_alignment())
        } else {
            0
        };
        self.new_buffer_with_bands(route, contents, initial, band)
    }

    /// A buffer of no elements, which needs nothing of the driver.
    pub(crate) fn empty_buffer(&self, contents: Contents) -> Arc<View> {
        View::new(Allocation::new(&self.pool, None, contents), 0..0)
    }

    fn new_buffer_with_bands(
        &self,
        route: Route<'_>,
        contents: Contents,
        initial: Initial<'_>,
        band: usize,
    ) -> Result<Arc<View>> {
        let len = contents.len;
        let size = len * contents.element;
        let attempt = || {
            let block = match size {
                0 => None,
                _ => Some(self.block(route.queue, size + 2 * band)?),
            };
            let view = View::new(
                Allocation::new(&self.pool, block, contents),
                band..band + size,
            );
            if band > 0 {
                self.fill_bands(route, &view, band)?;
            }
            self.initialise(route, &view, initial)?;
            // NVIDIA takes the memory only at its first use. A block that failed there must not
            // reach the pool.
            view.allocation.set_reusable(true);
            Ok(view)
        };
        self.pool.retrying(attempt).map_err(|error| {
            error.during(format_args!(
                "creating a buffer of {len} elements ({size} bytes)"
            ))
        })
    }

    fn fill_bands(&self, route: Route<'_>, view: &View, band: usize) -> Result<()> {
        let end = view.bytes.end;
        self.fill_with_pattern(route, view, 0..band)?;
        self.fill_with_pattern(route, view, end..end + band)
    }

    /// Fills some bytes of a view's block. Profiles leave this out.
    fn fill_with_pattern(&self, route: Route<'_>, view: &View, bytes: Range<usize>) -> Result<()> {
        let fill = Action::Fill {
            region: Region::of_bytes(view, bytes),
            element: &[FILL_PATTERN],
        };
        self.issue(route, fill.with_purpose(Purpose::Internal))
            .map(drop)
    }

    fn initialise(&self, route: Route<'_>, view: &View, initial: Initial<'_>) -> Result<()> {
        let region = Region::of(view);
        match initial {
            Initial::Data(data) => {
                self.transfer(route, region, HostBytes::Source(data), Purpose::Plain)
            }
            Initial::Repeated(element) => self
                .issue(route, Action::Fill { region, element }.plain())
                .map(drop),
            Initial::CopyOf(source) => {
                let copy = Action::Copy {
                    from: Region::of(source),
                    to: region,
                };
                self.issue(route, copy.plain()).map(drop)
            }
            Initial::Anything => self.prepare_scratch(route, view),
        }
    }

    /// Writes as little of a scratch buffer as it can.
    fn prepare_scratch(&self, route: Route<'_>, view: &View) -> Result<()> {
        view.allocation.mark_as_scratch();
        let Some(block) = view.block() else {
            return Ok(());
        };
        let bytes = if self.context.settings.check {
            // New memory is often zero, which would hide a kernel that counts on that.
            view.bytes.clone()
        } else if block.was_pooled {
            return Ok(());
        } else {
            // A first use makes the driver take the memory, while we can still trim the pool.
            0..1
        };
        self.fill_with_pattern(route, view, bytes)
    }

    /// A block from the pool whose old users are no obstacle on `queue`, or else a new one.
    fn block(&self, queue: &DeviceQueue, size: usize) -> Result<Block> {
        self.check_usable()?;
        let is_free = |block: &Block| {
            self.state()
                .schedule
                .is_free_for(&block.history, queue.lane)
        };
        if let Some(block) = self.pool.take(size, is_free) {
            return Ok(block);
        }

        let device = &queue.device;
        let limits = || {
            let memory = device.memory();
            let most = device.max_allocation();
            format!("{device} has {memory} bytes, and promises {most} to one buffer")
        };
        // Beyond `max_allocation` the driver decides, because NVIDIA's grants more than it
        // promises.
        if size as u64 > device.memory() {
            refuse!(OutOfMemory, "it is too large: {}", limits());
        }
        match self.context.raw.buffer(size) {
            Ok(mem) => Ok(Block::new(mem, size)),
            Err(failure) if failure.code == CL_INVALID_BUFFER_SIZE => {
                Err(Error::from(failure).note(limits()))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    /// An image of `buffer`, or else one with no contents yet.
    pub(crate) fn new_image(
        &self,
        route: Route<'_>,
        kind: &ImageKind,
        sides: &[usize],
        buffer: Option<&Arc<View>>,
    ) -> Result<UntypedImage> {
        let contents = kind.check(&self.context, &route.queue.device, sides)?;
        let buffer = match buffer {
            Some(buffer) => buffer.clone(),
            // Bands would make it a slice, of which some drivers make no image.
            None if kind.needs_buffer() => {
                let contents = Contents {
                    noun: "buffer",
                    ..contents
                };
                self.new_buffer_with_bands(route, contents, Initial::Repeated(&[0]), 0)?
            }
            None => return UntypedImage::new(&self.context, &self.pool, kind, sides, contents),
        };
        UntypedImage::over(&self.context, kind, sides, buffer)
    }

    pub(crate) fn new_pinned(&self, size: usize) -> Result<PinnedArray> {
        self.check_usable()?;
        let pinned = self
            .pool
            .retrying(|| self.staging.pinner.pin(&self.context, size))?;
        Ok(PinnedArray::new(pinned))
    }
}

#[cfg(test)]
mod tests {
    use super::{BAND_BYTES, Contents, Engine, HostBytes, Initial, Purpose, Region, Route};
    use crate::device::{Device, DeviceContext};

    #[test]
    fn a_checked_scratch_buffer_holds_the_pattern_between_its_bands() {
        let mut context = DeviceContext::create(&[Device::preferred().unwrap()]).unwrap();
        context.settings.check = true;
        let engine = Engine::start(context).unwrap();
        let route = Route::to(&engine.default_queue);
        let contents = Contents::buffer_of::<u32>(5);
        let view = engine
            .new_buffer(route, contents, Initial::Anything)
            .unwrap();
        assert!(view.bytes.start >= BAND_BYTES);

        let mut bytes = vec![0; view.block().unwrap().size];
        let whole_block = Region::of_bytes(&view, 0..bytes.len());
        let host = HostBytes::Destination(&mut bytes);
        engine
            .transfer(route, whole_block, host, Purpose::Plain)
            .unwrap();
        assert!(bytes.iter().all(|&byte| byte == 0xA5));
    }
}
