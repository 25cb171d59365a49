//! A queue that may have commands in flight.

use super::terms::{Holds, Issued, Lane};

/// A queue gets a checkpoint after commands of this weight. A plain command weighs 1.
pub(super) const CHECKPOINT_WEIGHT: u64 = 4096;

/// `Q` is the caller's handle for the queue, which ordering only keeps.
#[derive(Debug)]
pub(crate) struct Active<Q, T> {
    pub(crate) queue: Q,
    pub(super) lane: Lane,
    /// The weight of the commands since the latest checkpoint.
    pub(super) backlog: u64,
    /// Ends after all of the queue's commands, if we have such an event.
    pub(crate) tail: Option<T>,
    /// The gates that any of its commands may wait for. A later command may then wait for them too,
    /// even on an out-of-order queue, because of barriers and markers.
    pub(super) holds: Holds,
    pub(super) checkpoint: Option<T>,
}

impl<Q, T: Issued> Active<Q, T> {
    pub(super) fn new(lane: Lane, queue: Q) -> Self {
        Self {
            queue,
            lane,
            backlog: 0,
            tail: None,
            holds: Holds::NONE,
            checkpoint: None,
        }
    }

    /// The gates that a marker on this queue may wait for.
    pub(crate) fn holds(&self) -> Holds {
        self.holds
    }

    #[inline]
    pub(crate) fn needs_checkpoint(&self) -> bool {
        self.backlog >= CHECKPOINT_WEIGHT
    }

    /// Takes a new marker as the checkpoint, and returns the previous one. Waiting for that keeps
    /// the backlog bounded, while the device still has a whole stretch of commands to work on.
    pub(crate) fn set_checkpoint(&mut self, marker: T) -> Option<T> {
        self.backlog = 0;
        self.checkpoint.replace(marker)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.tail.as_ref().is_some_and(T::has_ended)
    }
}
