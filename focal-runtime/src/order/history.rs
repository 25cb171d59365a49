//! Who uses one block of memory: the commands in flight, and the host through mappings.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::block_horizons::BlockHorizons;
use super::intervals::{Entry, Intervals};
use super::terms::{Issued, Lane, Sweeper, WHOLE};
use crate::base::sizes::common;
use crate::base::sync::{lock, unique_id};

/// Bytes of a block that a command reads, or may write.
#[derive(Debug)]
pub(crate) struct Use<'a, T> {
    pub(crate) history: &'a History<T>,
    pub(crate) bytes: Range<usize>,
    pub(crate) write: bool,
    /// The kernel parameter that they are given for.
    pub(crate) parameter: Option<&'a str>,
}

impl<T> Clone for Use<'_, T> {
    fn clone(&self) -> Self {
        Self {
            bytes: self.bytes.clone(),
            ..*self
        }
    }
}

/// The host's right to some bytes while they are mapped. It lasts as long as the user likes, so a
/// command that conflicts with it is refused, not delayed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lease(u64);

/// How a use conflicts with a lease.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct LeaseConflict {
    pub(crate) shared_bytes: usize,
    pub(crate) leased_for_writing: bool,
}

/// While the block has an owner, the context's lock orders every access.
#[derive(Debug)]
pub(crate) struct History<T> {
    pub(crate) id: u64,
    /// The number of the latest untracked command that read the block, or 0.
    last_read: AtomicU64,
    /// The number of the latest untracked command that wrote it, or 0.
    last_write: AtomicU64,
    records: Mutex<Records<T>>,
    pub(crate) horizons: Mutex<BlockHorizons>,
}

#[derive(Debug)]
struct Records<T> {
    /// The tracked commands of each queue.
    tracks: Vec<Track<T>>,
    sweeper: Sweeper,
    leases: ReadsAndWrites<()>,
}

#[derive(Debug)]
struct Track<T> {
    lane: Lane,
    commands: ReadsAndWrites<T>,
}

#[derive(Debug)]
struct ReadsAndWrites<T> {
    reads: Intervals<T>,
    writes: Intervals<T>,
}

impl<T> ReadsAndWrites<T> {
    fn new() -> Self {
        Self {
            reads: Intervals::new(),
            writes: Intervals::new(),
        }
    }

    fn len(&self) -> usize {
        self.reads.len() + self.writes.len()
    }

    fn side(&mut self, write: bool) -> &mut Intervals<T> {
        if write {
            &mut self.writes
        } else {
            &mut self.reads
        }
    }

    /// Everything conflicts with a write, and only writes conflict with a read.
    fn conflicting(&self, write: bool) -> impl Iterator<Item = &Intervals<T>> {
        std::iter::once(&self.writes).chain(write.then_some(&self.reads))
    }

    fn remove(&mut self, bytes: &Range<usize>, can_go: &impl Fn(&Entry<T>) -> bool) {
        self.reads.remove(bytes, can_go);
        self.writes.remove(bytes, can_go);
    }
}

impl<T> History<T> {
    pub(crate) fn new() -> Self {
        let records = Records {
            tracks: Vec::new(),
            sweeper: Sweeper::default(),
            leases: ReadsAndWrites::new(),
        };
        Self {
            id: unique_id(),
            last_read: AtomicU64::new(0),
            last_write: AtomicU64::new(0),
            records: Mutex::new(records),
            horizons: Mutex::new(BlockHorizons::new()),
        }
    }

    /// Call it when the block loses its owner. The next one has no part in this one's faults.
    pub(crate) fn forget_horizons(&mut self) {
        self.horizons = Mutex::new(BlockHorizons::new());
    }

    #[cfg(test)]
    pub(super) fn record_count(&self) -> usize {
        lock(&self.records).len()
    }
}

impl<T> Records<T> {
    fn len(&self) -> usize {
        self.tracks.iter().map(|track| track.commands.len()).sum()
    }

    fn commands_of(&mut self, lane: Lane) -> &mut ReadsAndWrites<T> {
        let found = self.tracks.iter().position(|track| track.lane == lane);
        let index = found.unwrap_or_else(|| {
            self.tracks.push(Track {
                lane,
                commands: ReadsAndWrites::new(),
            });
            self.tracks.len() - 1
        });
        &mut self.tracks[index].commands
    }
}

impl<T: Issued> Use<'_, T> {
    /// Notes this as a use by the untracked command `number`.
    #[inline]
    pub(super) fn stamp(&self, number: u64) {
        let last = if self.write {
            &self.history.last_write
        } else {
            &self.history.last_read
        };
        last.store(number, Relaxed);
    }

    /// The number of the latest untracked command that may conflict with this use, or 0.
    pub(super) fn last_untracked_conflict(&self) -> u64 {
        let last_write = self.history.last_write.load(Relaxed);
        if self.write {
            last_write.max(self.history.last_read.load(Relaxed))
        } else {
            last_write
        }
    }

    /// Visits the tracked commands that this use must follow, if it is issued on `lane`.
    pub(super) fn for_each_conflict(&self, lane: Lane, mut visit: impl FnMut(&T)) {
        for track in &lock(&self.history.records).tracks {
            if track.lane == lane && lane.in_order {
                continue;
            }
            for commands in track.commands.conflicting(self.write) {
                if !track.lane.in_order {
                    commands.for_each(&self.bytes, &mut |entry| visit(&entry.value));
                } else if let Some(newest) = commands.newest(&self.bytes) {
                    // The older commands of an in-order queue end before this one.
                    visit(&newest.value);
                }
            }
        }
    }

    /// Notes this as a use by the tracked `command`, which waits for all that it conflicts with.
    pub(super) fn record(&self, lane: Lane, number: u64, command: &T) {
        let records = &mut *lock(&self.history.records);
        if self.write {
            // Each command of an out-of-order queue costs a wait of its own. Waiting for this write
            // will do in place of those that it covers.
            let is_covered = |old: &Entry<T>| common(&old.bytes, &self.bytes) == old.bytes;
            for track in records
                .tracks
                .iter_mut()
                .filter(|track| !track.lane.in_order)
            {
                track.commands.remove(&self.bytes, &is_covered);
            }
        }

        let entry = Entry {
            bytes: self.bytes.clone(),
            number,
            value: command.clone(),
        };
        let commands = records.commands_of(lane).side(self.write);
        if lane.in_order {
            commands.replace(entry);
        } else {
            commands.insert(entry);
        }

        if records.sweeper.is_due(records.len()) {
            for track in &mut records.tracks {
                track.commands.remove(&WHOLE, &|old| old.value.has_ended());
            }
            records.tracks.retain(|track| track.commands.len() > 0);
            records.sweeper.swept(records.len());
        }
    }

    /// The lease that stands in the way of this use, if any.
    pub(super) fn find_lease(&self) -> Option<LeaseConflict> {
        let leases = &lock(&self.history.records).leases;
        let writer = leases.writes.newest(&self.bytes);
        let reader = leases.reads.newest(&self.bytes).filter(|_| self.write);
        let lease = writer.or(reader)?;
        Some(LeaseConflict {
            shared_bytes: common(&lease.bytes, &self.bytes).len(),
            leased_for_writing: writer.is_some(),
        })
    }

    pub(super) fn add_lease(&self) -> Lease {
        let number = unique_id();
        let entry = Entry {
            bytes: self.bytes.clone(),
            number,
            value: (),
        };
        lock(&self.history.records)
            .leases
            .side(self.write)
            .insert(entry);
        Lease(number)
    }

    pub(super) fn remove_lease(&self, Lease(number): Lease) {
        let leases = &mut lock(&self.history.records).leases;
        leases
            .side(self.write)
            .remove(&self.bytes, &|lease| lease.number == number);
    }
}
