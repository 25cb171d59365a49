//! A queue that may have commands in flight.

use super::backlog::Backlog;
use super::holds::Holds;
use super::terms::{Issued, Lane};

/// `Q` is the caller's handle for the queue, which ordering only keeps.
#[derive(Debug)]
pub(crate) struct Active<Q, T> {
    pub(super) lane: Lane,
    pub(crate) backlog: Backlog<T>,
    pub(crate) queue: Q,
    /// Ends after all of the queue's commands, if we have such an event.
    pub(crate) tail: Option<T>,
    /// The gates that any of its commands may wait for.
    pub(super) holds: Holds,
    /// The gates that its barriers may wait for. Only an out-of-order queue needs this.
    pub(super) barrier_holds: Holds,
}

impl<Q, T: Issued> Active<Q, T> {
    pub(super) fn new(lane: Lane, queue: Q) -> Self {
        Self {
            lane,
            backlog: Backlog::new(),
            queue,
            tail: None,
            holds: Holds::NONE,
            barrier_holds: Holds::NONE,
        }
    }

    /// The entry for `lane`. This borrows only the list, so the schedule's gates stay within reach.
    pub(super) fn find(all: &mut [Self], lane: Lane) -> Option<&mut Self> {
        all.iter_mut().rfind(|active| active.lane == lane)
    }

    /// The gates that a marker on this queue may wait for.
    pub(crate) fn holds(&self) -> Holds {
        self.holds
    }

    pub(super) fn is_idle(&self) -> bool {
        self.tail.as_ref().is_some_and(T::has_ended)
    }
}
