//! Admitting a command: refusing it, finding its wait list, or making its thread wait.

use std::sync::Arc;

use super::request::{Manner, Request, Route};
use super::shared::Engine;
use super::state::State;
use super::turn::{Obstacle, Turn};
use crate::base::error::{Error, ErrorKind, Result};
use crate::order::{Holds, Issued, LeaseConflict, Span};
use crate::timeline::{DeviceQueue, Ticket, Use, check_user_events};

pub(super) enum Admission {
    /// The command may go. Its wait list is in `State::waits`, and these gates may hold it.
    Granted(Holds),
    /// The thread must release all its locks, wait, and try again.
    Delayed(Obstacle),
}

impl Engine {
    /// If the command is granted, it leaves the line. A blocking one that no gate holds gets a
    /// claim.
    pub(super) fn admit(
        &self,
        state: &mut State,
        route: Route<'_>,
        request: &Request<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<Admission> {
        self.check_request(state, route, request)?;
        let overdue = state
            .enter(route.queue)
            .map_err(|error| state.recent.explain(error))?;
        if let Some(ticket) = overdue {
            return Ok(Admission::Delayed(Obstacle::Backlog(ticket)));
        }

        let lane = route.queue.lane;
        let holds = state.schedule.find_waits(
            lane,
            request.fence,
            request.ordered_uses(),
            route.wait_list(),
            &mut state.waits,
        );
        let takes_claim = request.manner != Manner::Background && !holds.any();
        let of_queue = if holds.any() {
            Some(Span::holding(lane))
        } else {
            takes_claim.then(|| Span::blocking_on(lane))
        };
        if turn.line_up_if_delayed(state, request, of_queue) {
            state.waits.clear();
            return Ok(Admission::Delayed(Obstacle::Claim));
        }
        if takes_claim {
            turn.start(state, lane, request.ordered_uses());
        } else {
            turn.end(state);
        }

        flush_other_queues(&mut state.waits, route.queue)?;
        Ok(Admission::Granted(holds))
    }

    fn check_request(&self, state: &State, route: Route<'_>, request: &Request<'_>) -> Result<()> {
        self.check_usable()?;
        for ticket in route.wait_list() {
            self.context
                .check_owns(ticket.context, "an event to wait for")?;
            check_user_events(&ticket.user_events)?;
        }
        if request.has_lease || !state.schedule.has_leases() {
            return Ok(());
        }
        for used in request.uses.clone() {
            if let Some(conflict) = state.schedule.find_lease(&used) {
                return Err(still_mapped(&used, &conflict));
            }
        }
        Ok(())
    }
}

/// Removes repeats from a wait list, and flushes the queues in it. A command may wait for one of
/// another queue only once that queue is flushed.
fn flush_other_queues(waits: &mut Vec<Arc<Ticket>>, own: &DeviceQueue) -> Result<()> {
    let queue_of = |ticket: &Arc<Ticket>| ticket.lane().map(|lane| lane.id);
    waits.sort_unstable_by_key(|ticket| (queue_of(ticket), Arc::as_ptr(ticket)));
    waits.dedup_by_key(|ticket| Arc::as_ptr(ticket));
    for of_one_queue in waits.chunk_by(|a, b| queue_of(a) == queue_of(b)) {
        let first = &of_one_queue[0];
        if first.lane() != Some(own.lane) {
            first.flush()?;
        }
    }
    Ok(())
}

#[cold]
pub(super) fn still_mapped(used: &Use<'_>, conflict: &LeaseConflict) -> Error {
    let bytes = conflict.shared_bytes;
    let purpose = if conflict.leased_for_writing {
        "writing"
    } else {
        "reading"
    };
    let what = match used.parameter {
        Some(name) => format!("the memory given for `{name}`"),
        None => "the buffer".to_owned(),
    };
    let message =
        format!("{bytes} bytes of {what} are mapped for {purpose}; drop the mapping's guard first");
    Error::new(ErrorKind::Conflict, message)
}
