//! Running a command that the caller waits for.
//!
//! It runs outside the schedule's lock, under a claim on its memory. That is safe only while no user event is
//! open: the thread that would complete one might itself be waiting for the claim.

use std::sync::Arc;

use super::claims::Holder;
use super::submit::{Reach, wait_list};
use super::ticket::check_gates;
use super::{Command, Steps, Ticket, Uses};
use crate::sync::{lock, unique_id};
use crate::{Event, Queue, Result};

impl Queue {
    /// Runs `steps`, which block until the host's part is done. Returns false, having done nothing, if a user
    /// event is open.
    pub(crate) fn block_on<'a>(
        &self,
        command: &Command<'a, impl Uses<'a>>,
        steps: impl FnOnce(&mut Steps<'_>) -> Result<()>,
    ) -> Result<bool> {
        Ok(self.run_claimed(command, Reach::Exact, steps)?.is_some())
    }

    /// As `block_on`, with the whole of each block that the command uses to itself. Returns its event, if it ran.
    pub(crate) fn block_alone<'a>(
        &self,
        command: &Command<'a, impl Uses<'a>>,
        steps: impl FnOnce(&mut Steps<'_>) -> Result<()>,
    ) -> Result<Option<Event>> {
        Ok(self
            .run_claimed(command, Reach::Exclusive, steps)?
            .flatten()
            .map(|ticket| Event::new(&self.ctx, ticket)))
    }

    fn run_claimed<'a>(
        &self,
        command: &Command<'a, impl Uses<'a>>,
        reach: Reach,
        steps: impl FnOnce(&mut Steps<'_>) -> Result<()>,
    ) -> Result<Option<Option<Arc<Ticket>>>> {
        let order = &self.ctx.0.order;
        let mut schedule = self.admit(lock(&order.schedule), command, reach)?;
        if !schedule.gates.is_empty() {
            return Ok(None);
        }
        schedule.enter(&self.core)?;
        let gates = self.find_waits(&mut schedule, command, reach)?;
        let waits = std::mem::take(&mut schedule.waits);
        let (claim, epoch) = (unique_id(), schedule.epoch);
        let want_events =
            schedule.tracking || self.core.profiling || matches!(reach, Reach::Exclusive);
        for used in command.uses.clone() {
            schedule
                .claims
                .add(claim, Holder::Blocking, &self.widen(used, reach));
        }
        // A read has waited for all that is ahead of it in the queue. A write need not have.
        let only_reads = command.uses.clone().into_iter().all(|used| !used.write);
        let era = if only_reads {
            schedule.end_era(&self.core)
        } else {
            0
        };
        drop(schedule);

        let list = wait_list(&waits);
        let mut running = Steps::new(&self.core, list.as_ref(), want_events);
        let outcome = steps(&mut running);
        let (events, mut outcome) = running.end(outcome);
        // A blocking write may return before the device has the data. With an event, wait for that, so that
        // there is nothing to record. Without one, the stamp is the record.
        if let Some(last) = &events.last {
            outcome = outcome.and(last.wait().map_err(Into::into));
        }

        let mut schedule = lock(&order.schedule);
        if !want_events && schedule.epoch != epoch {
            // Tracking began meanwhile, and its baseline may have got into the queue ahead of us.
            drop(schedule);
            outcome = outcome.and(self.core.raw.finish().map_err(Into::into));
            schedule = lock(&order.schedule);
        }
        order.end_claim(&mut schedule, claim);
        outcome.map_err(|error| schedule.recent.explain(error))?;
        schedule.settle(era);
        drop(schedule);
        check_gates(&gates)?;

        let ticket = events.last.map(|last| {
            Arc::new(Ticket {
                first: events.first,
                ..Ticket::of(last, Some(self.core.clone()))
            })
        });
        if let Some(ticket) = &ticket {
            self.profile(command.label, ticket);
        }
        Ok(Some(ticket))
    }
}
