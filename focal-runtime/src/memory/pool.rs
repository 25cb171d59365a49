//! Blocks of dropped buffers, kept for new buffers of the same size.

use std::collections::VecDeque;
use std::sync::Mutex;

use super::Block;
use crate::settings::Settings;
use crate::sync::lock;
use crate::{Device, ErrorKind, Queue, Result};

/// Keeps the search for a size short.
const MAX_BLOCKS: usize = 128;

#[derive(Debug)]
pub(crate) struct Pool(Mutex<Shelf>);

#[derive(Debug)]
struct Shelf {
    /// The oldest first.
    blocks: VecDeque<Block>,
    bytes: usize,
    limit: usize,
}

impl Shelf {
    fn shrink_to(&mut self, limit: usize) {
        while self.bytes > limit || self.blocks.len() > MAX_BLOCKS {
            self.bytes -= self
                .blocks
                .pop_front()
                .map_or(self.bytes, |block| block.size);
        }
    }
}

impl Pool {
    pub(crate) fn new(devices: &[Device], settings: &Settings) -> Self {
        let share = devices
            .iter()
            .map(|device| device.memory() / 16)
            .fold(1 << 30, u64::min);
        let limit = if settings.check { 0 } else { share as usize };
        Self(Mutex::new(Shelf {
            blocks: VecDeque::new(),
            bytes: 0,
            limit,
        }))
    }

    /// A block whose earlier readers and writers have ended, or are ahead on `queue`.
    pub(super) fn take(&self, size: usize, queue: &Queue) -> Option<Block> {
        let mut shelf = lock(&self.0);
        let order = &queue.ctx.0.order;
        let index = shelf.blocks.iter().rposition(|block| {
            block.size == size && order.is_free_for(&block.history, &queue.core)
        })?;
        shelf.bytes -= size;
        shelf.blocks.remove(index)
    }

    pub(super) fn give(&self, block: Block) {
        let mut shelf = lock(&self.0);
        let limit = shelf.limit;
        if block.size <= limit {
            shelf.bytes += block.size;
            shelf.blocks.push_back(block);
            shelf.shrink_to(limit);
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        lock(&self.0).bytes
    }

    pub(crate) fn set_limit(&self, limit: usize) {
        let mut shelf = lock(&self.0);
        shelf.limit = limit;
        shelf.shrink_to(limit);
    }

    pub(crate) fn trim(&self) {
        lock(&self.0).shrink_to(0);
    }

    /// Runs `attempt`, and once more after trimming if the driver ran out of memory.
    pub(crate) fn retrying<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        match attempt() {
            Err(error)
                if error.kind() == ErrorKind::OutOfMemory
                    && error.code().is_some()
                    && self.bytes() > 0 =>
            {
                tracing::debug!(bytes = self.bytes(), "out of memory: trimming the pool");
                self.trim();
                attempt()
            }
            outcome => outcome,
        }
    }
}
