//! What ordering knows of queues and commands.

use std::ops::Range;

use super::holds::Holds;

/// All the bytes of a block, whatever its size.
pub(crate) const WHOLE: Range<usize> = 0..usize::MAX;

/// A queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lane {
    pub(crate) id: u64,
    pub(crate) in_order: bool,
    /// Whether a command is sure to run while a gate holds an earlier, unrelated one. OpenCL lets a
    /// driver run an out-of-order queue in order, so that alone is no such promise.
    pub(crate) passes_held: bool,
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

/// How a command is tied to the others of an out-of-order queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fence {
    /// It follows only barriers.
    None,
    /// It may follow all the earlier ones.
    Marker,
    /// As `Marker`, and all the later ones follow it.
    Barrier,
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
