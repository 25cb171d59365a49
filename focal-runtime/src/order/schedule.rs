//! Which queues of a context are in use, and what that means for events.
//!
//! While one in-order queue is in use ("solo"), the driver keeps the order, and commands ask for no event. A
//! second queue, an out-of-order one or a user event starts tracking: a marker becomes the baseline for all that
//! went before, and from then on each command has an event and is recorded in its memory's history.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Ticket;
use super::claims::Claims;
use super::deferred::Deferred;
use super::history::Baseline;
use super::recent::Recent;
use super::ticket::Tickets;
use crate::Result;
use crate::driver::{self, Enqueue};
use crate::queue::QueueCore;

/// After this many commands in a row on one queue, see whether the others have gone idle.
const CALM: u32 = 64;

/// A marker costs more than an event, so once the caller keeps an event, this many commands get real ones.
const KEEP: u8 = 8;

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub(super) tracking: bool,
    /// The queues that may have commands in flight. Unless tracking, at most one.
    pub(super) active: Vec<Active>,
    pub(super) baseline: Baseline,
    /// Counts the waits for the one queue in use. Each ends an era.
    syncs: u64,
    /// Whether the program has had a queue.
    has_queue: bool,
    /// Counts the starts of tracking.
    pub(super) epoch: u64,
    streak: (u64, u32),
    keep: u8,
    pub(super) tickets: Tickets,
    /// The user events not yet completed.
    pub(super) gates: Vec<Arc<Ticket>>,
    pub(super) deferred: Deferred,
    pub(super) claims: Claims,
    /// The threads that wait for a claim to end.
    pub(super) waiters: usize,
    /// The wait list being built, kept for its capacity.
    pub(super) waits: Vec<Arc<Ticket>>,
    pub(super) recent: Recent,
}

#[derive(Debug)]
pub(super) struct Active {
    pub(super) queue: Arc<QueueCore>,
    /// Completes after all of the queue's commands, if we have such an event.
    tail: Option<Arc<Ticket>>,
}

fn marker(queue: &Arc<QueueCore>) -> driver::Result<Option<driver::Event>> {
    Enqueue {
        want_event: true,
        ..Enqueue::plain(&queue.raw)
    }
    .marker()
}

fn marker_ticket(queue: &Arc<QueueCore>) -> driver::Result<Option<Arc<Ticket>>> {
    Ok(marker(queue)?.map(|event| Arc::new(Ticket::of(event, Some(queue.clone())))))
}

impl Schedule {
    /// Whether `queue`, and no other, is in use.
    #[inline]
    fn has_only(&self, queue: &QueueCore) -> bool {
        matches!(&*self.active, [only] if only.queue.id == queue.id)
    }

    /// Whether a command on `queue` needs no event and no claim's end, and can take over the latest ticket.
    #[inline]
    pub(super) fn is_quiet(&self, queue: &QueueCore) -> bool {
        let latest = self.tickets.latest();
        // A queue that profiles, or a caller who keeps events, would have given the latest command one.
        !self.tracking
            && self.gates.is_empty()
            && self.deferred.is_empty()
            && self.claims.is_empty()
            && !queue.shared.load(Relaxed)
            && Arc::strong_count(latest) == 1
            && latest.event.get().is_none()
            && latest.gates.is_empty()
            && latest.precedes(queue)
            && self.has_only(queue)
    }

    /// Readies the schedule for a command on `queue`. Returns whether the command needs an event.
    #[inline]
    pub(super) fn enter(&mut self, queue: &Arc<QueueCore>) -> Result<bool> {
        self.deferred.sweep();
        let latest = self.tickets.latest();
        if !self.tracking && (Arc::strong_count(latest) > 1 || latest.used.load(Relaxed)) {
            self.keep = KEEP;
            self.seal()?;
        } else {
            self.keep = self.keep.saturating_sub(1);
        }
        let solo = !self.tracking && self.gates.is_empty() && self.has_only(queue);
        if !solo {
            self.change_queue(queue)?;
        }
        Ok(self.tracking || self.keep > 0 || queue.profiling || queue.shared.load(Relaxed))
    }

    /// Whether a user event, ours or an adopted one, may hold back the command whose `waits` were just found.
    pub(super) fn may_defer(&self) -> bool {
        !self.gates.is_empty()
            || !self.deferred.is_empty()
            || self.waits.iter().any(|wait| wait.queue.is_none())
    }

    /// Gives the latest command an event, if it has none and somebody holds its ticket.
    pub(super) fn seal(&mut self) -> Result<()> {
        let latest = self.tickets.latest();
        if let (None, Some(queue), 2..) =
            (latest.event.get(), &latest.queue, Arc::strong_count(latest))
            && let Some(event) = marker(queue)?
        {
            let _ = latest.event.set(event);
        }
        Ok(())
    }

    pub(super) fn start_tracking(&mut self) -> Result<()> {
        if !self.tracking {
            self.seal()?;
            if let Some(only) = self.active.first_mut() {
                only.tail = marker_ticket(&only.queue)?;
                self.baseline.ticket.clone_from(&only.tail);
            }
            (self.tracking, self.epoch, self.streak) = (true, self.epoch + 1, (0, 0));
        }
        Ok(())
    }

    /// A second queue starts tracking at once. If that waited for its first command, the baseline would make the
    /// command wait for unrelated ones.
    pub(super) fn add_queue(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.has_queue, true) {
            self.start_tracking()
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn era(&self) -> u64 {
        self.syncs + 1
    }

    /// Call it before waiting for all of `queue`'s commands. Returns the era that is settled if the wait succeeds.
    pub(super) fn end_era(&mut self, queue: &QueueCore) -> u64 {
        if self.tracking || !self.has_only(queue) {
            return 0;
        }
        self.syncs += 1;
        self.syncs
    }

    pub(super) fn settle(&mut self, era: u64) {
        self.baseline.settled = self.baseline.settled.max(era);
        self.deferred.sweep();
    }

    fn change_queue(&mut self, queue: &Arc<QueueCore>) -> Result<()> {
        let plain = !queue.out_of_order && self.gates.is_empty();
        let first_queue = plain && self.active.is_empty();
        if !first_queue {
            self.start_tracking()?;
        }
        self.streak = (
            queue.id,
            if self.streak.0 == queue.id {
                self.streak.1.wrapping_add(1)
            } else {
                1
            },
        );
        if !self.active.iter().any(|active| active.queue.id == queue.id) {
            // So that a program that keeps making queues can't grow the list without end.
            if self.active.len() >= 16 {
                self.retire_idle(queue)?;
            }
            self.active.push(Active {
                queue: queue.clone(),
                tail: None,
            });
        } else if plain && self.streak.1.is_multiple_of(CALM) {
            self.retire_idle(queue)?;
            self.tracking =
                self.active.len() > 1 || self.claims.any_blocking() || !self.deferred.is_empty();
        }
        Ok(())
    }

    /// Forgets the queues, other than `current`, whose commands have all ended.
    fn retire_idle(&mut self, current: &QueueCore) -> Result<()> {
        for active in self
            .active
            .iter_mut()
            .filter(|active| active.queue.id != current.id)
        {
            if active.tail.is_none() {
                active.tail = marker_ticket(&active.queue)?;
            }
            active.queue.raw.flush()?;
        }
        let is_idle = |active: &Active| active.tail.as_ref().is_some_and(|tail| tail.has_ended());
        self.active
            .retain(|active| active.queue.id == current.id || !is_idle(active));
        Ok(())
    }

    /// Notes the latest tracked command of `queue`.
    pub(super) fn set_tail(&mut self, queue: &QueueCore, ticket: &Arc<Ticket>) {
        if let Some(active) = self
            .active
            .iter_mut()
            .find(|active| active.queue.id == queue.id)
        {
            active.tail = (!queue.out_of_order).then(|| ticket.clone());
        }
    }
}
