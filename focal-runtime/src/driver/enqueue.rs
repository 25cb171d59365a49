//! The commands of a queue.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::{NonNull, from_ref, null, null_mut};

use focal_syntax::bounds::Grid;
use opencl3::error_codes::CL_INVALID_VALUE;

use super::handles::{Event, Kernel, Mem, Queue};
use super::table::{Failure, Result};

/// Events to wait for. A short list needs no allocation.
#[derive(Default)]
pub(crate) struct WaitList<'a> {
    short: [usize; 8],
    long: Vec<usize>,
    len: usize,
    events: PhantomData<&'a Event>,
}

impl<'a> FromIterator<&'a Event> for WaitList<'a> {
    fn from_iter<I: IntoIterator<Item = &'a Event>>(events: I) -> Self {
        let mut list = Self::default();
        for event in events {
            if list.len == list.short.len() {
                list.long.extend(list.short);
            }
            match list.short.get_mut(list.len) {
                Some(slot) => *slot = event.raw().expose_provenance(),
                None => list.long.push(event.raw().expose_provenance()),
            }
            list.len += 1;
        }
        list
    }
}

/// A box in a buffer. Widths, x origins and pitches are in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    pub(crate) origin: [usize; 3],
    pub(crate) size: [usize; 3],
    pub(crate) row_pitch: usize,
    pub(crate) slice_pitch: usize,
}

/// Which way a transfer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    ToDevice,
    ToHost,
}

/// One end of a transfer. Host memory at the other end is tightly packed.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place<'a> {
    Bytes {
        mem: &'a Mem,
        start: usize,
        len: usize,
    },
    Rect {
        mem: &'a Mem,
        area: Area,
    },
    Pixels {
        mem: &'a Mem,
        origin: [usize; 3],
        size: [usize; 3],
        pixel_bytes: usize,
    },
}

impl Place<'_> {
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Place::Bytes { len, .. } => *len,
            Place::Rect { area, .. } => area.size.iter().product(),
            Place::Pixels {
                size, pixel_bytes, ..
            } => size.iter().product::<usize>() * pixel_bytes,
        }
    }
}

/// A command about to be enqueued. Each method returns its event, if one is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Enqueue<'a> {
    pub(crate) queue: &'a Queue,
    pub(crate) waits: Option<&'a WaitList<'a>>,
    pub(crate) want_event: bool,
}

/// Calls a `clEnqueue…` function, given the arguments between its queue and its wait list. Needs an
/// `unsafe` block.
macro_rules! enqueue {
    ($to:expr, $function:ident($($argument:expr),*)) => {
        $to.with_events(|queue, count, waits, event| {
            call!($function(queue, $($argument,)* count, waits, event))
        })
    };
}

const MISMATCH: Failure = Failure {
    call: "a transfer between unequal ends",
    code: CL_INVALID_VALUE,
};

impl<'a> Enqueue<'a> {
    /// A command with no wait list and no event.
    pub(crate) fn plain(queue: &'a Queue) -> Self {
        Self {
            queue,
            waits: None,
            want_event: false,
        }
    }

    #[inline]
    pub(super) fn with_events(
        self,
        call: impl FnOnce(*mut c_void, u32, *const *mut c_void, *mut *mut c_void) -> Result<()>,
    ) -> Result<Option<Event>> {
        let (count, waits) = match self.waits {
            None | Some(WaitList { len: 0, .. }) => (0, null()),
            Some(list) if list.long.is_empty() => (list.len, list.short.as_ptr()),
            Some(list) => (list.len, list.long.as_ptr()),
        };
        let mut event: *mut c_void = null_mut();
        let _guard = self.queue.shared.guard_sub_buffers();
        call(
            self.queue.raw(),
            count as u32,
            waits.cast(),
            if self.want_event {
                &raw mut event
            } else {
                null_mut()
            },
        )?;
        if self.want_event && self.queue.shared.workarounds().flush_each_event {
            // The command is enqueued, so this must not fail. Whoever waits for it flushes again.
            let _ = self.queue.flush();
        }
        Ok(NonNull::new(event).map(Event))
    }

    /// Runs `command` to its end. It is told whether the driver's call should block.
    #[inline]
    fn blocking(
        self,
        command: impl FnOnce(Self, bool) -> Result<Option<Event>>,
    ) -> Result<Option<Event>> {
        let workarounds = self.queue.shared.workarounds();
        if !workarounds.block_on_event && !workarounds.guard_sub_buffers {
            return command(self, true);
        }
        let with_event = Self {
            want_event: true,
            ..self
        };
        let event = command(with_event, false)?;
        if let Some(event) = &event {
            event.outwait()?;
        }
        Ok(event.filter(|_| self.want_event))
    }

    /// Runs a kernel over `grid`.
    ///
    /// # Safety
    /// Every argument of the kernel is set, and the objects among them are live. No other thread
    /// sets an argument during the call.
    #[inline]
    pub(crate) unsafe fn kernel(self, kernel: &Kernel, grid: &Grid) -> Result<Option<Event>> {
        let offset = if grid.offset == [0; 3] {
            null()
        } else {
            grid.offset.as_ptr()
        };
        let local = grid.local.as_ref().map_or(null(), |local| local.as_ptr());
        let dimensions = grid.dimensions.min(3) as u32;
        // SAFETY: the arrays hold three entries, and the caller answers for the arguments. The
        // kernel's body is trusted, like any foreign function.
        let event = unsafe {
            enqueue!(
                self,
                clEnqueueNDRangeKernel(
                    kernel.raw(),
                    dimensions,
                    offset,
                    grid.global.as_ptr(),
                    local
                )
            )
        }?;
        if event.is_some() && self.queue.shared.workarounds().marker_for_kernel {
            let behind = Self {
                waits: None,
                ..self
            };
            // The kernel is under way, so this must not fail. Its own event is as true.
            return Ok(behind.marker().unwrap_or(event));
        }
        Ok(event)
    }

    /// Completes after its wait list or, if that is empty, after every earlier command.
    pub(crate) fn marker(self) -> Result<Option<Event>> {
        // SAFETY: the queue and the events are live.
        unsafe { enqueue!(self, clEnqueueMarkerWithWaitList()) }
    }

    /// A marker that also holds back every later command.
    pub(crate) fn barrier(self) -> Result<Option<Event>> {
        // SAFETY: the queue and the events are live.
        unsafe { enqueue!(self, clEnqueueBarrierWithWaitList()) }
    }

    pub(crate) fn fill(
        self,
        mem: &Mem,
        start: usize,
        len: usize,
        pattern: &[u8],
    ) -> Result<Option<Event>> {
        let to = Self {
            want_event: self.want_event || self.queue.shared.workarounds().fill_with_event,
            ..self
        };
        // SAFETY: the driver copies the pattern during the call, and checks the range.
        let event = unsafe {
            enqueue!(
                to,
                clEnqueueFillBuffer(
                    mem.raw(),
                    pattern.as_ptr().cast(),
                    pattern.len(),
                    start,
                    len
                )
            )
        }?;
        Ok(event.filter(|_| self.want_event))
    }

    pub(crate) fn copy(self, from: Place<'_>, to: Place<'_>) -> Result<Option<Event>> {
        use Place::{Bytes, Pixels, Rect};
        // SAFETY: both ends are device memory, whose ranges the driver checks. The arrays hold
        // three entries.
        unsafe {
            match (from, to) {
                (
                    Bytes { mem, start, len },
                    Bytes {
                        mem: to, start: at, ..
                    },
                ) => {
                    enqueue!(
                        self,
                        clEnqueueCopyBuffer(mem.raw(), to.raw(), start, at, len)
                    )
                }
                (
                    Rect { mem, area: source },
                    Rect {
                        mem: to,
                        area: target,
                    },
                ) => enqueue!(
                    self,
                    clEnqueueCopyBufferRect(
                        mem.raw(),
                        to.raw(),
                        source.origin.as_ptr(),
                        target.origin.as_ptr(),
                        source.size.as_ptr(),
                        source.row_pitch,
                        source.slice_pitch,
                        target.row_pitch,
                        target.slice_pitch
                    )
                ),
                (
                    Pixels {
                        mem, origin, size, ..
                    },
                    Pixels {
                        mem: to,
                        origin: at,
                        ..
                    },
                ) => {
                    enqueue!(
                        self,
                        clEnqueueCopyImage(
                            mem.raw(),
                            to.raw(),
                            origin.as_ptr(),
                            at.as_ptr(),
                            size.as_ptr()
                        )
                    )
                }
                (
                    Pixels {
                        mem, origin, size, ..
                    },
                    Bytes { mem: to, start, .. },
                ) => {
                    enqueue!(
                        self,
                        clEnqueueCopyImageToBuffer(
                            mem.raw(),
                            to.raw(),
                            origin.as_ptr(),
                            size.as_ptr(),
                            start
                        )
                    )
                }
                (
                    Bytes { mem, start, .. },
                    Pixels {
                        mem: to,
                        origin,
                        size,
                        ..
                    },
                ) => {
                    enqueue!(
                        self,
                        clEnqueueCopyBufferToImage(
                            mem.raw(),
                            to.raw(),
                            start,
                            origin.as_ptr(),
                            size.as_ptr()
                        )
                    )
                }
                _ => Err(MISMATCH),
            }
        }
    }

    /// Returns when `out` is filled.
    pub(crate) fn read(self, from: Place<'_>, out: &mut [u8]) -> Result<Option<Event>> {
        // SAFETY: `blocking` returns after the transfer has ended, so the borrow outlasts it.
        self.blocking(|this, block| unsafe { this.transfer(Direction::ToHost, from, out, block) })
    }

    /// Returns when the driver is done with `data`, which may be before the device has it.
    pub(crate) fn write(self, to: Place<'_>, data: &[u8]) -> Result<Option<Event>> {
        // SAFETY: the driver only reads `data`, and `blocking` returns after it has.
        self.blocking(|this, block| unsafe {
            this.transfer(Direction::ToDevice, to, from_ref(data).cast_mut(), block)
        })
    }

    /// Starts a transfer between `place` and `host`.
    ///
    /// # Safety
    /// `host` may be read. In a transfer to the host, it may also be written. Unless `block` is
    /// set, it stays valid, and nothing else touches it, until the command ends.
    pub(super) unsafe fn transfer(
        self,
        direction: Direction,
        place: Place<'_>,
        host: *mut [u8],
        block: bool,
    ) -> Result<Option<Event>> {
        /// Each of OpenCL's reads has a write that takes the same arguments.
        macro_rules! read_or_write {
            ($read:ident, $write:ident, $arguments:tt) => {
                match direction {
                    Direction::ToHost => enqueue!(self, $read $arguments),
                    Direction::ToDevice => enqueue!(self, $write $arguments),
                }
            };
        }
        if place.bytes() != host.len() {
            return Err(MISMATCH);
        }
        let block = u32::from(block);
        let host = host.cast::<c_void>();
        let host_origin: [usize; 3] = [0; 3];
        // SAFETY: `host` is exactly as long as what is moved, and lives as the caller promises.
        unsafe {
            match place {
                Place::Bytes { mem, start, len } => {
                    read_or_write!(
                        clEnqueueReadBuffer,
                        clEnqueueWriteBuffer,
                        (mem.raw(), block, start, len, host)
                    )
                }
                Place::Rect { mem, area } => read_or_write!(
                    clEnqueueReadBufferRect,
                    clEnqueueWriteBufferRect,
                    (
                        mem.raw(),
                        block,
                        area.origin.as_ptr(),
                        host_origin.as_ptr(),
                        area.size.as_ptr(),
                        area.row_pitch,
                        area.slice_pitch,
                        0,
                        0,
                        host
                    )
                ),
                Place::Pixels {
                    mem, origin, size, ..
                } => read_or_write!(
                    clEnqueueReadImage,
                    clEnqueueWriteImage,
                    (mem.raw(), block, origin.as_ptr(), size.as_ptr(), 0, 0, host)
                ),
            }
        }
    }
}
