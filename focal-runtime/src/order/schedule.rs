//! The state of a context's ordering, and its two modes.
//!
//! In **one-queue mode**, one in-order queue is in use. The driver keeps the order, so commands
//! need no events. They are *untracked*: each only stamps its number on the blocks that it uses.
//!
//! In **tracking mode**, each command has an event, and is recorded in its blocks' histories. A
//! marker called the *baseline* ends after all the untracked commands, and stands in for them.
//!
//! For each command, the caller takes these steps under one lock:
//!
//! 1. If [`must_track`](Schedule::must_track), it calls
//!    [`start_tracking`](Schedule::start_tracking).
//! 2. If [`enter`](Schedule::enter) asks for it, it calls [`retire_idle`](Schedule::retire_idle).
//! 3. It gets the wait list from [`find_waits`](Schedule::find_waits), and enqueues the command.
//! 4. It calls [`record`](Schedule::record).

use super::active::Active;
use super::claims::Claims;
use super::gates::Gates;
use super::history::{History, Lease, LeaseConflict, Use};
use super::holds::Holds;
use super::terms::{Fence, Issued, Lane, WHOLE};

/// After this many commands in a row on one queue, we look whether the others have gone idle.
pub(super) const STREAK: u64 = 64;

/// With more busy queues than this, a command on yet another queue waits for one of them.
pub(super) const MAX_BUSY_QUEUES: usize = 128;

#[derive(Debug)]
pub(crate) struct Schedule<Q, T> {
    tracking: bool,
    /// The number of the latest command. The first is 1.
    latest: u64,
    /// In one-queue mode there is at most one.
    active: Vec<Active<Q, T>>,
    /// How many leases the context's blocks have.
    leases: usize,
    pub(crate) claims: Claims,
    pub(crate) gates: Gates<T>,
    /// The untracked commands up to this number are known to have ended.
    settled: u64,
    baseline: Option<Baseline<T>>,
    /// The queue of the latest command, and how many commands in a row it has had.
    streak: Streak,
    /// The number of active queues at which a further one makes us look for idle ones.
    review_at: usize,
    /// Whether a command counts as using all of each block. Drivers move a buffer between devices
    /// whole, so with several devices even disjoint slices must take turns.
    whole_blocks: bool,
}

#[derive(Debug)]
struct Baseline<T> {
    marker: T,
    /// The number of the last command before the marker.
    covers: u64,
}

#[derive(Debug, Default)]
struct Streak {
    lane: u64,
    length: u64,
}

impl<Q, T: Issued> Schedule<Q, T> {
    pub(crate) fn new(whole_blocks: bool) -> Self {
        Self {
            tracking: false,
            latest: 0,
            active: Vec::new(),
            leases: 0,
            claims: Claims::default(),
            gates: Gates::new(),
            settled: 0,
            baseline: None,
            streak: Streak::default(),
            review_at: Self::next_review(0),
            whole_blocks,
        }
    }

    pub(crate) fn is_tracking(&self) -> bool {
        self.tracking
    }

    pub(crate) fn active(&self) -> &[Active<Q, T>] {
        &self.active
    }

    /// The queues that may have commands in flight, other than `lane`.
    pub(crate) fn others(&mut self, lane: Lane) -> impl Iterator<Item = &mut Active<Q, T>> {
        self.active
            .iter_mut()
            .filter(move |active| active.lane != lane)
    }

    pub(crate) fn find(&mut self, lane: Lane) -> Option<&mut Active<Q, T>> {
        Active::find(&mut self.active, lane)
    }

    /// Whether the steps for a command on `lane` come down to [`stamp`](Self::stamp).
    #[inline]
    pub(crate) fn is_quiet(&self, lane: Lane) -> bool {
        if self.tracking || self.leases > 0 || !self.claims.is_empty() {
            return false;
        }
        self.active
            .first()
            .is_some_and(|only| only.lane.id == lane.id && only.backlog.is_calm())
    }

    /// Whether a command on `lane` ends one-queue mode.
    pub(crate) fn must_track(&self, lane: Lane) -> bool {
        let is_second = self.active.first().is_some_and(|only| only.lane != lane);
        !self.tracking && (is_second || !lane.in_order)
    }

    /// Leaves one-queue mode. If a queue is active, `marker` must be a new marker on it.
    pub(crate) fn start_tracking(&mut self, marker: Option<T>) {
        if let Some(only) = self.active.first_mut() {
            only.tail.clone_from(&marker);
        }
        self.baseline = marker.map(|marker| Baseline {
            marker,
            covers: self.latest,
        });
        self.streak = Streak::default();
        self.tracking = true;
    }

    /// Adds an open gate. Tracking must have started, and it lasts until the gate ends.
    pub(crate) fn add_gate(&mut self, gate: T) {
        debug_assert!(self.tracking);
        self.gates.add(gate);
    }

    /// Makes `lane` active. Returns whether it is time to call [`retire_idle`](Self::retire_idle).
    pub(crate) fn enter(&mut self, lane: Lane, queue: impl FnOnce() -> Q) -> bool {
        if self.find(lane).is_none() {
            self.active.push(Active::new(lane, queue()));
        }
        if !self.tracking {
            return false;
        }
        if self.streak.lane != lane.id {
            self.streak = Streak {
                lane: lane.id,
                length: 0,
            };
        }
        self.streak.length += 1;
        self.ends_a_streak(lane) || self.active.len() >= self.review_at
    }

    fn ends_a_streak(&self, lane: Lane) -> bool {
        lane.in_order && self.streak.length.is_multiple_of(STREAK)
    }

    /// Forgets the other queues whose tails have ended. The caller first gives each of the
    /// [`others`](Self::others) a tail, and flushes it.
    ///
    /// If only `lane` is left, this returns to one-queue mode, unless the caller `needs_events`. If
    /// too many are left, it returns a command to wait for.
    pub(crate) fn retire_idle(&mut self, lane: Lane, needs_events: bool) -> Option<T> {
        self.active
            .retain(|active| active.lane == lane || !active.is_idle());
        self.review_at = Self::next_review(self.active.len());

        let is_alone = self.active.len() == 1 && self.ends_a_streak(lane);
        if is_alone && !needs_events && self.claims.is_empty() && !self.gates.any_open() {
            self.stop_tracking();
        }
        if self.active.len() <= MAX_BUSY_QUEUES {
            return None;
        }
        self.others(lane).last()?.tail.clone()
    }

    fn next_review(active: usize) -> usize {
        active + active.clamp(16, MAX_BUSY_QUEUES)
    }

    fn stop_tracking(&mut self) {
        self.tracking = false;
        // A baseline that has not ended is on the queue that is left, so the next one will cover
        // it.
        if let Some(baseline) = self
            .baseline
            .take()
            .filter(|baseline| baseline.marker.has_ended())
        {
            self.settle(baseline.covers);
        }
        for only in &mut self.active {
            only.tail = None;
            only.holds = Holds::NONE;
        }
    }

    pub(crate) fn orders_whole_blocks(&self) -> bool {
        self.whole_blocks
    }

    /// A use, as far as it counts for ordering.
    fn widen<'a>(&self, used: Use<'a, T>) -> Use<'a, T> {
        if self.whole_blocks {
            Use {
                bytes: WHOLE,
                ..used
            }
        } else {
            used
        }
    }

    /// Fills `waits` with what a command on `lane` must wait for: the commands that its `uses`
    /// conflict with, and those that the user put it `after`. Returns the gates that may hold it.
    pub(crate) fn find_waits<'a>(
        &mut self,
        lane: Lane,
        fence: Fence,
        uses: impl Iterator<Item = Use<'a, T>>,
        after: impl Iterator<Item = &'a T>,
        waits: &mut Vec<T>,
    ) -> Holds
    where
        T: 'a,
    {
        waits.clear();
        let mut wait_for = |command: &T| {
            if !command.precedes(lane) && !command.has_ended() {
                waits.push(command.clone());
            }
        };
        after.for_each(&mut wait_for);
        if !self.tracking {
            return Holds::NONE;
        }
        for used in uses {
            self.for_each_conflict(lane, &self.widen(used), &mut wait_for);
        }

        let may_follow_whole_queue = !lane.passes_held || fence != Fence::None;
        let mut holds = if may_follow_whole_queue {
            self.holds_of_lane(lane)
        } else {
            self.holds_of_barriers(lane)
        };
        for wait in waits {
            holds.add_all(self.gates.still_open(wait.holds()));
        }
        holds
    }

    fn for_each_conflict(&self, lane: Lane, used: &Use<'_, T>, visit: &mut impl FnMut(&T)) {
        if let Some(baseline) = &self.baseline
            && used.last_untracked_conflict() > self.settled
        {
            visit(&baseline.marker);
        }
        used.for_each_conflict(lane, visit);
    }

    fn holds_of_barriers(&mut self, lane: Lane) -> Holds {
        let holds = self
            .find(lane)
            .map_or(Holds::NONE, |active| active.barrier_holds);
        self.gates.still_open(holds)
    }

    /// The open gates that may hold back any of the commands on `lane`.
    pub(crate) fn holds_of_lane(&mut self, lane: Lane) -> Holds {
        let Some(active) = Active::find(&mut self.active, lane) else {
            return Holds::NONE;
        };
        active.holds = self.gates.still_open(active.holds);
        if active.holds.any() && active.is_idle() {
            active.holds = Holds::NONE;
        }
        active.holds
    }

    /// Notes a command that was enqueued on the active `lane`.
    pub(crate) fn record<'a>(
        &mut self,
        lane: Lane,
        fence: Fence,
        uses: impl Iterator<Item = Use<'a, T>>,
        command: &T,
    ) where
        T: 'a,
    {
        if !self.tracking {
            return self.stamp(uses);
        }
        self.latest += 1;
        for used in uses {
            self.widen(used).record(lane, self.latest, command);
        }
        let Some(active) = Active::find(&mut self.active, lane) else {
            return;
        };
        active.backlog.add_weight(1);
        active.tail = lane.in_order.then(|| command.clone());
        if command.holds().any() {
            active.holds = self.gates.still_open(active.holds);
            active.holds.add_all(command.holds());
        }
        if fence == Fence::Barrier {
            // It follows the earlier barriers, so it has their holds too.
            active.barrier_holds = command.holds();
        }
    }

    /// As [`record`](Self::record), in one-queue mode.
    #[inline]
    pub(crate) fn stamp<'a>(&mut self, uses: impl Iterator<Item = Use<'a, T>>)
    where
        T: 'a,
    {
        self.latest += 1;
        uses.for_each(|used| used.stamp(self.latest));
        if let Some(only) = self.active.first_mut() {
            only.backlog.add_weight(1);
        }
    }

    /// Counts memory that is freed only when commands have run. Any queue's may be the last.
    pub(crate) fn add_weight(&mut self, weight: u64) {
        for active in &mut self.active {
            active.backlog.add_weight(weight);
        }
    }

    /// The oldest overdue command on `lane` that has not ended, and that is not held.
    pub(crate) fn next_overdue(
        &mut self,
        lane: Lane,
        is_held: impl Fn(&mut Gates<T>, &T) -> bool,
    ) -> Option<T> {
        let active = Active::find(&mut self.active, lane)?;
        let overdue = active
            .backlog
            .next_overdue(|command| is_held(&mut self.gates, command));
        overdue.cloned()
    }

    /// The number to [`settle`](Self::settle) once all that `lane` holds now has ended.
    pub(crate) fn last_untracked_on(&self, lane: Lane) -> u64 {
        let is_only = !self.tracking && self.active.first().is_some_and(|only| only.lane == lane);
        if is_only { self.latest } else { 0 }
    }

    /// Notes that the untracked commands up to `number` have ended.
    pub(crate) fn settle(&mut self, number: u64) {
        self.settled = self.settled.max(number);
    }

    /// Whether a block can get a new owner on `lane`, who then waits for no other queue.
    pub(crate) fn is_free_for(&self, history: &History<T>, lane: Lane) -> bool {
        if !self.tracking {
            return self.active.iter().all(|only| only.lane == lane);
        }
        let whole = Use {
            history,
            bytes: WHOLE,
            write: true,
            parameter: None,
        };
        let mut is_free = true;
        self.for_each_conflict(lane, &whole, &mut |command| {
            is_free = is_free && (command.precedes(lane) || command.has_ended());
        });
        is_free
    }

    pub(crate) fn has_leases(&self) -> bool {
        self.leases > 0
    }

    /// How a use conflicts with a mapping, if it does.
    pub(crate) fn find_lease(&self, used: &Use<'_, T>) -> Option<LeaseConflict> {
        used.find_lease()
    }

    /// Gives the host the bytes of `used`, unless they conflict with another lease.
    pub(crate) fn start_lease(&mut self, used: &Use<'_, T>) -> Result<Lease, LeaseConflict> {
        if let Some(conflict) = self.find_lease(used) {
            return Err(conflict);
        }
        self.leases += 1;
        Ok(used.add_lease())
    }

    pub(crate) fn end_lease(&mut self, used: &Use<'_, T>, lease: Lease) {
        self.leases -= 1;
        used.remove_lease(lease);
    }
}
