//! The set of gates that may hold a command back.

use std::ops::RangeInclusive;

const LISTED: usize = 4;

/// A set of gates' numbers, of a fixed size.
///
/// A few are listed exactly. Of any others it keeps only the lowest and the highest, so a gate
/// between those counts as one of them. A command may thus seem held when it isn't, but never free
/// when it is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Holds {
    /// 0 marks a free slot, and those come last.
    listed: [u64; LISTED],
    lowest_other: u64,
    /// 0 if there are no others.
    highest_other: u64,
}

impl Holds {
    pub(crate) const NONE: Self = Self {
        listed: [0; LISTED],
        lowest_other: u64::MAX,
        highest_other: 0,
    };

    /// Only the gate with this number, which is above 0. A newer gate has a higher one.
    pub(crate) fn gate(number: u64) -> Self {
        let mut holds = Self::NONE;
        holds.add(number);
        holds
    }

    #[inline]
    pub(crate) fn any(self) -> bool {
        self.listed[0] != 0 || self.highest_other != 0
    }

    pub(super) fn listed(self) -> impl Iterator<Item = u64> {
        self.listed.into_iter().take_while(|&number| number != 0)
    }

    pub(super) fn others(self) -> Option<RangeInclusive<u64>> {
        (self.highest_other != 0).then_some(self.lowest_other..=self.highest_other)
    }

    pub(super) fn add(&mut self, number: u64) {
        match self
            .listed
            .iter_mut()
            .find(|slot| **slot == number || **slot == 0)
        {
            Some(slot) => *slot = number,
            None => self.add_range(number..=number),
        }
    }

    pub(super) fn add_range(&mut self, numbers: RangeInclusive<u64>) {
        self.lowest_other = self.lowest_other.min(*numbers.start());
        self.highest_other = self.highest_other.max(*numbers.end());
    }

    pub(super) fn add_all(&mut self, other: Self) {
        for number in other.listed() {
            self.add(number);
        }
        if let Some(numbers) = other.others() {
            self.add_range(numbers);
        }
    }
}
