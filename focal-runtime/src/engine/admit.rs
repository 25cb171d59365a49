//! Admitting a command: refusing it, finding its wait list, or making its thread wait.

use std::sync::atomic::Ordering::Acquire;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use super::shared::Engine;
use super::state::State;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::sync::unique_id;
use crate::command::Uses;
use crate::order::{Holds, Issued, LeaseConflict, Span, WHOLE};
use crate::timeline::{Outcome, QueueCore, Ticket, Use, check_user_events};

/// How long to wait for a backlog that other code may be holding back without our knowledge.
const PATIENCE: Duration = Duration::from_secs(1);

/// Where a command goes: to a queue, behind the events that the user named.
#[derive(Clone, Copy)]
pub(crate) struct Route<'a> {
    pub(crate) queue: &'a Arc<QueueCore>,
    /// The wait list of the queue's handle.
    pub(crate) after: &'a [Arc<Ticket>],
    /// The wait list of this one call.
    pub(crate) also_after: &'a [&'a Arc<Ticket>],
}

impl<'a> Route<'a> {
    pub(crate) fn to(queue: &'a Arc<QueueCore>) -> Self {
        Self {
            queue,
            after: &[],
            also_after: &[],
        }
    }

    #[inline]
    pub(super) fn has_no_wait_list(&self) -> bool {
        self.after.is_empty() && self.also_after.is_empty()
    }

    fn wait_list(&self) -> impl Iterator<Item = &'a Arc<Ticket>> + use<'a> {
        self.after.iter().chain(self.also_after.iter().copied())
    }

    /// The open user events that the wait list leads to.
    pub(super) fn user_events(&self) -> Vec<Arc<Outcome>> {
        let all = self.wait_list().flat_map(|ticket| &ticket.user_events);
        let mut open: Vec<Arc<Outcome>> = all
            .filter(|outcome| !outcome.completed.load(Acquire))
            .cloned()
            .collect();
        open.sort_unstable_by_key(Arc::as_ptr);
        open.dedup_by_key(|outcome| Arc::as_ptr(outcome));
        open
    }
}

/// How a command runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// It is enqueued under the lock, and runs in the background.
    Background,
    /// It runs outside the lock, under a claim.
    Blocking,
    /// As `Blocking`, with the whole of each of its blocks to itself.
    Exclusive,
}

/// All that admitting needs to know of a command.
pub(super) struct Request<'a> {
    pub(super) uses: Uses<'a>,
    pub(super) manner: Manner,
    /// Whether it belongs to the mapping of its memory.
    pub(super) has_lease: bool,
}

impl<'a> Request<'a> {
    /// The uses that decide the command's order.
    pub(super) fn ordered_uses(&self) -> impl Iterator<Item = Use<'a>> + use<'a> {
        let is_exclusive = self.manner == Manner::Exclusive;
        self.uses.clone().map(move |used| {
            if is_exclusive {
                Use {
                    bytes: WHOLE,
                    write: true,
                    ..used
                }
            } else {
                used
            }
        })
    }
}

pub(super) enum Admission {
    /// The command may go. Its wait list is in `State::waits`, and these gates may hold it.
    Granted(Holds),
    /// The thread must release all its locks, wait, and try again.
    Delayed(Obstacle),
}

pub(super) enum Obstacle {
    /// Another thread's blocking command. This command now waits in line for it.
    Claim,
    /// Too much is in flight until this command has ended.
    Backlog(Arc<Ticket>),
}

/// A command's place in line, and then its claim if it blocks. Dropping it gives both up.
pub(super) struct Turn<'a> {
    engine: &'a Engine,
    number: Option<u64>,
}

impl<'a> Turn<'a> {
    #[inline]
    pub(super) fn new(engine: &'a Engine) -> Self {
        Self {
            engine,
            number: None,
        }
    }

    fn number(&mut self) -> u64 {
        *self.number.get_or_insert_with(unique_id)
    }

    /// As dropping it, for a caller who has the lock.
    pub(super) fn end(&mut self, state: &mut State) {
        if let Some(number) = self.number.take() {
            state.schedule.claims.remove(number);
            self.wake_others(state);
        }
    }

    fn wake_others(&self, state: &State) {
        if state.sleepers > 0 {
            self.engine.claims_changed.notify_all();
        }
    }

    /// Waits until the command is worth trying again.
    #[cold]
    pub(super) fn wait_for(&mut self, obstacle: Obstacle) {
        if let Obstacle::Backlog(ticket) = obstacle {
            return self.engine.wait_for_backlog(&[ticket]);
        }
        let number = self.number();
        let mut state = self.engine.state();
        state.sleepers += 1;
        while state.schedule.claims.still_delays(number) {
            state = self
                .engine
                .claims_changed
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
        state.sleepers -= 1;
    }
}

impl Drop for Turn<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.number.is_some() {
            self.end(&mut self.engine.state());
        }
    }
}

impl Engine {
    /// If the command is granted, it leaves the line. A blocking one that no gate holds gets a claim.
    pub(super) fn admit(
        &self,
        state: &mut State,
        route: Route<'_>,
        request: &Request<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<Admission> {
        self.check_request(state, route, request)?;
        let entered = state
            .enter(route.queue)
            .map_err(|error| state.recent.explain(error))?;
        if let Some(ticket) = entered {
            return Ok(Admission::Delayed(Obstacle::Backlog(ticket)));
        }

        let lane = route.queue.lane;
        let holds = state.schedule.find_waits(
            lane,
            request.ordered_uses(),
            route.wait_list(),
            &mut state.waits,
        );
        let takes_claim = request.manner != Manner::Background && !holds.any();
        if takes_claim || !state.schedule.claims.is_empty() {
            let of_queue = if holds.any() {
                Some(Span::holding(lane))
            } else {
                takes_claim.then(|| Span::blocking_on(lane))
            };
            let whole_blocks = state.schedule.orders_whole_blocks();
            let spans = || {
                let of_memory = request
                    .ordered_uses()
                    .map(move |used| Span::of(&used, whole_blocks));
                of_memory.chain(of_queue.clone())
            };
            let number = turn.number();
            let claims = &mut state.schedule.claims;
            if spans().any(|span| claims.delays(number, &span)) {
                claims.line_up(number, spans());
                turn.wake_others(state);
                state.waits.clear();
                return Ok(Admission::Delayed(Obstacle::Claim));
            }
            if takes_claim {
                claims.start(number, spans());
                turn.wake_others(state);
            } else {
                turn.end(state);
            }
        }

        flush_other_queues(&mut state.waits, route.queue)?;
        Ok(Admission::Granted(holds))
    }

    fn check_request(&self, state: &State, route: Route<'_>, request: &Request<'_>) -> Result<()> {
        self.check_not_abandoned()?;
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

    /// Waits for commands that no known gate holds. A failure is left for the next call to report.
    pub(super) fn wait_for_backlog(&self, tickets: &[Arc<Ticket>]) {
        let is_exposed = self.state().is_exposed;
        let start = Instant::now();
        for ticket in tickets {
            if is_exposed {
                let _ = ticket.wait_timeout(PATIENCE.saturating_sub(start.elapsed()));
            } else {
                let _ = ticket.wait();
            }
        }
    }
}

/// Removes repeats from a wait list, and flushes the queues in it. A command may wait for one of
/// another queue only once that queue is flushed.
fn flush_other_queues(waits: &mut Vec<Arc<Ticket>>, own: &QueueCore) -> Result<()> {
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
