//! What ordering knows of queues and commands.

use std::ops::Range;

/// All the bytes of a block, whatever its size.
pub(crate) const WHOLE: Range<usize> = 0..usize::MAX;

/// A queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lane {
    pub(crate) id: u64,
    pub(crate) in_order: bool,
}

/// A command that was issued, or a gate.
pub(crate) trait Issued: Clone {
    /// Its queue. A gate has none.
    fn lane(&self) -> Option<Lane>;

    /// The gates that it may wait for. A gate names itself.
    fn holds(&self) -> Holds;

    /// Whether it is known to be over.
    fn has_ended(&self) -> bool;

    /// Whether every later command on `lane` runs after it anyway.
    #[inline]
    fn precedes(&self, lane: Lane) -> bool {
        lane.in_order && self.lane() == Some(lane)
    }
}

/// The gates that may hold a command back.
///
/// This keeps only the lowest and the highest of their numbers, so its size is fixed. A gate between
/// those two counts as one of them, which errs on the safe side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Holds {
    pub(super) first: u64,
    pub(super) last: u64,
}

impl Holds {
    pub(crate) const NONE: Self = Self {
        first: u64::MAX,
        last: 0,
    };

    /// Only the gate with this number. A newer gate has a higher one.
    pub(crate) fn gate(number: u64) -> Self {
        Self {
            first: number,
            last: number,
        }
    }

    #[inline]
    pub(crate) fn any(self) -> bool {
        self.first <= self.last
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            first: self.first.min(other.first),
            last: self.last.max(other.last),
        }
    }
}

/// Decides when to look through a growing list for entries that can go.
///
/// The list must double between two sweeps, so sweeping costs a constant time for each entry.
#[derive(Debug, Default)]
pub(crate) struct Sweeper {
    left_by_last_sweep: usize,
}

impl Sweeper {
    pub(crate) fn is_due(&self, len: usize) -> bool {
        len > 2 * self.left_by_last_sweep.max(16)
    }

    /// Notes how many entries a sweep has left.
    pub(crate) fn swept(&mut self, len: usize) {
        self.left_by_last_sweep = len;
    }
}
