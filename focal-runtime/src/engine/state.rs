//! What the context's lock guards, and the markers that the schedule asks for.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::deferred::Deferred;
use super::recent::Recent;
use super::watch::Watch;
use crate::base::error::Result;
use crate::driver::{self, Enqueue};
use crate::order::{Gates, Holds, Schedule};
use crate::timeline::{DeviceQueue, Events, Ticket, Tickets};

/// A marker costs more than an event. So once the user keeps an event, this many commands get one.
const EAGER_EVENTS: u8 = 8;

#[derive(Debug)]
pub(super) struct State {
    pub(super) schedule: Schedule<Arc<DeviceQueue>, Arc<Ticket>>,
    pub(super) tickets: Tickets,
    /// Whether other code has one of the queues. It may then enqueue commands between ours, and may
    /// hold ours back without our knowledge.
    pub(super) is_exposed: bool,
    pub(super) recent: Recent,
    pub(super) watch: Watch,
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

/// Whether a user event, ours or other code's, may hold `ticket` back.
pub(super) fn is_behind_user_event(gates: &mut Gates<Arc<Ticket>>, ticket: &Arc<Ticket>) -> bool {
    gates.may_hold(ticket, |gate| gate.origin.is_user_event())
}

fn enqueue_marker(queue: &DeviceQueue) -> driver::Result<Option<driver::Event>> {
    Enqueue {
        want_event: true,
        ..Enqueue::plain(&queue.raw)
    }
    .marker()
}

impl State {
    pub(super) fn new(whole_blocks: bool) -> Self {
        Self {
            schedule: Schedule::new(whole_blocks),
            tickets: Tickets::default(),
            is_exposed: false,
            recent: Recent::default(),
            watch: Watch::default(),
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
    pub(super) fn reusable_ticket(&self, queue: &Arc<DeviceQueue>) -> Option<&Arc<Ticket>> {
        let latest = self.tickets.latest()?;
        let is_blank = latest.event.get().is_none() && latest.user_events.is_empty();
        let is_free = Arc::strong_count(latest) == 1;
        let is_on_queue = latest.queue().is_some_and(|own| Arc::ptr_eq(own, queue));
        let is_quiet =
            !self.is_exposed && self.watch.is_idle() && self.schedule.is_quiet(queue.lane);
        (is_blank && is_free && is_on_queue && is_quiet).then_some(latest)
    }

    /// Whether a blocking command on `queue` needs nothing but its claim.
    #[inline]
    pub(super) fn is_quiet_for_blocking(&self, queue: &DeviceQueue) -> bool {
        let needs_event = self.is_exposed || queue.profiling;
        !needs_event && self.schedule.is_quiet(queue.lane) && self.unsealed().is_none()
    }

    /// The latest ticket, if the user holds it and it has no event.
    #[inline]
    fn unsealed(&self) -> Option<&Arc<Ticket>> {
        let latest = self.tickets.latest()?;
        (latest.event.get().is_none() && Arc::strong_count(latest) > 1).then_some(latest)
    }

    /// Whether the next command on `queue` needs an event for any reason but its own wait list.
    pub(super) fn wants_event(&self, queue: &DeviceQueue) -> bool {
        self.schedule.is_tracking() || self.eager_events > 0 || self.is_exposed || queue.profiling
    }

    /// Gives the latest command a marker as its event, if it has none and the user holds its
    /// ticket.
    pub(super) fn seal(&mut self) -> Result<()> {
        if let Some(latest) = self.unsealed()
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
    pub(super) fn enter(&mut self, queue: &Arc<DeviceQueue>) -> Result<Option<Arc<Ticket>>> {
        self.deferred.sweep();
        self.follow_use_of_events()?;
        if self.schedule.must_track(queue.lane) {
            self.start_tracking()?;
        }
        let mut overdue: Option<Arc<Ticket>> = None;
        if self.schedule.enter(queue.lane, || queue.clone()) {
            overdue = self.retire_idle(queue)?;
        }
        if overdue.is_none() {
            self.close_full_stretch(queue)?;
            overdue = self.schedule.next_overdue(queue.lane, is_behind_user_event);
        }
        Ok(overdue.filter(|ticket| !ticket.is_stalled.load(Relaxed)))
    }

    /// Whether each command on `queue` is a milestone of its backlog. Otherwise only markers are.
    ///
    /// On an out-of-order queue, a marker costs PoCL quadratic time. And where other code may hold
    /// a command back, only the progress from one to the next tells that from a slow device.
    pub(super) fn keeps_every_milestone(&self, queue: &DeviceQueue) -> bool {
        !queue.lane.in_order || self.is_exposed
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

    fn retire_idle(&mut self, current: &DeviceQueue) -> Result<Option<Arc<Ticket>>> {
        for other in self.schedule.others(current.lane) {
            if other.tail.is_none() {
                other.tail = Some(marker(&mut self.tickets, &other.queue, other.holds())?);
            }
            other.queue.raw.flush()?;
        }
        let needs_events = !self.deferred.is_empty();
        let crowded_by = self.schedule.retire_idle(current.lane, needs_events);
        Ok(crowded_by.filter(|ticket| !is_behind_user_event(&mut self.schedule.gates, ticket)))
    }

    fn close_full_stretch(&mut self, queue: &DeviceQueue) -> Result<()> {
        let needs_marker = !self.keeps_every_milestone(queue);
        let active = self.schedule.find(queue.lane);
        let Some(active) = active.filter(|active| active.backlog.is_full()) else {
            return Ok(());
        };
        if needs_marker {
            let milestone = marker(&mut self.tickets, &active.queue, active.holds())?;
            active.backlog.add_milestone(milestone);
        }
        active.backlog.close_stretch();
        Ok(())
    }
}

/// A new marker on `queue`. It becomes the latest ticket, so the previous one must be sealed.
fn marker(tickets: &mut Tickets, queue: &Arc<DeviceQueue>, holds: Holds) -> Result<Arc<Ticket>> {
    let events = Events {
        first: None,
        last: enqueue_marker(queue)?,
    };
    Ok(tickets.issue(Ticket::command(queue.clone(), events, holds, Vec::new())))
}
