//! Which guarded launches a command follows.
//!
//! The launches are grouped in chains, where each follows all the earlier ones. So the latest
//! launch that a command follows in a chain stands for the earlier ones too.

use std::ops::RangeInclusive;

/// A guarded launch. These sort by chain, and within a chain from old to new.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Link {
    /// The number of the chain's first launch.
    pub(crate) chain: u64,
    /// Counts the guarded launches of the context, from 1.
    pub(crate) number: u64,
}

impl Link {
    /// A bound below all the launches of its chain.
    pub(crate) fn start_of_chain(self) -> Self {
        Self { number: 0, ..self }
    }

    /// This launch, and the earlier ones of its chain.
    pub(crate) fn and_earlier(self) -> RangeInclusive<Self> {
        self.start_of_chain()..=self
    }

    /// The later launches of its chain.
    pub(crate) fn later(self) -> RangeInclusive<Self> {
        let numbered = |number: u64| Self { number, ..self };
        numbered(self.number + 1)..=numbered(u64::MAX)
    }
}

/// For some chains, the latest launch there that a command follows. It is sorted by chain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Horizon(Vec<Link>);

impl Horizon {
    pub(crate) fn links(&self) -> impl Iterator<Item = Link> {
        self.0.iter().copied()
    }

    pub(crate) fn advance(&mut self, link: Link) {
        match self.0.binary_search_by_key(&link.chain, |own| own.chain) {
            Ok(index) => self.0[index] = link.max(self.0[index]),
            Err(index) => self.0.insert(index, link),
        }
    }

    pub(crate) fn merge(&mut self, other: &Self) {
        other.links().for_each(|link| self.advance(link));
    }

    pub(crate) fn retain(&mut self, matters: impl Fn(Link) -> bool) {
        self.0.retain(|&link| matters(link));
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
