//! The horizons that a queue's commands pass on to its later ones.

use super::horizon::{Horizon, Link};
use super::terms::{Fence, Sweeper};

/// On an in-order queue, each command counts as a barrier.
#[derive(Debug, Default)]
pub(crate) struct QueueHorizons {
    /// That of the latest barrier.
    barrier: Horizon,
    /// Those of the commands after it.
    since_barrier: Horizon,
    sweeper: Sweeper,
}

impl QueueHorizons {
    /// Adds to `horizon` what a command follows by being on the queue.
    pub(crate) fn pass_on(
        &mut self,
        fence: Fence,
        horizon: &mut Horizon,
        matters: impl Fn(Link) -> bool,
    ) {
        self.barrier.retain(&matters);
        horizon.merge(&self.barrier);
        if fence != Fence::None {
            self.forget_stale(matters);
            horizon.merge(&self.since_barrier);
        }
    }

    /// Notes a command of the queue. Its horizon includes what `pass_on` gave it.
    pub(crate) fn record(
        &mut self,
        fence: Fence,
        horizon: &Horizon,
        matters: impl Fn(Link) -> bool,
    ) {
        if fence == Fence::Barrier {
            self.barrier = horizon.clone();
            self.since_barrier = Horizon::default();
            return;
        }
        self.since_barrier.merge(horizon);
        if self.sweeper.is_due(self.since_barrier.len()) {
            self.forget_stale(matters);
        }
    }

    fn forget_stale(&mut self, matters: impl Fn(Link) -> bool) {
        self.since_barrier.retain(matters);
        self.sweeper.swept(self.since_barrier.len());
    }
}
