//! Keeping the commands in flight on one queue bounded.
//!
//! A queue's commands are cut into stretches of equal weight. When a stretch is full, the one
//! before it becomes overdue, and the next command waits for it. The device still has a whole
//! stretch to work on meanwhile. A stretch is known by its *milestones*, which are some or all of
//! its commands.

use std::collections::VecDeque;

use super::terms::Issued;

/// The weight of a stretch. A plain command weighs 1.
pub(super) const STRETCH_WEIGHT: u64 = 4096;

#[derive(Debug)]
pub(crate) struct Backlog<T> {
    /// The weight of the open stretch.
    weight: u64,
    /// How many of the first milestones are overdue.
    overdue: usize,
    /// How many of the first milestones belong to full stretches.
    closed: usize,
    /// The oldest first.
    milestones: VecDeque<T>,
}

impl<T: Issued> Backlog<T> {
    pub(super) fn new() -> Self {
        Self {
            weight: 0,
            overdue: 0,
            closed: 0,
            milestones: VecDeque::with_capacity(4),
        }
    }

    /// Whether the next command can go with no look at the backlog.
    #[inline]
    pub(crate) fn is_calm(&self) -> bool {
        !self.is_full() && self.overdue == 0
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.weight >= STRETCH_WEIGHT
    }

    #[inline]
    pub(super) fn add_weight(&mut self, weight: u64) {
        self.weight = self.weight.saturating_add(weight);
    }

    pub(crate) fn add_milestone(&mut self, command: T) {
        self.milestones.push_back(command);
    }

    /// Starts a new stretch. The milestones so far must cover all of the queue's commands.
    pub(crate) fn close_stretch(&mut self) {
        self.weight = 0;
        self.overdue = self.closed;
        self.closed = self.milestones.len();
    }

    /// The oldest overdue command to wait for. Those that have ended, or `is_held`, are forgotten.
    pub(crate) fn next_overdue(&mut self, mut is_held: impl FnMut(&T) -> bool) -> Option<&T> {
        while self.overdue > 0 {
            let oldest = self.milestones.front()?;
            if !oldest.has_ended() && !is_held(oldest) {
                return self.milestones.front();
            }
            self.forget_oldest();
        }
        None
    }

    /// Forgets the oldest milestones for as long as they have ended.
    pub(crate) fn forget_ended(&mut self) {
        while self.milestones.front().is_some_and(T::has_ended) {
            self.forget_oldest();
        }
    }

    fn forget_oldest(&mut self) {
        self.milestones.pop_front();
        self.overdue = self.overdue.saturating_sub(1);
        self.closed = self.closed.saturating_sub(1);
    }
}
