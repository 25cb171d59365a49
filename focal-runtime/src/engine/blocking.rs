//! Running a command that the caller waits for. It runs outside the context's lock, under a claim.

use std::iter;
use std::sync::Arc;

use super::admit::Admission;
use super::execute::blocking_transfer;
use super::request::{Manner, Request, Route};
use super::shared::Engine;
use super::steps::Steps;
use super::turn::Turn;
use crate::base::error::Result;
use crate::command::{Action, HostBytes, Label, Purpose};
use crate::driver::Direction;
use crate::order::{Holds, Issued};
use crate::storage::Region;
use crate::timeline::{Ticket, Use, check_user_events};

/// Up to this size, an extra copy on the host costs no more than an extra wait for the device.
const SMALL_TRANSFER: usize = 256 << 10;

pub(super) enum Blocked {
    /// Nothing was done, because a gate may hold the command. It must run in the background.
    Held,
    /// The command has run, and needed no event.
    Done,
    DoneWithEvent(Arc<Ticket>),
}

/// A command that has its claim.
struct Claimed {
    waits: Vec<Arc<Ticket>>,
    want_events: bool,
    /// The untracked commands up to this number are ahead of it in its queue.
    follows: u64,
}

impl Engine {
    /// Runs `work`, whose steps block until the host's part is done.
    pub(super) fn run_blocking(
        &self,
        route: Route<'_>,
        request: &Request<'_>,
        label: Option<Label<'_>>,
        work: impl FnOnce(&mut Steps<'_>) -> Result<()>,
    ) -> Result<Blocked> {
        let mut turn = Turn::new(self);
        let user_events = route.user_events();
        let Some(claimed) = self.claim(route, request, &mut turn)? else {
            return Ok(Blocked::Held);
        };

        let mut steps = Steps::new(
            &self.context,
            route.queue,
            &claimed.waits,
            claimed.want_events,
        );
        let outcome = work(&mut steps);
        let enqueued = steps.end(outcome);
        let mut outcome = enqueued.outcome;
        // A blocking write may return before the device has the data. If we wait for its event,
        // there is nothing to record.
        if let Some(last) = &enqueued.events.last {
            outcome = outcome.and(last.wait().map_err(Into::into));
        }
        let written = request.uses.clone().filter(|used| used.write);
        self.end_claim(route, written, &claimed, turn, outcome)?;
        check_user_events(&user_events)?;

        if enqueued.events.last.is_none() {
            return Ok(Blocked::Done);
        }
        let ticket = Arc::new(Ticket::command(
            route.queue.clone(),
            enqueued.events,
            Holds::NONE,
            Vec::new(),
        ));
        self.add_to_profile(label, route.queue, &ticket);
        self.keep_trace_current();
        Ok(Blocked::DoneWithEvent(ticket))
    }

    /// The short cut for a transfer that waits for nothing and needs no event. If this is no such
    /// transfer, it does nothing and returns None.
    #[inline]
    pub(super) fn transfer_quietly(
        &self,
        route: Route<'_>,
        region: &Region<'_>,
        host: &mut HostBytes<'_>,
    ) -> Option<Result<()>> {
        let place = region.place?;
        let used = region.used(host.direction() == Direction::ToDevice)?;
        let lane = route.queue.lane;
        let mut turn = Turn::new(self);
        let mut state = self.state();
        if !self.is_plain(route) || !state.is_quiet_for_blocking(route.queue) {
            return None;
        }
        turn.start(&mut state, lane, iter::once(used.clone()));
        let claimed = Claimed {
            waits: Vec::new(),
            want_events: false,
            follows: state.schedule.last_untracked_on(lane),
        };
        drop(state);

        let mut steps = Steps::new(&self.context, route.queue, &[], false);
        let outcome = blocking_transfer(&mut steps, place, host, &self.staging);
        let written = used.write.then_some(used).into_iter();
        Some(self.end_claim(route, written, &claimed, turn, outcome))
    }

    /// None if a gate may hold the command.
    fn claim(
        &self,
        route: Route<'_>,
        request: &Request<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Claimed>> {
        let mut state = self.state();
        if state.is_exposed {
            drop(state);
            if !self.catch_up(route, request)? {
                return Ok(None);
            }
            state = self.state();
        }
        loop {
            match self.admit(&mut state, route, request, turn)? {
                Admission::Granted(holds) if holds.any() => {
                    state.waits.clear();
                    return Ok(None);
                }
                Admission::Granted(_) => break,
                Admission::Delayed(obstacle) => {
                    drop(state);
                    turn.wait_for(obstacle);
                    state = self.state();
                }
            }
        }
        let needs_ticket = route.queue.profiling || request.manner == Manner::Exclusive;
        Ok(Some(Claimed {
            waits: state.waits.drain(..).collect(),
            want_events: state.schedule.is_tracking() || needs_ticket,
            follows: state.schedule.last_untracked_on(route.queue.lane),
        }))
    }

    /// Other code may hold back an exposed queue without our knowledge. So a command waits for its
    /// turn on the device before it takes a claim. Returns false at once if the command should run
    /// in the background instead.
    fn catch_up(&self, route: Route<'_>, request: &Request<'_>) -> Result<bool> {
        let uses: Vec<Use<'_>> = request.uses.clone().collect();
        let is_small = uses.iter().all(|used| used.bytes.len() <= SMALL_TRANSFER);
        if request.manner == Manner::Blocking && is_small {
            return Ok(false);
        }
        let purpose = if request.has_lease {
            Purpose::BeginMapping
        } else {
            Purpose::Internal
        };
        let ticket = self.issue(route, Action::CatchUp(&uses).with_purpose(purpose))?;
        if ticket.holds().any() {
            return Ok(false);
        }
        ticket
            .wait()
            .map_err(|failure| self.explain(failure.into()))?;
        Ok(true)
    }

    #[inline]
    fn end_claim<'a>(
        &self,
        route: Route<'_>,
        written: impl Iterator<Item = Use<'a>> + Clone,
        claimed: &Claimed,
        mut turn: Turn<'_>,
        mut outcome: Result<()>,
    ) -> Result<()> {
        let may_be_in_flight = !claimed.want_events && written.clone().next().is_some();
        let mut state = self.state();
        if may_be_in_flight && state.schedule.is_tracking() {
            // Tracking began meanwhile, and its baseline may be ahead of this command in the queue.
            drop(state);
            outcome = outcome.and(route.queue.raw.finish().map_err(Into::into));
            state = self.state();
        } else if may_be_in_flight {
            state.schedule.stamp(written);
        } else if outcome.is_ok() {
            state.schedule.settle(claimed.follows);
        }
        turn.end(&mut state);
        outcome.map_err(|error| state.recent.explain(error))
    }
}
