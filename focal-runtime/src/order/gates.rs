//! The open gates of a context.
//!
//! A gate is an event that the driver may never end by itself: a user event, or an event of other
//! code. The runtime must not wait for a command behind one unless the user asked it to.

use std::collections::BTreeMap;

use super::terms::{Holds, Issued, Sweeper};

#[derive(Debug)]
pub(crate) struct Gates<T> {
    /// By number. Nobody tells us when other code's event ends, so some of these may have.
    open: BTreeMap<u64, T>,
    sweeper: Sweeper,
}

impl<T: Issued> Gates<T> {
    pub(super) fn new() -> Self {
        Self {
            open: BTreeMap::new(),
            sweeper: Sweeper::default(),
        }
    }

    pub(super) fn add(&mut self, gate: T) {
        self.open.insert(gate.holds().first, gate);
        if self.sweeper.is_due(self.open.len()) {
            self.open.retain(|_, gate| !gate.has_ended());
            self.sweeper.swept(self.open.len());
        }
    }

    pub(crate) fn remove(&mut self, gate: &T) {
        self.open.remove(&gate.holds().first);
    }

    /// The gates that have not been seen to end.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.open.values()
    }

    pub(crate) fn any_open(&mut self) -> bool {
        !self.open.is_empty()
            && self
                .still_open(Holds {
                    first: 0,
                    last: u64::MAX,
                })
                .any()
    }

    /// Whether a gate may still hold `command` back.
    pub(crate) fn may_hold(&mut self, command: &T) -> bool {
        self.still_open(command.holds()).any()
    }

    /// `holds` from its first open gate on.
    pub(super) fn still_open(&mut self, holds: Holds) -> Holds {
        if !holds.any() {
            return Holds::NONE;
        }
        while let Some((&number, gate)) = self.open.range(holds.first..=holds.last).next() {
            if !gate.has_ended() {
                return Holds {
                    first: number,
                    ..holds
                };
            }
            self.open.remove(&number);
        }
        Holds::NONE
    }
}
