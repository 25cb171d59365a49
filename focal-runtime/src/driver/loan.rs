//! Host memory that is lent to the driver for a transfer in the background.

use bytemuck::Pod;
use opencl3::error_codes::CL_INVALID_OPERATION;

use super::enqueue::{Direction, Enqueue, Place};
use super::handles::Event;
use super::table::{Failure, Result};

/// An owner of bytes that a transfer can hold.
///
/// # Safety
/// The bytes stay where they are when the owner moves, and nothing else reaches them.
pub unsafe trait Lendable: Send + Sync + 'static {
    /// The bytes.
    fn lend(&mut self) -> &mut [u8];
}

// SAFETY: a vector owns its elements, and they are on the heap.
unsafe impl<T: Pod + Send + Sync> Lendable for Vec<T> {
    fn lend(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

/// Host memory that is out of reach while a transfer uses it.
///
/// Dropping a loan waits for the transfer. Forgetting one leaks the memory, which is sound.
pub(crate) struct Loan<H: Lendable> {
    memory: Option<H>,
    /// How many of the first bytes take no part in the transfer.
    skipped: usize,
    size: usize,
    transfer: Option<Event>,
}

/// A [`Loan`] of any type of memory.
pub(crate) trait Lent: Send {
    /// Starts the loan's one transfer, and returns its event.
    fn start(
        &mut self,
        to: Enqueue<'_>,
        direction: Direction,
        place: Place<'_>,
    ) -> Result<Option<Event>>;

    /// Whether the driver is known to be done with the memory.
    fn has_ended(&self) -> bool;

    /// The size of the memory in bytes.
    fn size(&self) -> usize;
}

impl<H: Lendable> Loan<H> {
    pub(crate) fn new(memory: H) -> Self {
        Self::skipping(memory, 0)
    }

    /// A loan of all but the first `skipped` bytes.
    pub(crate) fn skipping(mut memory: H, skipped: usize) -> Self {
        let size = memory.lend().len();
        Self {
            memory: Some(memory),
            skipped,
            size,
            transfer: None,
        }
    }

    /// Moves the loan out, and leaves an empty one.
    pub(crate) fn take(&mut self) -> Self {
        Self {
            memory: self.memory.take(),
            transfer: self.transfer.take(),
            ..*self
        }
    }

    /// Waits for the transfer, and gives the memory back. If the driver can't confirm that the
    /// transfer has ended, the memory is leaked.
    pub(crate) fn reclaim(&mut self) -> Option<H> {
        let memory = self.memory.take();
        let Some(transfer) = self.transfer.take() else {
            return memory;
        };
        // A wait also fails if the transfer did, and it may fail for a passing reason.
        if transfer.wait().is_ok() || transfer.has_ended() || transfer.wait().is_ok() {
            return memory;
        }
        std::mem::forget(memory);
        None
    }
}

impl<H: Lendable> Lent for Loan<H> {
    fn start(
        &mut self,
        to: Enqueue<'_>,
        direction: Direction,
        place: Place<'_>,
    ) -> Result<Option<Event>> {
        let is_unused = self.transfer.is_none();
        let Some(memory) = self.memory.as_mut().filter(|_| is_unused) else {
            return Err(Failure {
                call: "a second transfer of lent memory",
                code: CL_INVALID_OPERATION,
            });
        };
        let bytes = &mut memory.lend()[self.skipped..];
        let to = Enqueue {
            want_event: true,
            ..to
        };
        // SAFETY: the bytes don't move. Only `reclaim` reaches or drops them, and it waits first.
        self.transfer = unsafe { to.transfer(direction, place, bytes, false) }?;
        match &self.transfer {
            // SAFETY: we hold the event.
            Some(event) => unsafe { Event::retain(event.0) }.map(Some),
            None => Ok(None),
        }
    }

    fn has_ended(&self) -> bool {
        self.transfer.as_ref().is_none_or(Event::has_ended)
    }

    fn size(&self) -> usize {
        self.size
    }
}

impl<H: Lendable> Drop for Loan<H> {
    fn drop(&mut self) {
        self.reclaim();
    }
}
