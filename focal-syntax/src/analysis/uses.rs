//! The uses of a kernel's parameters, less those that others imply.

use std::collections::BTreeMap;

use super::term::{Id, Term, Terms};

/// The conditions that one use may have.
pub(super) const MOST_GUARDS: usize = 32;
/// The sets of conditions under which one place may be reached, and the places of one parameter.
const MOST_WAYS: usize = 8;
const MOST_PLACES: usize = 256;

/// What a use needs of its parameter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    /// The `bytes` bytes from `index * unit` on, in a buffer whose elements have `element` bytes.
    Memory {
        index: Id,
        unit: u64,
        bytes: u64,
        element: u64,
    },
    /// Pixels that the built-ins with this suffix read and write.
    Pixels(&'static str),
}

/// A use that each work-item makes for which the guards hold.
pub(super) struct Use {
    pub(super) param: usize,
    pub(super) reach: Reach,
    pub(super) guards: Vec<Id>,
}

pub(super) struct Uses {
    /// By parameter and place, the sets of guards under which it is reached.
    places: Vec<BTreeMap<Reach, Vec<Vec<Id>>>>,
    /// By parameter, whether it has a use that is not accounted for.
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

    pub(super) fn add(&mut self, param: usize, reach: Reach, guards: &[Id], terms: &Terms) {
        let places = &mut self.places[param];
        if matches!(reach, Reach::Memory { index, .. } if terms[index].is_opaque)
            || guards.len() > MOST_GUARDS
            || places.len() >= MOST_PLACES && !places.contains_key(&reach)
        {
            return self.lose(param);
        }
        let (ways, mut guards) = (places.entry(reach).or_default(), guards.to_vec());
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

    /// Takes the uses that a launch's numbers decide. Any other leaves its parameter not accounted for.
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

fn implies(guards: &[Id], others: &[Id]) -> bool {
    others.iter().all(|other| guards.contains(other))
}

/// The guard without which `guards` still imply either themselves or `other`.
fn needless_guard(guards: &[Id], other: &[Id], terms: &Terms) -> Option<usize> {
    let mut missing = other.iter().filter(|guard| !guards.contains(guard));
    let (Some(&opposite), None) = (missing.next(), missing.next()) else {
        return None;
    };
    let negates = |a: Id, b: Id| terms[a].term == Term::Not(b);
    guards.iter().position(|&guard| {
        (negates(guard, opposite) || negates(opposite, guard)) && !other.contains(&guard)
    })
}
