//! Keeping alive what a launch needs, while the driver may be putting it off.
//!
//! NVIDIA's driver crashes if the kernel of a launch behind a user event is released. It also
//! releases that launch's sub-buffers in an order that crashes it. It puts off any command behind
//! such a launch too, so we keep all later commands until the list has emptied.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::command::KeptArguments;
use crate::order::{Issued, Sweeper};
use crate::timeline::Ticket;

#[derive(Debug, Default)]
pub(super) struct Deferred {
    /// The oldest first. Only a launch has arguments to keep.
    commands: VecDeque<(Arc<Ticket>, Option<KeptArguments>)>,
    sweeper: Sweeper,
}

impl Deferred {
    pub(super) fn is_empty(&self) -> bool {
        self.commands.is_empty()
    }

    pub(super) fn add(&mut self, ticket: Arc<Ticket>, arguments: Option<KeptArguments>) {
        self.commands.push_back((ticket, arguments));
    }

    /// Forgets the commands that have ended.
    pub(super) fn sweep(&mut self) {
        while self
            .commands
            .front()
            .is_some_and(|(ticket, _)| ticket.has_ended())
        {
            self.commands.pop_front();
        }
        // The oldest may be held for long, so now and then we look past it.
        if self.sweeper.is_due(self.commands.len()) {
            self.commands.retain(|(ticket, _)| !ticket.has_ended());
            self.sweeper.swept(self.commands.len());
        }
    }
}
