//! Host memory that the driver owns or has borrowed.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr::{NonNull, null_mut};
use std::sync::Arc;

use bytemuck::Pod;
use opencl3::error_codes::CL_OUT_OF_HOST_MEMORY;
use opencl3::memory::{CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE};

use super::{Context, Direction, Enqueue, Event, Failure, Mem, Place, Queue, Result};

/// Part of a buffer in the host's address space.
///
/// Its bytes may be touched only once the map command has ended, and while no command conflicts with them.
/// `memory::map` sees to both.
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
    pub(crate) fn bytes(&self) -> &[u8] {
        // SAFETY: the driver keeps `len` bytes at `start` until `unmap` consumes us.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr().cast(), self.len) }
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: as in `bytes`; only a writable mapping, which overlaps no other, is asked for this.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr().cast(), self.len) }
    }
}

impl Enqueue<'_> {
    /// Starts a map command and puts its result in `mapping`.
    pub(crate) fn map(
        self,
        mem: &Mem,
        bytes: Range<usize>,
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
                    bytes.start,
                    bytes.len(),
                    count,
                    waits,
                    event
                ))
            }?;
            *mapping = Some(Mapping {
                start,
                len: bytes.len(),
            });
            Ok(())
        })
    }

    pub(crate) fn unmap(self, mem: &Mem, mapping: Mapping) -> Result<Option<Event>> {
        // SAFETY: the mapping came from `mem`, and no borrow of it is left.
        self.with_events(|queue, count, waits, event| unsafe {
            call!(clEnqueueUnmapMemObject(
                queue,
                mem.raw(),
                mapping.start.as_ptr(),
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
    mapping: Option<Mapping>,
    mem: Mem,
    queue: Arc<Queue>,
}

impl PinnedBytes {
    /// `queue` must never wait for users' commands, since it is drained here and on drop.
    pub(crate) fn new(context: &Context, queue: Arc<Queue>, len: usize) -> Result<Self> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        // SAFETY: the context is live, and no host memory is given.
        let mem = Mem(unsafe { create!(clCreateBuffer(context.raw(), flags, len, null_mut())) }?);
        let mut pinned = Self {
            mapping: None,
            mem,
            queue,
        };
        Enqueue::plain(&pinned.queue).map(&pinned.mem, 0..len, true, &mut pinned.mapping)?;
        pinned.queue.finish()?;
        if let Some(mapping) = &pinned.mapping {
            // SAFETY: the map has ended. The memory is fresh, so it is written before any slice of it exists.
            unsafe { mapping.start.cast::<u8>().write_bytes(0, len) };
        }
        Ok(pinned)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.mapping.as_ref().map_or(&[], Mapping::bytes)
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        self.mapping.as_mut().map_or(&mut [], Mapping::bytes_mut)
    }
}

impl Drop for PinnedBytes {
    fn drop(&mut self) {
        if let Some(mapping) = self.mapping.take() {
            let _ = Enqueue::plain(&self.queue).unmap(&self.mem, mapping);
            let _ = self.queue.finish();
        }
    }
}

/// An owner of bytes that a transfer can hold.
///
/// # Safety
/// The bytes stay where they are when the owner moves, and nothing else reaches them.
pub unsafe trait Lendable: Send + Sync + 'static {
    /// The bytes.
    fn lend(&mut self) -> &mut [u8];
}

// SAFETY: a vector's elements are on the heap, and its own.
unsafe impl<T: Pod + Send + Sync> Lendable for Vec<T> {
    fn lend(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

// SAFETY: the elements are in a `PinnedBytes` of its own.
unsafe impl<T: crate::ClType> Lendable for crate::Pinned<T> {
    fn lend(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

/// Host memory that is out of reach while a transfer uses it. Forgetting a loan leaks the memory, which is sound.
pub(crate) struct Loan<H: Lendable> {
    memory: Option<H>,
    transfer: Option<Event>,
}

impl<H: Lendable> Loan<H> {
    pub(crate) fn new(memory: H) -> Self {
        Self {
            memory: Some(memory),
            transfer: None,
        }
    }

    /// Starts the loan's one transfer, and returns its event.
    pub(crate) fn start(
        &mut self,
        to: Enqueue<'_>,
        direction: Direction,
        place: Place<'_>,
    ) -> Result<Option<Event>> {
        let (Some(memory), None) = (&mut self.memory, &self.transfer) else {
            return Err(Failure {
                call: "a second transfer of lent memory",
                code: CL_OUT_OF_HOST_MEMORY,
            });
        };
        let to = Enqueue {
            want_event: true,
            ..to
        };
        // SAFETY: the bytes don't move, and `reclaim`, the only way to them or to their drop, waits for the event.
        self.transfer = unsafe { to.transfer(direction, place, memory.lend(), false) }?;
        // SAFETY: we hold the event.
        self.transfer
            .as_ref()
            .map(|event| unsafe { Event::retain(event.0) })
            .transpose()
    }

    /// Moves the loan out, leaving an empty one.
    pub(crate) fn take(&mut self) -> Self {
        Self {
            memory: self.memory.take(),
            transfer: self.transfer.take(),
        }
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.transfer.as_ref().is_none_or(Event::has_ended)
    }

    /// Waits for the transfer, and gives the memory back. If the driver can't confirm the end, the memory is leaked.
    pub(crate) fn reclaim(&mut self) -> Option<H> {
        let ended = self
            .transfer
            .take()
            .is_none_or(|event| event.wait().is_ok() || event.has_ended() || event.wait().is_ok());
        if !ended {
            std::mem::forget(self.memory.take());
        }
        self.memory.take()
    }
}

impl<H: Lendable> Drop for Loan<H> {
    fn drop(&mut self) {
        self.reclaim();
    }
}
