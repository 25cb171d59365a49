//! Keeping alive the arguments of launches that a user event may be holding back.
//!
//! NVIDIA's driver reads a held-back launch's arguments only when it lets the launch go, and crashes on a
//! sub-buffer that was released meanwhile. Any command behind a held-back one may be held back too, so keeping
//! goes on until all have ended.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Ticket;

pub(crate) type Kept = Vec<Arc<crate::driver::Mem>>;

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
        while self.commands.pop_front_if(|(ticket, _)| ticket.has_ended()).is_some() {}
        if self.commands.len() > self.sweep_at.max(32) {
            self.commands.retain(|(ticket, _)| !ticket.has_ended());
            self.sweep_at = 2 * self.commands.len();
        }
    }
}
