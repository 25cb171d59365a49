//! Making any work size fast.
//!
//! A group size must divide the global size, so for a prime the driver falls back to groups of one.
//! If a kernel can't observe the launch's shape, we launch it in pieces instead: an aligned bulk,
//! and the rest at an offset.

use focal_syntax::bounds::{Bounds, Grid};

use super::stack;
use crate::base::sizes::volume;
use crate::device::{Device, DeviceKind, Quirk};
use crate::program::KernelInfo;

/// Starting this many work-groups costs about as much as one more launch.
const GROUPS_PER_LAUNCH: usize = 4096;

/// For speed, each dimension is cut in two at most once.
const USUAL_PIECES: usize = 8;

/// The longest side of a piece, for a driver whose work sizes have 32 bits.
const SHORT_SIDE: usize = 1 << 31;

/// The largest number that a driver's 32-bit signed variable holds.
pub(super) const MAX_SIGNED: usize = i32::MAX as usize;

/// Grids that together cover each id of a launch once.
#[derive(Debug)]
pub(super) struct Plan {
    pieces: Vec<Grid>,
    whole: Grid,
}

/// What a plan must respect.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// The group size to aim for, a power of two.
    budget: usize,
    shape: [usize; 3],
    /// A CPU driver compiles the kernel again for each group size, so small pieces share the size
    /// 1.
    compiles_per_size: bool,
    /// A CPU driver makes a group of each row up to this long. That streams better than rows that
    /// are cut in two.
    longest_row: usize,
    /// Whether a group of the driver's own choice could overflow its stack.
    may_overflow_stack: bool,
    /// Whether the driver counts a launch's sizes in 32 bits.
    sizes_have_32_bits: bool,
    /// The largest offset that a piece may have.
    max_offset: usize,
}

/// The group size to aim for.
pub(super) fn group_budget(info: &KernelInfo, device: &Device, bounds: &Bounds) -> usize {
    let best = if device.kind() == DeviceKind::Cpu {
        1024
    } else {
        256
    };
    1 << most_items(info, device, bounds).min(best).ilog2()
}

/// The largest group that we may choose.
pub(super) fn most_items(info: &KernelInfo, device: &Device, bounds: &Bounds) -> usize {
    info.max_group_size().min(stack::most_items(device, bounds))
}

/// Whether a group of the driver's own choice could overflow its stack.
pub(super) fn may_overflow_stack(info: &KernelInfo, device: &Device, bounds: &Bounds) -> bool {
    stack::most_items(device, bounds) < info.max_group_size()
}

impl Limits {
    pub(super) fn new(info: &KernelInfo, device: &Device, bounds: &Bounds) -> Self {
        let is_cpu = device.kind() == DeviceKind::Cpu;
        Self {
            budget: group_budget(info, device, bounds),
            may_overflow_stack: may_overflow_stack(info, device, bounds),
            shape: device.max_group_shape(),
            compiles_per_size: is_cpu,
            longest_row: if is_cpu {
                info.max_group_size().min(device.max_group_shape()[0])
            } else {
                0
            },
            sizes_have_32_bits: device.has_quirk(Quirk::WorkSizesHave32Bits),
            max_offset: if device.has_quirk(Quirk::OffsetsHave31Bits) {
                MAX_SIGNED
            } else {
                usize::MAX
            },
        }
    }
}

pub(super) fn largest_divisor(n: usize, at_most: usize) -> usize {
    (1..=at_most.min(n))
        .rev()
        .find(|&divisor| n.is_multiple_of(divisor))
        .unwrap_or(1)
}

/// Whether 32 bits can't count the work-items.
pub(super) fn is_huge(global: [usize; 3]) -> bool {
    volume(&global).is_none_or(|items| u32::try_from(items).is_err())
}

/// A large group that divides `global`.
pub(super) fn dividing_group(
    global: [usize; 3],
    mut budget: usize,
    shape: [usize; 3],
) -> [usize; 3] {
    std::array::from_fn(|d| {
        let side = largest_divisor(global[d], budget.min(shape[d]));
        budget /= side;
        side
    })
}

impl Plan {
    pub(super) fn new() -> Self {
        Self {
            pieces: Vec::with_capacity(USUAL_PIECES),
            whole: Grid::default(),
        }
    }

    #[inline]
    pub(super) fn pieces(&self) -> &[Grid] {
        &self.pieces
    }

    /// The grid that the pieces make up.
    pub(super) fn whole(&self) -> &Grid {
        &self.whole
    }

    /// Plans `grid`. It is cut into pieces only if `limits` are given for them.
    pub(super) fn remake(&mut self, grid: Grid, limits: Option<Limits>) {
        self.whole = grid;
        self.pieces.clear();
        if grid.global.contains(&0) {
            return;
        }
        match limits {
            Some(limits) if is_awkward(&grid, limits) => {
                self.cut(grid, [1; 3], 0, limits.budget, limits);
            }
            Some(limits) => self.push(grid, limits),
            None => self.pieces.push(grid),
        }
    }

    /// Adds `grid`, in parts if its sides are too long for the driver.
    fn push(&mut self, mut grid: Grid, limits: Limits) {
        if !limits.sizes_have_32_bits || !is_huge(grid.global) {
            return self.pieces.push(grid);
        }
        let local = *grid
            .local
            .get_or_insert_with(|| dividing_group(grid.global, limits.budget, limits.shape));
        let Some(dimension) = (0..3).find(|&d| grid.global[d] > SHORT_SIDE) else {
            return self.pieces.push(grid);
        };
        let size = grid.global[dimension];
        let side = SHORT_SIDE - SHORT_SIDE % local[dimension];
        for start in (0..size).step_by(side) {
            let mut part = grid;
            part.offset[dimension] += start;
            part.global[dimension] = side.min(size - start);
            self.push(part, limits);
        }
    }

    /// Chooses the group's sides from `dimension` on. The group may still grow `budget` times.
    fn cut(
        &mut self,
        grid: Grid,
        mut local: [usize; 3],
        dimension: usize,
        budget: usize,
        limits: Limits,
    ) {
        let items: usize = grid.global.iter().product();
        if limits.compiles_per_size && items < limits.budget {
            return self.push(
                Grid {
                    local: Some([1; 3]),
                    ..grid
                },
                limits,
            );
        }
        if dimension == grid.dimensions {
            return self.push(
                Grid {
                    local: Some(local),
                    ..grid
                },
                limits,
            );
        }

        let size = grid.global[dimension];
        let best_side = budget.min(limits.shape[dimension]).max(1);
        let divisor = largest_divisor(size, best_side);
        let groups_with = |side: usize| items / local.iter().product::<usize>() / side;
        let divisor_will_do = size <= best_side
            || 2 * divisor > best_side
            || groups_with(divisor) - groups_with(best_side) < GROUPS_PER_LAUNCH;
        // The bulk goes first if it can, because its memory is aligned there.
        let rest = size % best_side;
        let cut_at = [size - rest, rest]
            .into_iter()
            .find(|at| grid.offset[dimension] + at <= limits.max_offset);
        let Some(cut_at) = cut_at.filter(|_| !divisor_will_do) else {
            local[dimension] = divisor;
            return self.cut(grid, local, dimension + 1, budget / divisor, limits);
        };

        let mut first = grid;
        first.global[dimension] = cut_at;
        self.cut(first, local, dimension, budget, limits);

        let mut second = grid;
        second.global[dimension] = size - cut_at;
        second.offset[dimension] += cut_at;
        self.cut(second, local, dimension, budget, limits);
    }
}

/// Whether the driver would choose the group size, and might choose a slow or too large one.
fn is_awkward(grid: &Grid, limits: Limits) -> bool {
    let row = grid.global[0];
    let is_round = row.is_multiple_of(limits.budget);
    let row_is_a_group = (64..=limits.longest_row).contains(&row);
    let is_small = grid.global.iter().product::<usize>() <= GROUPS_PER_LAUNCH;
    let is_slow = !is_round && !row_is_a_group && !is_small;
    grid.local.is_none() && (is_slow || limits.may_overflow_stack)
}

#[cfg(test)]
mod tests {
    use super::{Grid, Limits, MAX_SIGNED, Plan};
    use crate::base::sizes::{overlap, pad};

    const GPU: Limits = Limits {
        budget: 256,
        shape: [1024, 1024, 64],
        compiles_per_size: false,
        longest_row: 0,
        may_overflow_stack: false,
        sizes_have_32_bits: false,
        max_offset: usize::MAX,
    };
    const CPU: Limits = Limits {
        budget: 1024,
        shape: [4096; 3],
        compiles_per_size: true,
        longest_row: 4096,
        may_overflow_stack: false,
        sizes_have_32_bits: false,
        max_offset: usize::MAX,
    };

    fn plan(size: &[usize], limits: Limits) -> Vec<Grid> {
        let global = pad(size, 1);
        let offset = std::array::from_fn(|d| if d < size.len() { 3 } else { 0 });
        let mut plan = Plan::new();
        plan.remake(
            Grid {
                dimensions: size.len(),
                offset,
                global,
                local: None,
            },
            Some(limits),
        );
        plan.pieces().to_vec()
    }

    #[test]
    fn round_and_small_sizes_are_left_to_the_driver() {
        for size in [&[1 << 24][..], &[1009], &[1024, 1021]] {
            assert!(
                matches!(plan(size, GPU)[..], [Grid { local: None, .. }]),
                "{size:?}"
            );
        }
        assert!(matches!(
            plan(&[4093, 4093], CPU)[..],
            [Grid { local: None, .. }]
        ));
    }

    #[test]
    fn a_prime_becomes_a_bulk_and_a_rest() {
        let pieces: Vec<_> = plan(&[16_777_213], GPU)
            .iter()
            .map(|p| (p.offset[0], p.global[0], p.local.unwrap()[0]))
            .collect();
        assert_eq!(pieces, [(3, 16_776_960, 256), (16_776_963, 253, 253)]);
    }

    /// The ids that a piece covers in one dimension.
    fn ids(piece: &Grid, dimension: usize) -> std::ops::Range<usize> {
        piece.offset[dimension]..piece.offset[dimension] + piece.global[dimension]
    }

    fn assert_tiled_with_few_valid_groups(size: [usize; 3], limits: Limits) {
        let pieces = plan(&size, limits);
        let items: usize = size.iter().product();
        let mut covered = 0;
        let mut groups = 0;
        for (index, piece) in pieces.iter().enumerate() {
            let piece_items: usize = piece.global.iter().product();
            covered += piece_items;
            assert!((0..3).all(|d| ids(piece, d).start >= 3 && ids(piece, d).end <= 3 + size[d]));
            for earlier in &pieces[..index] {
                assert!((0..3).any(|d| !overlap(&ids(piece, d), &ids(earlier, d))));
            }
            let Some(local) = piece.local else { continue };
            let group_items: usize = local.iter().product();
            assert!((0..3).all(|d| piece.global[d] % local[d] == 0 && local[d] <= limits.shape[d]));
            assert!(group_items <= limits.budget);
            groups += piece_items / group_items;
        }
        assert_eq!(covered, items);
        assert!(
            groups <= items / 32 + 4 * super::GROUPS_PER_LAUNCH,
            "{size:?}: {groups} groups"
        );
    }

    #[test]
    fn a_driver_that_counts_in_32_bits_gets_short_sides_and_group_sizes() {
        let limits = Limits {
            sizes_have_32_bits: true,
            ..GPU
        };
        for size in [
            [1 << 32, 1, 1],
            [(1 << 32) + 15, 1, 1],
            [3, (1 << 33) + 1, 1],
            [1 << 16, 1 << 16, 2],
        ] {
            assert_tiled_with_few_valid_groups(size, limits);
            for piece in plan(&size, limits) {
                assert!(piece.local.is_some(), "{size:?}");
                assert!(piece.global.iter().all(|&side| side <= 1 << 31), "{size:?}");
            }
        }
    }

    #[test]
    fn no_piece_starts_beyond_the_largest_offset() {
        let limits = Limits {
            max_offset: MAX_SIGNED,
            ..GPU
        };
        for x in [(1 << 31) - 1, (1 << 31) + 11, (1 << 32) + 15] {
            assert_tiled_with_few_valid_groups([x, 1, 1], limits);
            for piece in plan(&[x], limits) {
                assert!(piece.offset[0] <= MAX_SIGNED, "{x}");
            }
        }
        let no_room = Limits {
            max_offset: 4,
            ..GPU
        };
        assert_eq!(plan(&[16_777_213], no_room).len(), 1);
    }

    #[test]
    fn pieces_tile_the_grid_with_few_valid_groups() {
        let sides = [1, 2, 3, 61, 251, 257, 1000, 1031, 4093, 65_537];
        for x in sides {
            for y in sides {
                for z in sides {
                    assert_tiled_with_few_valid_groups([x, y, z], GPU);
                    assert_tiled_with_few_valid_groups([x, y, z], CPU);
                }
            }
        }
    }
}
