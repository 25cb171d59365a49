//! Issuing a command that runs in the background.

use std::sync::{Arc, MutexGuard};

use super::admit::Admission;
use super::execute::execute;
use super::faults::Watched;
use super::request::{Manner, Request, Route};
use super::shared::Engine;
use super::state::State;
use super::steps::{Enqueued, Steps};
use super::turn::{Obstacle, Turn};
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::command::{Action, Command, KeptArguments, Label};
use crate::order::Holds;
use crate::timeline::{DeviceQueue, Ticket};

/// Memory that the driver keeps until a command has run weighs as much as one command for each
/// so many bytes.
const BYTES_PER_WEIGHT: usize = 8 << 10;

pub(super) enum Attempt {
    Issued(Arc<Ticket>),
    Delayed(Obstacle),
}

impl Engine {
    /// Enqueues a command after all that it conflicts with or waits for.
    pub(crate) fn issue(&self, route: Route<'_>, mut command: Command<'_>) -> Result<Arc<Ticket>> {
        command.check_context(&self.context)?;
        let mut state = self.state();
        if let Some(ticket) = self.quiet_ticket(&state, route) {
            let mut steps = Steps::new(&self.context, route.queue, &[], false);
            let outcome = execute(&mut steps, &mut command.action, &self.staging);
            let enqueued = steps.end(outcome);
            state.schedule.stamp(command.action.uses());
            self.weigh_retained(&mut state, &enqueued);
            enqueued
                .outcome
                .map_err(|error| state.recent.explain(error))?;
            return Ok(ticket);
        }
        drop(state);

        let mut turn = Turn::new(self);
        loop {
            match self.try_issue(self.state(), route, &mut command, &mut turn)? {
                Attempt::Issued(ticket) => return Ok(ticket),
                Attempt::Delayed(obstacle) => turn.wait_for(obstacle),
            }
        }
    }

    /// The ticket for a command that waits for nothing and needs no event, if this is one. Such a
    /// command needs no admission, and is only stamped on its memory.
    #[inline]
    pub(super) fn quiet_ticket(&self, state: &State, route: Route<'_>) -> Option<Arc<Ticket>> {
        state
            .reusable_ticket(route.queue)
            .filter(|_| self.is_plain(route))
            .cloned()
    }

    /// Whether nothing about `route` calls for admission.
    #[inline]
    pub(super) fn is_plain(&self, route: Route<'_>) -> bool {
        route.has_no_wait_list() && !self.is_abandoned()
    }

    /// Adds to the backlog the memory that the driver keeps until commands have run: a command's
    /// temporary buffers, and the buffers that were released since the last command.
    #[inline]
    fn weigh_retained(&self, state: &mut State, enqueued: &Enqueued) {
        let bytes = enqueued
            .scratch_bytes
            .saturating_add(self.pool.take_released());
        if bytes > 0 {
            state.schedule.add_weight((bytes / BYTES_PER_WEIGHT) as u64);
        }
    }

    /// As `issue`, but this never waits for another thread or for the device.
    #[inline(never)]
    pub(super) fn try_issue(
        &self,
        mut state: MutexGuard<'_, State>,
        route: Route<'_>,
        command: &mut Command<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<Attempt> {
        let request = Request::of(command, Manner::Background);
        let holds = match self.admit(&mut state, route, &request, turn)? {
            Admission::Granted(holds) => holds,
            Admission::Delayed(obstacle) => return Ok(Attempt::Delayed(obstacle)),
        };
        let enqueued = self.enqueue(&mut state, route, &mut command.action, holds);
        state.waits.clear();
        let ticket = enqueued.map_err(|error| state.recent.explain(error))?;
        if let Action::Launch(launch) = &command.action {
            state.recent.push(launch.kernel);
        }
        drop(state);
        if route.queue.profiling {
            self.add_to_profile(command.label(), route.queue, &ticket);
        }
        Ok(Attempt::Issued(ticket))
    }

    /// Enqueues an admitted action, and records it.
    fn enqueue(
        &self,
        state: &mut State,
        route: Route<'_>,
        action: &mut Action<'_>,
        holds: Holds,
    ) -> Result<Arc<Ticket>> {
        let queue = route.queue;
        let may_be_deferred = holds.any() || !state.deferred.is_empty();
        let kept: Option<KeptArguments> = match action {
            Action::Launch(launch) if may_be_deferred => Some(launch.keep()?),
            _ => None,
        };
        let user_events = route.user_events();

        let want_events = state.wants_event(queue) || !state.waits.is_empty();
        let mut steps = Steps::new(&self.context, queue, &state.waits, want_events);
        let mut watched = Watched::default();
        let outcome = execute(&mut steps, action, &self.staging).and_then(|()| {
            watched.start(&mut state.watch, route, action, &mut steps, &self.staging)
        });
        let enqueued = steps.end(outcome);

        // A command that failed halfway has steps in flight, and later commands must follow those.
        let nothing_is_in_flight = want_events && enqueued.events.last.is_none();
        if nothing_is_in_flight && let Err(error) = enqueued.outcome {
            return Err(error);
        }
        self.weigh_retained(state, &enqueued);
        let mut ticket = Ticket::command(queue.clone(), enqueued.events, holds, user_events);
        ticket.horizon = watched.horizon;
        ticket.last_resort = watched.last_resort;
        let ticket = state.tickets.issue(ticket);
        if may_be_deferred {
            state.deferred.add(ticket.clone(), kept);
        }
        state
            .schedule
            .record(queue.lane, action.fence(), action.uses(), &ticket);
        if state.keeps_every_milestone(queue)
            && let Some(active) = state.schedule.find(queue.lane)
        {
            active.backlog.add_milestone(ticket.clone());
        }
        enqueued.outcome?;
        if !ticket.horizon.is_empty() {
            state.watch.spread(queue, action, &ticket.horizon);
        }
        Ok(ticket)
    }

    pub(super) fn add_to_profile(
        &self,
        label: Option<Label<'_>>,
        queue: &DeviceQueue,
        ticket: &Arc<Ticket>,
    ) {
        if let Some(label) = label.filter(|_| queue.profiling) {
            lock(&self.recorder).add(label, queue, ticket.clone());
        }
    }
}
