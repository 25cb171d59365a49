//! Issuing a command that runs in the background.

use std::sync::atomic::Ordering::Acquire;
use std::sync::{Arc, MutexGuard};

use super::claims::Holder;
use super::schedule::Schedule;
use super::{Command, Gate, MapEdge, Steps, Ticket, Use, Uses, WHOLE};
use crate::driver::WaitList;
use crate::profile::Label;
use crate::sync::{lock, unique_id};
use crate::{Event, Queue, Result};

/// How much of a block a use counts for.
#[derive(Clone, Copy)]
pub(crate) enum Reach {
    Exact,
    /// All of it, as if written.
    Exclusive,
}

impl Queue {
    /// Enqueues `steps` after whatever the command conflicts with or waits for.
    #[inline]
    pub(crate) fn submit<'a>(
        &self,
        command: Command<'a, impl Uses<'a>>,
        steps: impl FnOnce(&mut Steps<'_>) -> Result<()>,
    ) -> Result<Event> {
        let mut schedule = lock(&self.ctx.0.order.schedule);
        let is_plain = command.after.is_empty() && self.after.is_empty() && command.map.is_none();
        if !is_plain || !schedule.is_quiet(&self.core) {
            return self.submit_in_full(schedule, command, steps);
        }
        // All that is left of the full path when there is nothing to wait for, and no event to make.
        command
            .uses
            .into_iter()
            .for_each(|used| used.history.stamp(used.write, schedule.era()));
        steps(&mut Steps::new(&self.core, None, false))
            .map_err(|error| schedule.recent.explain(error))?;
        schedule.recent.push(command.label);
        Ok(Event::new(&self.ctx, schedule.tickets.latest().clone()))
    }

    #[inline(never)]
    fn submit_in_full<'a>(
        &self,
        schedule: MutexGuard<'_, Schedule>,
        command: Command<'a, impl Uses<'a>>,
        steps: impl FnOnce(&mut Steps<'_>) -> Result<()>,
    ) -> Result<Event> {
        let mut guard = self.admit(schedule, &command, Reach::Exact)?;
        let schedule = &mut *guard;
        let mut want_events = schedule
            .enter(&self.core)
            .map_err(|error| schedule.recent.explain(error))?;
        let gates = self.find_waits(schedule, &command, Reach::Exact)?;
        let may_defer = schedule.may_defer();
        want_events |= may_defer || !schedule.waits.is_empty();

        let waits = wait_list(&schedule.waits);
        let mut running = Steps::new(&self.core, waits.as_ref(), want_events);
        running.kept = may_defer.then(Vec::new);
        let outcome = steps(&mut running);
        let kept = running.kept.take();
        let (events, outcome) = running.end(outcome);
        drop(waits);
        schedule.waits.clear();

        // A command that failed halfway has steps in flight, which later commands must still follow.
        if events.last.is_none()
            && let Err(error) = outcome
        {
            return Err(schedule.recent.explain(error));
        }
        let ticket = schedule.tickets.issue(&self.core, events, gates);
        if let Some(kept) = kept {
            schedule.deferred.add(ticket.clone(), kept);
        }
        if schedule.tracking {
            schedule.set_tail(&self.core, &ticket);
            for used in command.uses.clone() {
                let used = self.widen(used, Reach::Exact);
                used.history
                    .record(used.bytes, used.write, &ticket, &self.core);
            }
        }
        outcome.map_err(|error| schedule.recent.explain(error))?;
        if let Some(MapEdge::Begins(id)) = command.map {
            command.uses.into_iter().for_each(|used| {
                schedule
                    .claims
                    .add(id, Holder::Map, &self.widen(used, Reach::Exact))
            });
        }
        schedule.recent.push(command.label);
        drop(guard);
        self.profile(command.label, &ticket);
        Ok(Event::new(&self.ctx, ticket))
    }

    /// Checks a command, and waits for blocking ones that conflict with it.
    #[inline]
    pub(super) fn admit<'a, 'g>(
        &self,
        mut schedule: MutexGuard<'g, Schedule>,
        command: &Command<'a, impl Uses<'a>>,
        reach: Reach,
    ) -> Result<MutexGuard<'g, Schedule>> {
        for event in self.explicit_waits(command.after) {
            self.ctx.owns(&event.ctx, "an event to wait for")?;
            event.ticket.check_gates()?;
        }
        let order = &self.ctx.0.order;
        if !schedule.claims.is_empty() {
            let uses = || {
                command
                    .uses
                    .clone()
                    .into_iter()
                    .map(|used| self.widen(used, reach))
            };
            let turn = unique_id();
            if uses().any(|used| schedule.claims.is_busy(&used, turn)) {
                uses().for_each(|used| schedule.claims.add(turn, Holder::Waiting, &used));
                while uses().any(|used| schedule.claims.is_busy(&used, turn)) {
                    schedule = order.wait_for_claim(schedule);
                }
                order.end_claim(&mut schedule, turn);
            }
            if let Some(MapEdge::Ends(id)) = command.map {
                schedule.claims.remove(id);
            }
            command
                .uses
                .clone()
                .into_iter()
                .try_for_each(|used| schedule.claims.check_unmapped(&used))?;
        }
        Ok(schedule)
    }

    /// Puts what the command must wait for in `schedule.waits`, and returns the user events behind its wait list.
    #[inline]
    pub(super) fn find_waits<'a>(
        &self,
        schedule: &mut Schedule,
        command: &Command<'a, impl Uses<'a>>,
        reach: Reach,
    ) -> Result<Vec<Arc<Gate>>> {
        let era = schedule.era();
        let Schedule {
            waits,
            baseline,
            tracking,
            ..
        } = schedule;
        waits.clear();
        let mut wait = |ticket: &Arc<Ticket>| {
            if !ticket.precedes(&self.core) && !ticket.has_ended() {
                waits.push(ticket.clone());
            }
        };
        for used in command.uses.clone() {
            let used = self.widen(used, reach);
            if *tracking {
                used.history
                    .conflicts(&used.bytes, used.write, baseline, &mut wait);
            } else {
                used.history.stamp(used.write, era);
            }
        }
        let mut gates: Vec<Arc<Gate>> = Vec::new();
        for event in self.explicit_waits(command.after) {
            wait(&event.ticket);
            gates.extend(
                event
                    .ticket
                    .gates
                    .iter()
                    .filter(|gate| !gate.completed.load(Acquire))
                    .cloned(),
            );
        }
        if waits.is_empty() && gates.is_empty() {
            return Ok(gates);
        }
        gates.sort_unstable_by_key(Arc::as_ptr);
        gates.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let queue_of = |ticket: &Ticket| ticket.queue.as_ref().map(|queue| queue.id);
        waits.sort_unstable_by_key(|ticket| (queue_of(ticket), Arc::as_ptr(ticket)));
        waits.dedup_by(|a, b| Arc::ptr_eq(a, b));
        for of_one_queue in waits.chunk_by(|a, b| queue_of(a) == queue_of(b)) {
            if queue_of(&of_one_queue[0]) != Some(self.core.id) {
                of_one_queue[0].flush()?;
            }
        }
        Ok(gates)
    }

    #[inline]
    fn explicit_waits<'a>(&'a self, after: &'a [&'a Event]) -> impl Iterator<Item = &'a Event> {
        self.after.iter().chain(after.iter().copied())
    }

    #[inline]
    pub(super) fn widen<'a>(&self, used: Use<'a>, reach: Reach) -> Use<'a> {
        match reach {
            Reach::Exact if !self.ctx.0.order.several_devices => used,
            Reach::Exact => Use {
                bytes: WHOLE,
                ..used
            },
            Reach::Exclusive => Use {
                bytes: WHOLE,
                write: true,
                ..used
            },
        }
    }

    #[inline]
    pub(super) fn profile(&self, label: Option<Label<'_>>, ticket: &Arc<Ticket>) {
        if let (true, Some(label)) = (self.core.profiling, label) {
            lock(&self.ctx.0.recorder).add(label, &self.core, ticket.clone());
        }
    }
}

#[inline]
pub(super) fn wait_list(tickets: &[Arc<Ticket>]) -> Option<WaitList<'_>> {
    (!tickets.is_empty()).then(|| {
        tickets
            .iter()
            .filter_map(|ticket| ticket.event.get())
            .collect()
    })
}
