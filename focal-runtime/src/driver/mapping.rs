//! Memory of the driver's that the host can reach.

use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::sync::Arc;

use opencl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};

use super::enqueue::Enqueue;
use super::handles::{Context, Event, Mem, Queue};
use super::table::Result;

/// A buffer in the host's address space.
#[derive(Debug)]
pub(crate) struct Mapping {
    start: NonNull<c_void>,
    len: usize,
}

// SAFETY: a mapping is plain memory, reached only through `&self` and `&mut self`.
unsafe impl Send for Mapping {}
// SAFETY: as above.
unsafe impl Sync for Mapping {}

impl Mapping {
    pub(crate) fn address(&self) -> usize {
        self.start.addr().get()
    }

    /// # Safety
    /// The map command has ended, and the buffer is live. Nothing writes the buffer during the
    /// borrow.
    pub(crate) unsafe fn bytes(&self) -> &[u8] {
        // SAFETY: the driver keeps `len` bytes at `start` until `unmap` consumes the mapping.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr().cast(), self.len) }
    }

    /// # Safety
    /// The map command has ended, it was for writing, and the buffer is live. Nothing else reads or
    /// writes the buffer during the borrow.
    pub(crate) unsafe fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr().cast(), self.len) }
    }
}

impl Enqueue<'_> {
    /// Starts mapping the first `len` bytes of a buffer, and puts the result in `mapping`.
    pub(crate) fn map(
        self,
        mem: &Mem,
        len: usize,
        write: bool,
        mapping: &mut Option<Mapping>,
    ) -> Result<Option<Event>> {
        let flags = if write {
            CL_MAP_READ | CL_MAP_WRITE
        } else {
            CL_MAP_READ
        };
        self.with_events(|queue, count, waits, event| {
            // SAFETY: the objects are live, and the driver checks the range.
            let start = unsafe {
                create!(clEnqueueMapBuffer(
                    queue,
                    mem.raw(),
                    0,
                    flags,
                    0,
                    len,
                    count,
                    waits,
                    event
                ))
            }?;
            *mapping = Some(Mapping { start, len });
            Ok(())
        })
    }

    pub(crate) fn unmap(self, mem: &Mem, mapping: Mapping) -> Result<Option<Event>> {
        let start = mapping.start.as_ptr();
        // SAFETY: no borrow of the mapping is left. The driver refuses one of another buffer.
        self.with_events(|queue, count, waits, event| unsafe {
            call!(clEnqueueUnmapMemObject(
                queue,
                mem.raw(),
                start,
                count,
                waits,
                event
            ))
        })
    }
}

/// Zeroed, page-locked host memory, which a device can reach without a copy by the driver.
#[derive(Debug)]
pub(crate) struct PinnedBytes {
    /// The map command has ended. No command ever uses `mem`, so only this reaches the bytes.
    mapping: Option<Mapping>,
    mem: Mem,
    queue: Arc<Queue>,
}

impl PinnedBytes {
    /// This and the destructor wait for `queue`, so it should hold none of the user's commands.
    pub(crate) fn new(context: &Context, queue: Arc<Queue>, len: usize) -> Result<Self> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        // SAFETY: the context is live, and no host memory is given.
        let raw = unsafe { create!(clCreateBuffer(context.raw(), flags, len, null_mut())) }?;
        let mut pinned = Self {
            mapping: None,
            mem: Mem::created(raw, &context.shared),
            queue,
        };
        Enqueue::plain(&pinned.queue).map(&pinned.mem, len, true, &mut pinned.mapping)?;
        pinned.queue.finish()?;
        if let Some(mapping) = &pinned.mapping {
            // SAFETY: the map has ended, and no slice of the memory exists yet.
            unsafe { mapping.start.cast::<u8>().write_bytes(0, len) };
        }
        Ok(pinned)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.mapping {
            // SAFETY: see the field's comment.
            Some(mapping) => unsafe { mapping.bytes() },
            None => &[],
        }
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        match &mut self.mapping {
            // SAFETY: see the field's comment. The map was for writing.
            Some(mapping) => unsafe { mapping.bytes_mut() },
            None => &mut [],
        }
    }
}

impl Drop for PinnedBytes {
    fn drop(&mut self) {
        if self.mem.shared.is_abandoned() {
            return;
        }
        if let Some(mapping) = self.mapping.take() {
            let _ = Enqueue::plain(&self.queue).unmap(&self.mem, mapping);
            let _ = self.queue.finish();
        }
    }
}
