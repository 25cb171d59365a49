//! The one path that every command takes: conflicts, ordering, events and profiling.

mod blocking;
mod claims;
mod deferred;
mod history;
mod recent;
mod schedule;
mod steps;
mod submit;
mod ticket;

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use crate::profile::Label;
use crate::queue::QueueCore;
use crate::sync::lock;
use crate::{Error, Event, Result};
use schedule::Schedule;

pub(crate) use deferred::Kept;
pub(crate) use history::{History, WHOLE, common, overlap};
pub(crate) use steps::{Events, Steps};
pub(crate) use ticket::{Gate, Ticket};

/// Bytes that a command reads, or may write.
#[derive(Clone, Debug)]
pub(crate) struct Use<'a> {
    pub(crate) history: &'a History,
    pub(crate) bytes: Range<usize>,
    pub(crate) write: bool,
    /// The kernel parameter that they are given for.
    pub(crate) parameter: Option<&'static str>,
}

/// Whether a command begins or ends a mapping, and that mapping's id.
#[derive(Clone, Copy, Debug)]
pub(crate) enum MapEdge {
    Begins(u64),
    Ends(u64),
}

/// All that ordering needs to know of a command.
pub(crate) struct Command<'a, U> {
    pub(crate) uses: U,
    pub(crate) after: &'a [&'a Event],
    pub(crate) label: Option<Label<'a>>,
    pub(crate) map: Option<MapEdge>,
}

/// The uses of a command, which are gone through several times.
pub(crate) trait Uses<'a>: IntoIterator<Item = Use<'a>> + Clone {}

impl<'a, U: IntoIterator<Item = Use<'a>> + Clone> Uses<'a> for U {}

impl<'a, U: Uses<'a>> Command<'a, U> {
    pub(crate) fn new(uses: U) -> Self {
        Self {
            uses,
            after: &[],
            label: None,
            map: None,
        }
    }

    pub(crate) fn labelled(uses: U, label: Label<'a>) -> Self {
        Self {
            label: Some(label),
            ..Self::new(uses)
        }
    }
}

/// A context's schedule, behind the lock that gives its commands their order.
#[derive(Debug)]
pub(crate) struct Order {
    schedule: Mutex<Schedule>,
    claim_ended: Condvar,
    /// Drivers move a buffer between devices whole, so there even disjoint slices must take turns.
    several_devices: bool,
}

impl Order {
    pub(crate) fn new(several_devices: bool) -> Self {
        Self {
            schedule: Mutex::default(),
            claim_ended: Condvar::new(),
            several_devices,
        }
    }

    fn wait_for_claim<'a>(
        &self,
        mut schedule: MutexGuard<'a, Schedule>,
    ) -> MutexGuard<'a, Schedule> {
        schedule.waiters += 1;
        schedule = self
            .claim_ended
            .wait(schedule)
            .unwrap_or_else(PoisonError::into_inner);
        schedule.waiters -= 1;
        schedule
    }

    fn end_claim(&self, schedule: &mut Schedule, id: u64) {
        schedule.claims.remove(id);
        if schedule.waiters > 0 {
            self.claim_ended.notify_all();
        }
    }

    /// Makes sure that every ticket that a caller holds has a driver event.
    pub(crate) fn seal(&self) -> Result<()> {
        lock(&self.schedule).seal()
    }

    /// Tells of a queue that the program has just got.
    pub(crate) fn add_queue(&self) -> Result<()> {
        lock(&self.schedule).add_queue()
    }

    /// Tells of an event of other code, which may hold commands back as a user event does.
    pub(crate) fn add_foreign_event(&self) -> Result<()> {
        lock(&self.schedule).start_tracking()
    }

    /// Waits for the commands of `queue`.
    pub(crate) fn finish(&self, queue: &QueueCore) -> Result<()> {
        let era = lock(&self.schedule).end_era(queue);
        queue.raw.finish()?;
        lock(&self.schedule).settle(era);
        Ok(())
    }

    /// Adds the latest launches to an error that one of them may have caused.
    pub(crate) fn explain(&self, error: Error) -> Error {
        lock(&self.schedule).recent.explain(error)
    }

    /// Whether a block can get a new owner on `queue` without that owner waiting for another queue's work.
    pub(crate) fn is_free_for(&self, history: &History, queue: &QueueCore) -> bool {
        let schedule = lock(&self.schedule);
        if !schedule.tracking {
            return schedule
                .active
                .iter()
                .all(|active| active.queue.id == queue.id);
        }
        let mut free = true;
        history.conflicts(&WHOLE, true, &schedule.baseline, |ticket| {
            free = free && (ticket.precedes(queue) || ticket.has_ended());
        });
        free
    }

    pub(crate) fn is_mapped(&self, used: &Use<'_>) -> bool {
        lock(&self.schedule).claims.is_mapped(used)
    }

    /// Registers a user event. Blocking commands count on there being none, so those under way end first.
    pub(crate) fn add_gate(&self, ticket: Arc<Ticket>) {
        let mut schedule = lock(&self.schedule);
        schedule.gates.push(ticket);
        while schedule.claims.any_blocking() {
            schedule = self.wait_for_claim(schedule);
        }
    }

    pub(crate) fn remove_gate(&self, ticket: &Arc<Ticket>) {
        lock(&self.schedule)
            .gates
            .retain(|gate| !Arc::ptr_eq(gate, ticket));
    }

    pub(crate) fn has_open_gates(&self) -> bool {
        !lock(&self.schedule).gates.is_empty()
    }

    /// Abandons the user events that are left, and waits for every command.
    pub(crate) fn drain(&self) {
        let mut schedule = lock(&self.schedule);
        let gates = std::mem::take(&mut schedule.gates);
        let queues: Vec<Arc<QueueCore>> = schedule
            .active
            .iter()
            .map(|active| active.queue.clone())
            .collect();
        drop(schedule);
        for ticket in gates {
            ticket
                .gates
                .iter()
                .for_each(|gate| gate.abandoned.store(true, Ordering::Release));
            let _ = ticket.event.get().map(crate::driver::Event::complete);
        }
        for queue in queues {
            // Nobody is left to hear of a failure, and a launch left in flight can crash the exit.
            let _ = queue.raw.finish().or_else(|_| queue.raw.finish());
        }
    }
}
