//! The commands in flight that use one block of memory.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::Ticket;
use crate::queue::QueueCore;
use crate::sync::{lock, unique_id};

/// All the bytes of a block, whatever its size.
pub(crate) const WHOLE: Range<usize> = 0..usize::MAX;

/// Stands for the commands that only stamped their memory.
#[derive(Debug, Default)]
pub(super) struct Baseline {
    /// Completes after them all.
    pub(super) ticket: Option<Arc<Ticket>>,
    /// The latest era whose commands are known to have ended.
    pub(super) settled: u64,
}

#[inline]
pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    !common(a, b).is_empty()
}

/// The bytes that lie in both ranges.
#[inline]
pub(crate) fn common(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Changed only under the context's schedule lock.
#[derive(Debug)]
pub(crate) struct History {
    pub(crate) id: u64,
    /// The eras in which it was last read and written while there was only one queue, when commands leave no
    /// other trace. 0 for never.
    stamps: [AtomicU64; 2],
    records: Mutex<Records>,
}

#[derive(Debug, Default)]
struct Records {
    reads: Vec<Record>,
    writes: Vec<Record>,
    /// The count at which to look for commands that have ended. It doubles, so that looking costs O(1) a command.
    sweep_at: usize,
}

#[derive(Debug)]
struct Record {
    bytes: Range<usize>,
    ticket: Arc<Ticket>,
}

impl History {
    pub(crate) fn new() -> Self {
        Self {
            id: unique_id(),
            stamps: Default::default(),
            records: Mutex::default(),
        }
    }

    #[inline]
    pub(super) fn stamp(&self, write: bool, era: u64) {
        self.stamps[usize::from(write)].store(era, Relaxed);
    }

    /// Calls `wait` with each command that a new use must follow.
    pub(super) fn conflicts(
        &self,
        bytes: &Range<usize>,
        write: bool,
        baseline: &Baseline,
        mut wait: impl FnMut(&Arc<Ticket>),
    ) {
        let mut records = lock(&self.records);
        let [read, written] = self
            .stamps
            .each_ref()
            .map(|stamp| stamp.swap(0, Relaxed) > baseline.settled);
        if let (true, Some(ticket)) = (read || written, &baseline.ticket) {
            let list = if written {
                &mut records.writes
            } else {
                &mut records.reads
            };
            list.push(Record {
                bytes: WHOLE,
                ticket: ticket.clone(),
            });
        }
        let reads: &[Record] = if write { &records.reads } else { &[] };
        for record in records
            .writes
            .iter()
            .chain(reads)
            .filter(|record| overlap(&record.bytes, bytes))
        {
            wait(&record.ticket);
        }
    }

    /// Adds a use, and forgets those for which waiting for this one is enough.
    pub(super) fn record(
        &self,
        bytes: Range<usize>,
        write: bool,
        ticket: &Arc<Ticket>,
        queue: &QueueCore,
    ) {
        let records = &mut *lock(&self.records);
        let covered = |old: &Record| bytes.start <= old.bytes.start && old.bytes.end <= bytes.end;
        if write {
            records.reads.retain(|old| !covered(old));
            records.writes.retain(|old| !covered(old));
            records.writes.push(Record {
                bytes,
                ticket: ticket.clone(),
            });
        } else {
            let same = records
                .reads
                .iter_mut()
                .rev()
                .take(16)
                .find(|old| covered(old) && old.ticket.precedes(queue));
            let record = Record {
                bytes,
                ticket: ticket.clone(),
            };
            match same {
                Some(old) => *old = record,
                None => records.reads.push(record),
            }
        }
        if records.reads.len() + records.writes.len() > records.sweep_at.max(32) {
            records.reads.retain(|old| !old.ticket.has_ended());
            records.writes.retain(|old| !old.ticket.has_ended());
            records.sweep_at = 2 * (records.reads.len() + records.writes.len());
        }
    }
}
