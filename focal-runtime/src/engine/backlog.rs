//! Waiting for earlier commands, so that the host's memory stays bounded.
//!
//! The user didn't ask for this wait, so it must never be what makes a program hang. It skips the
//! commands behind a user event. Where something else may hold a command back, it has a time limit.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::shared::Engine;
use crate::order::Issued;
use crate::timeline::Ticket;

/// How long to wait for a command that doesn't start, if something may be holding it back.
const PATIENCE: Duration = Duration::from_secs(1);

/// How often the wait looks whether the context was abandoned.
const LOOK_EVERY: Duration = Duration::from_millis(50);

impl Engine {
    /// Waits for a command that no user event is known to hold. If this gives up, it marks the
    /// command as stalled, and never waits for it again. A failure is left for a later call to
    /// report.
    pub(super) fn wait_for_backlog(&self, ticket: &Arc<Ticket>) {
        if ticket.is_stalled.load(Relaxed) {
            return;
        }
        let may_be_held = self.may_be_held(ticket);

        let start = Instant::now();
        while matches!(ticket.wait_timeout(LOOK_EVERY), Ok(false)) {
            let is_out_of_patience =
                may_be_held && start.elapsed() > PATIENCE && !ticket.is_running();
            if is_out_of_patience || self.is_abandoned() {
                break;
            }
        }
        if !ticket.has_ended() {
            ticket.is_stalled.store(true, Relaxed);
        }
    }

    fn may_be_held(&self, ticket: &Arc<Ticket>) -> bool {
        let mut state = self.state();
        state.is_exposed || state.schedule.gates.may_hold(ticket, |_| true)
    }
}
