//! Keeping alive what the launches need that a user event may be holding back.
//!
//! NVIDIA's driver crashes if such a launch's kernel is released, and releases its sub-buffers in an order that
//! crashes it too. Any command behind a held-back one may be held back, so keeping goes on until all have ended.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

use super::Ticket;

pub(crate) type Kept = Vec<Box<dyn Any + Send>>;

#[derive(Debug, Default)]
pub(super) struct Deferred {
    commands: VecDeque<(Arc<Ticket>, Kept)>,
    /// The count at which to look past the oldest command, which may be held back for long.
    sweep_at: usize,
}

impl Deferred {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    pub(super) fn add(&mut self, ticket: Arc<Ticket>, kept: Kept) {
        self.commands.push_back((ticket, kept));
    }

    /// Forgets commands that have ended.
    #[inline]
    pub(super) fn sweep(&mut self) {
        while self
            .commands
            .pop_front_if(|(ticket, _)| ticket.has_ended())
            .is_some()
        {}
        if self.commands.len() > self.sweep_at.max(32) {
            self.commands.retain(|(ticket, _)| !ticket.has_ended());
            self.sweep_at = 2 * self.commands.len();
        }
    }
}
