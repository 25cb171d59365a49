//! What the context's lock guards, and the markers that the schedule asks for.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::deferred::Deferred;
use super::recent::Recent;
use crate::base::error::Result;
use crate::driver::{self, Enqueue};
use crate::order::{Holds, Issued, Schedule};
use crate::timeline::{Events, QueueCore, Ticket, Tickets};

/// A marker costs more than an event. So once the user keeps an event, this many commands get one.
const EAGER_EVENTS: u8 = 8;

#[derive(Debug)]
pub(super) struct State {
    pub(super) schedule: Schedule<Arc<QueueCore>, Arc<Ticket>>,
    pub(super) tickets: Tickets,
    /// Whether other code has one of the queues. It may then enqueue commands between ours, and may
    /// hold ours back without our knowledge.
    pub(super) is_exposed: bool,
    pub(super) recent: Recent,
    /// How many more commands get an event that nothing has asked for yet.
    eager_events: u8,
    pub(super) deferred: Deferred,
    /// The wait list of the command under way. It is kept here for its capacity.
    pub(super) waits: Vec<Arc<Ticket>>,
    /// The number of threads that sleep until the claims change.
    pub(super) sleepers: usize,
    /// Whether the user has got any queue.
    pub(super) has_queue: bool,
    pub(super) has_default_queue: bool,
}

fn enqueue_marker(queue: &QueueCore) -> driver::Result<Option<driver::Event>> {
    Enqueue {
        want_event: true,
        ..Enqueue::plain(&queue.raw)
    }
    .marker()
}

impl State {
    pub(super) fn new(several_devices: bool) -> Self {
        Self {
            schedule: Schedule::new(several_devices),
            tickets: Tickets::default(),
            is_exposed: false,
            recent: Recent::default(),
            eager_events: 0,
            deferred: Deferred::default(),
            waits: Vec::new(),
            sleepers: 0,
            has_queue: false,
            has_default_queue: false,
        }
    }

    /// The latest ticket, if a command on `queue` needs no event and can simply take it over.
    ///
    /// If the queue profiles, or the user keeps events, the latest command has an event.
    #[inline]
    pub(super) fn reusable_ticket(&self, queue: &Arc<QueueCore>) -> Option<&Arc<Ticket>> {
        let latest = self.tickets.latest()?;
        let is_blank = latest.event.get().is_none() && latest.user_events.is_empty();
        let is_free = Arc::strong_count(latest) == 1;
        let is_on_queue = latest.queue().is_some_and(|own| Arc::ptr_eq(own, queue));
        let is_quiet = !self.is_exposed && self.schedule.is_quiet(queue.lane);
        (is_blank && is_free && is_on_queue && is_quiet).then_some(latest)
    }

    /// Whether the next command on `queue` needs an event for any reason but its own wait list.
    pub(super) fn wants_event(&self, queue: &QueueCore) -> bool {
        self.schedule.is_tracking() || self.eager_events > 0 || self.is_exposed || queue.profiling
    }

    /// Gives the latest command a marker as its event, if it has none and the user holds its ticket.
    pub(super) fn seal(&mut self) -> Result<()> {
        let Some(latest) = self.tickets.latest() else {
            return Ok(());
        };
        let needs_event = latest.event.get().is_none() && Arc::strong_count(latest) > 1;
        if needs_event
            && let Some(queue) = latest.queue()
            && let Some(marker) = enqueue_marker(queue)?
        {
            let _ = latest.event.set(marker);
        }
        Ok(())
    }

    pub(super) fn start_tracking(&mut self) -> Result<()> {
        if self.schedule.is_tracking() {
            return Ok(());
        }
        self.seal()?;
        let baseline = match self.schedule.active().first() {
            Some(only) => Some(marker(&mut self.tickets, &only.queue, Holds::NONE)?),
            None => None,
        };
        self.schedule.start_tracking(baseline);
        Ok(())
    }

    /// Readies the schedule for a command on `queue`. If too much is in flight, this returns an
    /// earlier command to wait for first.
    pub(super) fn enter(&mut self, queue: &Arc<QueueCore>) -> Result<Option<Arc<Ticket>>> {
        self.deferred.sweep();
        self.follow_use_of_events()?;
        if self.schedule.must_track(queue.lane) {
            self.start_tracking()?;
        }
        let mut backlog: Option<Arc<Ticket>> = None;
        if self.schedule.enter(queue.lane, || queue.clone()) {
            backlog = self.retire_idle(queue)?;
        }
        if backlog.is_none() {
            backlog = self.checkpoint(queue)?;
        }
        Ok(backlog.filter(|ticket| !ticket.has_ended() && !self.schedule.gates.may_hold(ticket)))
    }

    fn follow_use_of_events(&mut self) -> Result<()> {
        let is_wanted =
            |latest: &Arc<Ticket>| Arc::strong_count(latest) > 1 || latest.is_used.load(Relaxed);
        if !self.schedule.is_tracking() && self.tickets.latest().is_some_and(is_wanted) {
            self.eager_events = EAGER_EVENTS;
            return self.seal();
        }
        self.eager_events = self.eager_events.saturating_sub(1);
        Ok(())
    }

    fn retire_idle(&mut self, current: &QueueCore) -> Result<Option<Arc<Ticket>>> {
        for other in self.schedule.others(current.lane) {
            if other.tail.is_none() {
                other.tail = Some(marker(&mut self.tickets, &other.queue, other.holds())?);
            }
            other.queue.raw.flush()?;
        }
        let needs_events = !self.deferred.is_empty();
        Ok(self.schedule.retire_idle(current.lane, needs_events))
    }

    /// Sets a checkpoint if one is due, and returns the previous one.
    fn checkpoint(&mut self, queue: &QueueCore) -> Result<Option<Arc<Ticket>>> {
        let Some(active) = self
            .schedule
            .find(queue.lane)
            .filter(|active| active.needs_checkpoint())
        else {
            return Ok(None);
        };
        let checkpoint = marker(&mut self.tickets, &active.queue, active.holds())?;
        Ok(active.set_checkpoint(checkpoint))
    }
}

/// A new marker on `queue`. It becomes the latest ticket, so the previous one must be sealed.
fn marker(tickets: &mut Tickets, queue: &Arc<QueueCore>, holds: Holds) -> Result<Arc<Ticket>> {
    let events = Events {
        first: None,
        last: enqueue_marker(queue)?,
    };
    Ok(tickets.issue(Ticket::command(queue.clone(), events, holds, Vec::new())))
}
