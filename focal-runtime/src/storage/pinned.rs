//! Page-locked host memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::base::error::Result;
use crate::base::sync::lock;
use crate::device::DeviceContext;
use crate::driver::{self, PinnedBytes};

/// Makes a context's pinned memory.
#[derive(Debug, Default)]
pub(crate) struct Pinner {
    /// A queue of our own, so that pinning never waits for the user's commands.
    queue: Mutex<Option<Arc<driver::Queue>>>,
}

impl Pinner {
    pub(crate) fn pin(&self, context: &DeviceContext, size: usize) -> Result<PinnedBytes> {
        Ok(PinnedBytes::new(&context.raw, self.queue(context)?, size)?)
    }

    fn queue(&self, context: &DeviceContext) -> Result<Arc<driver::Queue>> {
        let mut slot = lock(&self.queue);
        if let Some(queue) = &*slot {
            return Ok(queue.clone());
        }
        let queue = context.raw.queue(context.first_device().id(), 0)?;
        Ok(slot.insert(Arc::new(queue)).clone())
    }
}

/// The start and the end address of each [`PinnedArray`].
static ARRAYS: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

/// Whether `bytes` start within a [`PinnedArray`].
pub(crate) fn is_pinned(bytes: &[u8]) -> bool {
    let start = bytes.as_ptr().addr();
    let arrays = lock(&ARRAYS);
    let nearest = arrays.range(..=start).next_back();
    nearest.is_some_and(|(_, &end)| start < end)
}

/// Pinned memory that the user has. Transfers recognise it by its address.
#[derive(Debug)]
pub(crate) struct PinnedArray(PinnedBytes);

impl PinnedArray {
    pub(crate) fn new(pinned: PinnedBytes) -> Self {
        let addresses = pinned.bytes().as_ptr_range();
        lock(&ARRAYS).insert(addresses.start.addr(), addresses.end.addr());
        Self(pinned)
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        self.0.bytes_mut()
    }
}

impl Drop for PinnedArray {
    fn drop(&mut self) {
        if !driver::is_gone() {
            lock(&ARRAYS).remove(&self.0.bytes().as_ptr().addr());
        }
    }
}
