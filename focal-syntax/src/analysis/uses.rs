//! The uses of a kernel's memory, without those that other uses imply.

use std::collections::BTreeMap;

use super::estimate;
pub(super) use super::reach::{Array, Bytes, Owner, Reach};
use super::term::{Term, TermId, Terms};
use crate::bounds::formula::{Origin, Storage};

/// The most guards that one use may have.
pub(super) const MOST_GUARDS: usize = 32;
/// The most sets of guards under which one place may be reached.
const MOST_WAYS: usize = 8;
/// The most places of one parameter, and of all arrays together.
const MOST_PLACES: usize = 256;

/// An index into the places of [`Uses`].
pub(super) type PlaceId = usize;

/// A use that a work-item makes, or with some data may make, if all its guards hold.
pub(super) struct Use {
    pub(super) owner: Owner,
    pub(super) reach: Reach,
    pub(super) guards: Vec<TermId>,
    pub(super) is_certain: bool,
    place: PlaceId,
}

impl Use {
    pub(super) fn origin(&self) -> Origin {
        let storage = match self.owner {
            Owner::Param(_) => Storage::Parameters,
            Owner::Array(_) => Storage::Arrays,
        };
        if self.is_certain {
            Origin::Certain(storage)
        } else {
            Origin::Possible(storage)
        }
    }
}

/// The sets of guards under which one reach of one owner is used.
#[derive(Default)]
struct Place {
    ways: Vec<Vec<TermId>>,
    /// Those that lack some guards, because data decides them or there was no room.
    loose_ways: Vec<Vec<TermId>>,
    /// Whether one of them is in no formula.
    is_lost: bool,
}

pub(super) struct Uses {
    ids: BTreeMap<(Owner, Reach), PlaceId>,
    /// The first stands for all those that there was no room for.
    places: Vec<Place>,
    /// For each parameter and then for the arrays, the number of places.
    counts: Vec<usize>,
    /// For each parameter, whether it has a use that we couldn't follow.
    is_lost: Vec<bool>,
    /// For each parameter, whether it has a use that is only possible.
    is_loose: Vec<bool>,
}

impl Uses {
    pub(super) fn new(params: usize) -> Self {
        let overflow = Place {
            is_lost: true,
            ..Place::default()
        };
        Self {
            ids: BTreeMap::new(),
            places: vec![overflow],
            counts: vec![0; params + 1],
            is_lost: vec![false; params],
            is_loose: vec![false; params],
        }
    }

    pub(super) fn lose(&mut self, owner: Owner) {
        if let Owner::Param(param) = owner {
            self.is_lost[param] = true;
        }
    }

    /// Notes that `used` is in no formula.
    pub(super) fn lose_use(&mut self, used: &Use) {
        self.places[used.place].is_lost = true;
        self.lose(used.owner);
    }

    pub(super) fn is_lost(&self, param: usize) -> bool {
        self.is_lost[param]
    }

    pub(super) fn is_loose(&self, param: usize) -> bool {
        self.is_loose[param]
    }

    pub(super) fn is_covered(&self, place: PlaceId) -> bool {
        !self.places[place].is_lost
    }

    pub(super) fn add(
        &mut self,
        owner: Owner,
        reach: Reach,
        guards: &[TermId],
        terms: &mut Terms,
    ) -> PlaceId {
        let Some(id) = self.place(owner, reach, terms) else {
            self.lose(owner);
            return 0;
        };
        let is_exact = !terms[reach.term()].is_opaque
            && guards.len() <= MOST_GUARDS
            && add_way(&mut self.places[id].ways, guards.to_vec(), terms);
        if !is_exact {
            self.add_loose(id, owner, reach, guards, terms);
        }
        id
    }

    fn place(&mut self, owner: Owner, reach: Reach, terms: &Terms) -> Option<PlaceId> {
        if let Some(&id) = self.ids.get(&(owner, reach)) {
            return Some(id);
        }
        let count = match owner {
            Owner::Param(param) => &mut self.counts[param],
            Owner::Array(_) => self.counts.last_mut()?,
        };
        if *count >= MOST_PLACES {
            return None;
        }
        *count += usize::from(!terms[reach.term()].is_opaque);
        self.places.push(Place::default());
        self.ids.insert((owner, reach), self.places.len() - 1);
        Some(self.places.len() - 1)
    }

    fn add_loose(
        &mut self,
        id: PlaceId,
        owner: Owner,
        reach: Reach,
        guards: &[TermId],
        terms: &mut Terms,
    ) {
        if let Owner::Param(param) = owner {
            self.is_loose[param] = true;
        }
        let place = &mut self.places[id];
        if place.is_lost || matches!(reach, Reach::Pixels(_)) {
            return;
        }
        let is_added = estimate::useful_guards(owner, reach, guards, terms)
            .filter(|guards| guards.len() <= MOST_GUARDS)
            .is_some_and(|guards| add_way(&mut place.loose_ways, guards, terms));
        if !is_added {
            place.is_lost = true;
            self.lose(owner);
        }
    }

    /// Takes all the uses, in the order of their owners.
    pub(super) fn take(&mut self, terms: &mut Terms) -> Vec<Use> {
        let mut all = vec![];
        for ((owner, reach), place) in std::mem::take(&mut self.ids) {
            let mut certain = vec![];
            for guards in std::mem::take(&mut self.places[place].ways) {
                if guards.iter().any(|&guard| terms[guard].is_opaque) {
                    self.add_loose(place, owner, reach, &guards, terms);
                } else {
                    certain.push(guards);
                }
            }
            let mut possible = std::mem::take(&mut self.places[place].loose_ways);
            // What is only possible serves nothing but a proof.
            let is_lost = self.places[place].is_lost;
            possible.retain(|guards| !is_lost && !certain.iter().any(|way| implies(guards, way)));
            for (ways, is_certain) in [(certain, true), (possible, false)] {
                all.extend(ways.into_iter().map(|guards| Use {
                    owner,
                    reach,
                    guards,
                    is_certain,
                    place,
                }));
            }
        }
        all
    }
}

/// Adds `guards` to `ways`, unless one of them covers it. Returns false if there is no room.
fn add_way(ways: &mut Vec<Vec<TermId>>, mut guards: Vec<TermId>, terms: &Terms) -> bool {
    // What both arms of an `if` do doesn't depend on its test.
    while let Some(at) = ways
        .iter()
        .find_map(|way| needless_guard(&guards, way, terms))
    {
        guards.remove(at);
    }
    if ways.iter().any(|way| implies(&guards, way)) {
        return true;
    }
    ways.retain(|way| !implies(way, &guards));
    let has_room = ways.len() < MOST_WAYS;
    if has_room {
        ways.push(guards);
    }
    has_room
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
