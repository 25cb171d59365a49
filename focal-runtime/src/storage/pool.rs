//! Blocks of dropped buffers, kept for new buffers of the same size.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::block::Block;
use crate::base::error::{ErrorKind, Result};
use crate::base::sync::lock;
use crate::device::DeviceContext;

/// Keeps the search for a size short.
const MAX_BLOCKS: usize = 128;

#[derive(Debug)]
pub(crate) struct Pool {
    /// The id of its context.
    pub(super) context: u64,
    shelf: Mutex<Shelf>,
    /// The bytes given back to the driver since `take_released` was last called.
    released: AtomicUsize,
}

#[derive(Debug)]
struct Shelf {
    /// The oldest first.
    blocks: VecDeque<Block>,
    bytes: usize,
    limit: usize,
}

impl Pool {
    pub(crate) fn new(context: &DeviceContext) -> Self {
        let shares = context.devices.iter().map(|device| device.memory() / 16);
        let limit = if context.settings.check {
            0
        } else {
            shares.fold(1 << 30, u64::min) as usize
        };
        Self {
            context: context.id,
            shelf: Mutex::new(Shelf {
                blocks: VecDeque::new(),
                bytes: 0,
                limit,
            }),
            released: AtomicUsize::new(0),
        }
    }

    /// The newest block of this size that `is_free` accepts.
    pub(crate) fn take(&self, size: usize, is_free: impl Fn(&Block) -> bool) -> Option<Block> {
        let mut shelf = lock(&self.shelf);
        let index = shelf
            .blocks
            .iter()
            .rposition(|block| block.size == size && is_free(block))?;
        shelf.bytes -= size;
        shelf.blocks.remove(index)
    }

    pub(super) fn give(&self, mut block: Block) {
        let mut shelf = lock(&self.shelf);
        let limit = shelf.limit;
        if block.size > limit {
            return self.release(block);
        }
        block.was_pooled = true;
        block.history.forget_horizons();
        shelf.bytes += block.size;
        shelf.blocks.push_back(block);
        self.shrink(&mut shelf, limit);
    }

    /// Gives a block back to the driver.
    pub(super) fn release(&self, block: Block) {
        self.released.fetch_add(block.size, Relaxed);
    }

    /// The bytes released since the last call. The driver keeps them until their commands have run.
    pub(crate) fn take_released(&self) -> usize {
        match self.released.load(Relaxed) {
            0 => 0,
            _ => self.released.swap(0, Relaxed),
        }
    }

    fn shrink(&self, shelf: &mut Shelf, limit: usize) {
        while shelf.bytes > limit || shelf.blocks.len() > MAX_BLOCKS {
            let Some(oldest) = shelf.blocks.pop_front() else {
                break;
            };
            shelf.bytes -= oldest.size;
            self.release(oldest);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        lock(&self.shelf).bytes
    }

    pub(crate) fn set_limit(&self, limit: usize) {
        let mut shelf = lock(&self.shelf);
        shelf.limit = limit;
        self.shrink(&mut shelf, limit);
    }

    pub(crate) fn trim(&self) {
        self.shrink(&mut lock(&self.shelf), 0);
    }

    /// Runs `attempt`. If the driver runs out of memory, this trims the pool and runs it once more.
    pub(crate) fn retrying<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        let error = match attempt() {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let driver_ran_out = error.kind() == ErrorKind::OutOfMemory && error.code().is_some();
        let bytes = self.bytes();
        if !driver_ran_out || bytes == 0 {
            return Err(error);
        }
        tracing::debug!(bytes, "out of memory: trimming the pool");
        self.trim();
        attempt()
    }
}
