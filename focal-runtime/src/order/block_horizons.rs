//! For each range of a block's bytes, the horizon of the command that wrote it last.

use std::ops::Range;

use super::horizon::{Horizon, Link};
use super::intervals::{Entry, Intervals};
use super::terms::{Sweeper, WHOLE};

#[derive(Debug)]
pub(crate) struct BlockHorizons {
    /// No two overlap.
    ranges: Intervals<Horizon>,
    sweeper: Sweeper,
}

impl BlockHorizons {
    pub(super) fn new() -> Self {
        Self {
            ranges: Intervals::new(),
            sweeper: Sweeper::default(),
        }
    }

    /// Adds to `horizon` what a command follows by using `bytes`.
    pub(crate) fn pass_on(
        &mut self,
        bytes: &Range<usize>,
        horizon: &mut Horizon,
        matters: impl Fn(Link) -> bool,
    ) {
        self.forget_stale(bytes, matters);
        self.ranges
            .for_each(bytes, &mut |written| horizon.merge(&written.value));
    }

    /// Notes a command that writes `bytes`. Its horizon includes those that it replaces.
    pub(crate) fn record(
        &mut self,
        bytes: &Range<usize>,
        horizon: &Horizon,
        matters: impl Fn(Link) -> bool,
    ) {
        let mut pieces = vec![entry(bytes.clone(), horizon)];
        self.ranges.for_each(bytes, &mut |old| {
            let below = old.bytes.start..bytes.start;
            let above = bytes.end..old.bytes.end;
            let rests = [below, above].into_iter().filter(|rest| !rest.is_empty());
            pieces.extend(rests.map(|rest| entry(rest, &old.value)));
        });
        self.ranges.remove(bytes, &|_| true);
        for piece in pieces {
            self.ranges.insert(piece);
        }

        if self.sweeper.is_due(self.ranges.len()) {
            self.forget_stale(&WHOLE, matters);
            self.sweeper.swept(self.ranges.len());
        }
    }

    fn forget_stale(&mut self, bytes: &Range<usize>, matters: impl Fn(Link) -> bool) {
        self.ranges
            .remove(bytes, &|written| !written.value.links().any(&matters));
    }
}

fn entry(bytes: Range<usize>, horizon: &Horizon) -> Entry<Horizon> {
    Entry {
        bytes,
        // Ranges that don't overlap are never compared by age.
        number: 0,
        value: horizon.clone(),
    }
}
