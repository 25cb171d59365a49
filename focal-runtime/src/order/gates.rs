//! The open gates of a context.
//!
//! A gate is an event that the driver may never end by itself: a user event, or an event of other
//! code. The runtime must not wait for a command behind one unless the user asked it to.

use std::collections::BTreeMap;

use super::holds::Holds;
use super::terms::{Issued, Sweeper};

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
        for number in gate.holds().listed() {
            self.open.insert(number, gate.clone());
        }
        if self.sweeper.is_due(self.open.len()) {
            self.open.retain(|_, gate| !gate.has_ended());
            self.sweeper.swept(self.open.len());
        }
    }

    pub(crate) fn remove(&mut self, gate: &T) {
        for number in gate.holds().listed() {
            self.open.remove(&number);
        }
    }

    /// The gates that have not been seen to end.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        self.open.values()
    }

    pub(crate) fn any_open(&mut self) -> bool {
        self.first_open(0, u64::MAX).is_some()
    }

    /// Whether an open gate that `counts` may hold `command` back.
    pub(crate) fn may_hold(&mut self, command: &T, counts: impl Fn(&T) -> bool) -> bool {
        let holds = self.still_open(command.holds());
        let listed = holds.listed().filter_map(|number| self.open.get(&number));
        let others = holds
            .others()
            .into_iter()
            .flat_map(|range| self.open.range(range));
        listed.chain(others.map(|(_, gate)| gate)).any(counts)
    }

    /// `holds`, without the gates that have ended.
    pub(super) fn still_open(&mut self, holds: Holds) -> Holds {
        let mut open = Holds::NONE;
        for number in holds.listed() {
            if self.first_open(number, number).is_some() {
                open.add(number);
            }
        }
        if let Some(others) = holds.others()
            && let Some(first) = self.first_open(*others.start(), *others.end())
        {
            open.add_range(first..=*others.end());
        }
        open
    }

    /// The lowest number of an open gate from `first` to `last`.
    fn first_open(&mut self, first: u64, last: u64) -> Option<u64> {
        loop {
            let (&number, gate) = self.open.range(first..=last).next()?;
            if !gate.has_ended() {
                return Some(number);
            }
            self.open.remove(&number);
        }
    }
}
