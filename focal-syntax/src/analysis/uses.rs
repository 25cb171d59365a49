//! The uses of a kernel's parameters, without those that other uses imply.

use std::collections::BTreeMap;

use super::term::{Term, TermId, Terms};

/// The most guards that one use may have.
pub(super) const MOST_GUARDS: usize = 32;
/// The most sets of guards under which one place may be reached.
const MOST_WAYS: usize = 8;
/// The most places of one parameter.
const MOST_PLACES: usize = 256;

/// What a use needs of its parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// The `bytes` bytes from `index * unit` on, in a buffer whose elements have `element` bytes.
    Memory {
        index: TermId,
        unit: u64,
        bytes: u64,
        element: u64,
    },
    /// Pixels that the built-ins with this suffix read and write.
    Pixels(&'static str),
}

/// The uses of one walk that a launch's numbers decide, in the order of their parameters.
pub(super) struct Findings {
    pub(super) uses: Vec<Use>,
    pub(super) terms: Terms,
}

/// A use that a work-item makes if all its guards hold.
pub(super) struct Use {
    pub(super) param: usize,
    pub(super) reach: Reach,
    pub(super) guards: Vec<TermId>,
}

pub(super) struct Uses {
    /// For each parameter and place, the sets of guards under which it is reached.
    places: Vec<BTreeMap<Reach, Vec<Vec<TermId>>>>,
    /// For each parameter, whether it has a use that we couldn't follow.
    is_lost: Vec<bool>,
}

impl Uses {
    pub(super) fn new(params: usize) -> Self {
        Self {
            places: vec![BTreeMap::new(); params],
            is_lost: vec![false; params],
        }
    }

    pub(super) fn lose(&mut self, param: usize) {
        self.is_lost[param] = true;
    }

    pub(super) fn is_lost(&self, param: usize) -> bool {
        self.is_lost[param]
    }

    pub(super) fn is_any_lost(&self) -> bool {
        self.is_lost.contains(&true)
    }

    pub(super) fn add(&mut self, param: usize, reach: Reach, guards: &[TermId], terms: &Terms) {
        let places = &mut self.places[param];
        let is_opaque = matches!(reach, Reach::Memory { index, .. } if terms[index].is_opaque);
        let is_full = places.len() >= MOST_PLACES && !places.contains_key(&reach);
        if is_opaque || is_full || guards.len() > MOST_GUARDS {
            return self.lose(param);
        }
        let ways = places.entry(reach).or_default();
        let mut guards = guards.to_vec();
        // What both arms of an `if` do doesn't depend on its test.
        while let Some(at) = ways
            .iter()
            .find_map(|way| needless_guard(&guards, way, terms))
        {
            guards.remove(at);
        }
        if ways.iter().any(|way| implies(&guards, way)) {
            return;
        }
        ways.retain(|way| !implies(way, &guards));
        if ways.len() < MOST_WAYS {
            ways.push(guards)
        } else {
            self.lose(param)
        }
    }

    /// Takes the uses that a launch's numbers decide, in the order of their parameters. A use with
    /// an opaque guard makes its parameter lost.
    pub(super) fn take_certain(&mut self, terms: &Terms) -> Vec<Use> {
        let mut certain = vec![];
        for (param, places) in std::mem::take(&mut self.places).into_iter().enumerate() {
            for (reach, ways) in places {
                for guards in ways {
                    if guards.iter().any(|&guard| terms[guard].is_opaque) {
                        self.lose(param);
                    } else {
                        certain.push(Use {
                            param,
                            reach,
                            guards,
                        });
                    }
                }
            }
        }
        certain
    }
}

/// Whether `others` hold wherever `guards` do.
fn implies(guards: &[TermId], others: &[TermId]) -> bool {
    others.iter().all(|other| guards.contains(other))
}

/// The index of a guard that can be dropped from `guards`, because where it fails, the same place
/// is reached under `other`.
fn needless_guard(guards: &[TermId], other: &[TermId], terms: &Terms) -> Option<usize> {
    let mut missing = other.iter().filter(|guard| !guards.contains(guard));
    let opposite = *missing.next()?;
    if missing.next().is_some() {
        return None;
    }
    guards.iter().position(|&guard| {
        let is_negation =
            terms[guard].term == Term::Not(opposite) || terms[opposite].term == Term::Not(guard);
        is_negation && !other.contains(&guard)
    })
}
