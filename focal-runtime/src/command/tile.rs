//! Chooses a work-group that fits the arrays which a kernel indexes by its local ids.
//!
//! A kernel that declares `local float tile[16][16]` is written for groups of 16 by 16. So we look
//! for the largest group that fits, and among those for the squarest.

use focal_syntax::bounds::ArrayUses;

use super::plan::largest_divisor;
use crate::base::range::Range;

type Group = [usize; 3];

/// A side that no device allows. Arrays that fit it set no limit.
const ENDLESS_SIDE: usize = 1 << 14;

/// What a group must respect, besides the arrays.
pub(super) struct Room<'a> {
    pub(super) range: &'a Range,
    /// For each dimension, whether an index depends on the group's side in it.
    pub(super) sides_in_arrays: [bool; 3],
    pub(super) most_items: usize,
    pub(super) shape: Group,
    /// The group for a kernel whose arrays set no limit.
    pub(super) usual: Group,
    /// Whether something other than the arrays asks for that group, so that it is kept if it fits.
    pub(super) prefers_usual: bool,
}

/// The outcome of the last search. It serves every work size, for as long as it fits.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    /// None if the arrays set no limit.
    largest: Option<Group>,
    uses: ArrayUses,
}

impl Room<'_> {
    /// A group that `fits`, if there is one. It searches only if `last` no longer serves.
    pub(super) fn choose(
        &self,
        last: &mut Option<Tile>,
        fits: impl Fn(Group, ArrayUses) -> bool,
    ) -> Group {
        if self.prefers_usual && fits(self.usual, ArrayUses::Certain) {
            return self.usual;
        }
        let searches = [ArrayUses::All, ArrayUses::Certain].into_iter();
        let found = searches.filter_map(|uses| self.search(uses, |group| fits(group, uses)));
        for tile in last.iter().copied().chain(found) {
            let group = tile.largest.map_or(self.usual, |group| self.within(group));
            if fits(group, tile.uses) {
                *last = Some(tile);
                return group;
            }
        }
        self.usual
    }

    /// The largest group within `largest` that the work size and the device allow.
    fn within(&self, largest: Group) -> Group {
        let mut items = self.most_items;
        std::array::from_fn(|dimension| {
            let mut side = largest[dimension].min(self.shape[dimension]).min(items);
            if dimension >= self.range.dimensions {
                side = 1;
            } else if !self.range.round_up {
                side = largest_divisor(self.range.global[dimension], side);
            }
            items /= side;
            side
        })
    }

    /// A group with `side` in each dimension that an index depends on. In any other dimension,
    /// work-items would share their elements.
    fn square(&self, side: usize) -> Group {
        std::array::from_fn(|dimension| {
            let is_used = self.sides_in_arrays[dimension] && dimension < self.range.dimensions;
            if is_used { side } else { 1 }
        })
    }

    fn search(&self, uses: ArrayUses, fits: impl Fn(Group) -> bool) -> Option<Tile> {
        if fits(self.square(ENDLESS_SIDE)) && fits(self.usual) {
            let largest = None;
            return Some(Tile { largest, uses });
        }
        let is_allowed = |group: Group| {
            (0..3).all(|dimension| group[dimension] <= self.shape[dimension])
                && group.iter().product::<usize>() <= self.most_items
                && fits(group)
        };
        // Small groups may not fit either, as with `tile[get_local_size(0) - 2]`.
        let mut powers = (0..ENDLESS_SIDE.ilog2())
            .rev()
            .map(|exponent| 1 << exponent);
        let power = powers.find(|&side| is_allowed(self.square(side)))?;
        let side = last_good(power, 2 * power, |side| is_allowed(self.square(side)));
        let mut group = self.square(side);
        for dimension in (0..3).filter(|&dimension| self.square(2)[dimension] > 1) {
            let with =
                |side| std::array::from_fn(|at| if at == dimension { side } else { group[at] });
            let mut side = last_good(side, ENDLESS_SIDE, |side| is_allowed(with(side)));
            // A row such as that of `tile[16][17]` has one element more to avoid bank conflicts.
            if side > 8 && (side - 1).is_power_of_two() {
                side -= 1;
            }
            group[dimension] = side;
        }
        let largest = Some(group);
        Some(Tile { largest, uses })
    }
}

/// The last number from `good` on, and before `bad`, that `is_good`.
fn last_good(mut good: usize, mut bad: usize, is_good: impl Fn(usize) -> bool) -> usize {
    // The first is usually the answer.
    let mut next = good + 1;
    while next < bad {
        if is_good(next) {
            good = next;
        } else {
            bad = next;
        }
        next = (good + bad).div_ceil(2);
    }
    good
}
