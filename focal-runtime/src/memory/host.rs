//! The host memory that a context keeps.

use std::sync::{Arc, Mutex};

use crate::driver::{self, Lendable, Loan, PinnedBytes};
use crate::sync::lock;
use crate::{Context, Error, ErrorKind, Result};

#[derive(Default)]
pub(crate) struct HostResources {
    /// The memory of transfers whose handles were dropped before they ended.
    orphans: Mutex<Vec<Box<dyn Orphan>>>,
    /// The staging chunks that no transfer is using.
    pub(super) chunks: Mutex<Vec<PinnedBytes>>,
    /// Maps and unmaps pinned memory, which thus never waits for the user's commands.
    pinning_queue: Mutex<Option<Arc<driver::Queue>>>,
}

trait Orphan: Send {
    fn has_ended(&self) -> bool;
}

impl<H: Lendable> Orphan for Loan<H> {
    fn has_ended(&self) -> bool {
        Loan::has_ended(self)
    }
}

impl HostResources {
    pub(super) fn pin(&self, ctx: &Context, size: usize) -> Result<PinnedBytes> {
        let mut slot = lock(&self.pinning_queue);
        let queue = match &*slot {
            Some(queue) => queue.clone(),
            None => slot
                .insert(Arc::new(ctx.0.raw.queue(ctx.device().id(), 0)?))
                .clone(),
        };
        drop(slot);
        Ok(PinnedBytes::new(&ctx.0.raw, queue, size)?)
    }

    /// Keeps lent memory until its transfer has ended.
    pub(super) fn adopt(&self, loan: Loan<impl Lendable>) {
        let mut orphans = lock(&self.orphans);
        // The oldest end first, and stopping at one that hasn't keeps a long backlog cheap.
        let ended = orphans
            .iter()
            .take_while(|orphan| orphan.has_ended())
            .count();
        orphans.drain(..ended);
        orphans.push(Box::new(loan));
    }

    pub(crate) fn free_finished(&self) {
        lock(&self.orphans).retain(|orphan| !orphan.has_ended());
    }
}

/// A zeroed vector, or an error where `vec!` would abort.
pub(crate) fn host_vec<T: bytemuck::Pod>(len: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len).map_err(|()| {
        Error::new(
            ErrorKind::OutOfMemory,
            format!(
                "the host has no room for {len} elements of {} bytes",
                size_of::<T>()
            ),
        )
    })
}
