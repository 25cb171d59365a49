//! The memory that a command uses, as one type for every kind of command.

use super::launch::LaunchUses;
use crate::timeline::Use;

/// An iterator that allocates nothing. Ordering clones it to go through the uses again.
#[derive(Clone)]
pub(crate) enum Uses<'a> {
    Launch(LaunchUses<'a>),
    Regions([Option<Use<'a>>; 2]),
    Listed(std::slice::Iter<'a, Use<'a>>),
}

impl<'a> Iterator for Uses<'a> {
    type Item = Use<'a>;

    fn next(&mut self) -> Option<Use<'a>> {
        match self {
            Self::Launch(uses) => uses.next(),
            Self::Regions(uses) => uses.iter_mut().find_map(Option::take),
            Self::Listed(uses) => uses.next().cloned(),
        }
    }
}
