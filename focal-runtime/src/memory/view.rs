//! A buffer without its types: a range of an allocation's bytes.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use opencl3::error_codes::CL_INVALID_BUFFER_SIZE;

use super::{Allocation, Block, GUARD_BYTES, Target};
use crate::driver::{Mem, Place};
use crate::error::refuse;
use crate::order::Use;
use crate::sync::unique_id;
use crate::{Context, Device, Error, Queue, Result};

/// Neither 0 nor a likely result, as an integer or as a float.
const GUARD_PATTERN: u8 = 0xA5;

#[derive(Debug)]
pub(crate) struct View {
    /// What kernels get, if the view is only part of its block.
    sub_buffer: OnceLock<Arc<Mem>>,
    /// Two views with one id give a kernel the same memory object.
    pub(crate) id: u64,
    /// Counted from the start of the block.
    pub(crate) bytes: Range<usize>,
    pub(crate) allocation: Arc<Allocation>,
}

impl View {
    pub(crate) fn new(allocation: Arc<Allocation>, bytes: Range<usize>) -> Arc<Self> {
        let whole = allocation
            .block
            .as_ref()
            .filter(|block| bytes == (0..block.size));
        let id = whole.map_or_else(unique_id, |block| block.history.id);
        Arc::new(Self {
            sub_buffer: OnceLock::new(),
            id,
            bytes,
            allocation,
        })
    }

    /// Makes a buffer of `size` bytes, which `initialise` must write all of. If `banded`, `FOCAL_CHECK` puts guard
    /// bands round it.
    pub(crate) fn allocate(
        q: &Queue,
        size: usize,
        (len, element): (usize, &'static str),
        banded: bool,
        initialise: &dyn Fn(&View) -> Result<()>,
    ) -> Result<Arc<Self>> {
        let shared = &q.ctx.0;
        let guard = if banded && shared.settings.check && size > 0 {
            GUARD_BYTES.max(alignment(&shared.devices))
        } else {
            0
        };
        let attempt = || {
            let block = (size > 0).then(|| block(q, size + 2 * guard)).transpose()?;
            let allocation = Arc::new(Allocation::new(
                &q.ctx,
                block,
                ("buffer", len, element),
                false,
            ));
            if guard > 0 {
                for band in [0..guard, guard + size..size + 2 * guard] {
                    Self::new(allocation.clone(), band).fill(q, &[GUARD_PATTERN], false)?;
                }
            }
            let view = Self::new(allocation, guard..guard + size);
            // NVIDIA takes the memory only here, so a block that fails must not reach the pool.
            initialise(&view)?;
            view.allocation
                .reusable
                .store(true, std::sync::atomic::Ordering::Relaxed);
            Ok(view)
        };
        shared.pool.retrying(attempt).map_err(|error| {
            error.during(format_args!(
                "creating a buffer of {len} elements ({size} bytes)"
            ))
        })
    }

    /// Part of this view, in bytes from its start.
    pub(super) fn part(&self, bytes: Range<usize>) -> Arc<Self> {
        Self::new(
            self.allocation.clone(),
            self.bytes.start + bytes.start..self.bytes.start + bytes.end,
        )
    }

    #[inline]
    pub(crate) fn ctx(&self) -> &Context {
        &self.allocation.ctx
    }

    /// None if the view is empty.
    #[inline]
    pub(crate) fn block(&self) -> Option<&Block> {
        self.allocation
            .block
            .as_ref()
            .filter(|_| !self.bytes.is_empty())
    }

    #[inline]
    pub(crate) fn used(&self, write: bool, parameter: Option<&'static str>) -> Option<Use<'_>> {
        Some(Use {
            history: &self.block()?.history,
            bytes: self.bytes.clone(),
            write,
            parameter,
        })
    }

    /// The whole view, as one end of a transfer. Transfers address the block itself, so they take any start.
    pub(crate) fn target(&self) -> Target<'_> {
        let place = self.block().map(|block| Place::Bytes {
            mem: &block.mem,
            start: self.bytes.start,
            len: self.bytes.len(),
        });
        Target {
            view: self,
            place,
            span: self.bytes.clone(),
        }
    }

    /// A memory object of exactly this view, or None if it is empty.
    pub(crate) fn object(&self) -> Result<Option<&Mem>> {
        let Some(block) = self.block() else {
            return Ok(None);
        };
        if self.id == block.history.id {
            return Ok(Some(&block.mem));
        }
        if self.sub_buffer.get().is_none() {
            let alignment = alignment(self.ctx().devices());
            if !self.bytes.start.is_multiple_of(alignment) {
                let past = self.bytes.start % alignment;
                refuse!(
                    InvalidInput,
                    "the slice starts {past} bytes past a multiple of {alignment} bytes, the alignment that the device \
                     needs; start it at such a multiple, or pass the offset to the kernel"
                );
            }
            let _ = self.sub_buffer.set(
                block
                    .sub_buffers
                    .get(&self.bytes, || block.mem.sub_buffer(self.bytes.clone()))?,
            );
        }
        Ok(self.sub_buffer.get().map(Arc::as_ref))
    }

    /// If `object` gave a sub-buffer, something that keeps it, and those that must outlive it, from being released.
    pub(crate) fn sub_buffer(&self) -> Option<impl Send + use<>> {
        Some((
            self.sub_buffer.get()?.clone(),
            self.block()?.sub_buffers.clone(),
        ))
    }
}

fn alignment(devices: &[Device]) -> usize {
    devices
        .iter()
        .map(Device::slice_alignment)
        .fold(1, usize::max)
}

fn block(q: &Queue, size: usize) -> Result<Block> {
    let shared = &q.ctx.0;
    if let Some(block) = shared.pool.take(size, q) {
        return Ok(block);
    }
    let device = q.device();
    let limits = || {
        format!(
            "{device} has {} bytes, and promises {} to one buffer",
            device.memory(),
            device.max_allocation()
        )
    };
    // Beyond `max_allocation` the driver decides, because NVIDIA's grants more than it promises.
    if size as u64 > device.memory() {
        refuse!(OutOfMemory, "it is too large: {}", limits());
    }
    match shared.raw.buffer(size) {
        Ok(mem) => Ok(Block::new(mem, size)),
        Err(failure) if failure.code == CL_INVALID_BUFFER_SIZE => {
            Err(Error::from(failure).note(limits()))
        }
        Err(failure) => Err(failure.into()),
    }
}
