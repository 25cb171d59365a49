//! Making any work size fast.
//!
//! A group size must divide the global size, so given a prime the driver falls back to groups of one. A kernel that
//! can't observe the launch's shape is instead launched in pieces: an aligned bulk, and the rest at an offset.

use super::KernelInfo;
use crate::driver::Grid;
use crate::{Device, DeviceKind};

/// Starting this many work-groups costs about as much as one more launch.
const GROUPS_PER_LAUNCH: usize = 4096;

/// Each dimension is cut in two at most once.
const MAX_PIECES: usize = 8;

/// Grids that together cover each id of a launch once.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    pieces: [Grid; MAX_PIECES],
    count: usize,
}

/// What a plan must respect.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// The group size to aim for, a power of two.
    budget: usize,
    shape: [usize; 3],
    /// A CPU driver compiles the kernel again for each group size, so small pieces share the size 1.
    compiles_per_size: bool,
    /// A CPU driver makes a group of each row up to this long, which streams better than rows cut in two.
    longest_row: usize,
}

/// The group size to aim for.
pub(super) fn group_budget(info: &KernelInfo, device: &Device) -> usize {
    let best = if device.kind() == DeviceKind::Cpu {
        1024
    } else {
        256
    };
    1 << info.max_group_size.min(best).ilog2()
}

impl Limits {
    pub(super) fn new(info: &KernelInfo, device: &Device) -> Self {
        let is_cpu = device.kind() == DeviceKind::Cpu;
        Self {
            budget: group_budget(info, device),
            shape: device.max_group_shape(),
            compiles_per_size: is_cpu,
            longest_row: if is_cpu {
                info.max_group_size.min(device.max_group_shape()[0])
            } else {
                0
            },
        }
    }
}

fn largest_divisor(n: usize, at_most: usize) -> usize {
    (1..=at_most.min(n))
        .rev()
        .find(|&divisor| n.is_multiple_of(divisor))
        .unwrap_or(1)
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
    #[inline]
    pub(super) fn pieces(&self) -> &[Grid] {
        &self.pieces[..self.count]
    }

    /// Plans `grid`, in pieces only if `split` gives their limits.
    pub(super) fn remake(&mut self, grid: Grid, split: Option<Limits>) {
        self.count = 0;
        match split {
            _ if grid.global.contains(&0) => {}
            Some(limits) if grid.local.is_none() && is_awkward(&grid, limits) => {
                self.cut(grid, [1; 3], 0, limits.budget, limits)
            }
            _ => self.push(grid),
        }
    }

    fn push(&mut self, grid: Grid) {
        self.pieces[self.count] = grid;
        self.count += 1;
    }

    /// Chooses the group's sides from dimension `d` on, with `budget` times as many items still allowed.
    fn cut(&mut self, grid: Grid, mut local: [usize; 3], d: usize, budget: usize, limits: Limits) {
        let items: usize = grid.global.iter().product();
        if limits.compiles_per_size && items < limits.budget {
            return self.push(Grid {
                local: Some([1; 3]),
                ..grid
            });
        }
        if d == grid.dimensions {
            return self.push(Grid {
                local: Some(local),
                ..grid
            });
        }
        let (n, most) = (grid.global[d], budget.min(limits.shape[d]).max(1));
        let divisor = largest_divisor(n, most);
        let groups = |side: usize| items / local.iter().product::<usize>() / side;
        if n <= most || 2 * divisor > most || groups(divisor) - groups(most) < GROUPS_PER_LAUNCH {
            local[d] = divisor;
            return self.cut(grid, local, d + 1, budget / divisor, limits);
        }
        let (mut bulk, mut rest) = (grid, grid);
        bulk.global[d] = n - n % most;
        rest.global[d] = n % most;
        rest.offset[d] += bulk.global[d];
        self.cut(bulk, local, d, budget, limits);
        self.cut(rest, local, d, budget, limits);
    }
}

/// Whether the driver's own choice might be slow.
fn is_awkward(grid: &Grid, limits: Limits) -> bool {
    !grid.global[0].is_multiple_of(limits.budget)
        && !(64..=limits.longest_row).contains(&grid.global[0])
        && grid.global.iter().product::<usize>() > GROUPS_PER_LAUNCH
}

#[cfg(test)]
mod tests {
    use super::{Grid, Limits, Plan};

    const GPU: Limits = Limits {
        budget: 256,
        shape: [1024, 1024, 64],
        compiles_per_size: false,
        longest_row: 0,
    };
    const CPU: Limits = Limits {
        budget: 1024,
        shape: [4096; 3],
        compiles_per_size: true,
        longest_row: 4096,
    };

    fn plan(size: &[usize], limits: Limits) -> Vec<Grid> {
        let global = crate::range::pad(size, 1);
        let offset = std::array::from_fn(|d| if d < size.len() { 3 } else { 0 });
        let mut plan = Plan::default();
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

    #[test]
    fn pieces_tile_the_grid_with_few_valid_groups() {
        let sides = [1, 2, 3, 61, 251, 257, 1000, 1031, 4093, 65_537];
        for limits in [GPU, CPU] {
            for size in sides
                .iter()
                .flat_map(|&x| sides.iter().flat_map(move |&y| sides.map(|z| [x, y, z])))
            {
                let (pieces, items) = (plan(&size, limits), size.iter().product::<usize>());
                assert_eq!(
                    pieces
                        .iter()
                        .map(|p| p.global.iter().product::<usize>())
                        .sum::<usize>(),
                    items
                );
                let mut groups = 0;
                for (i, piece) in pieces.iter().enumerate() {
                    let span = |p: &Grid, d: usize| p.offset[d]..p.offset[d] + p.global[d];
                    assert!((0..3).all(|d| span(piece, d).start >= 3 && span(piece, d).end <= 3 + size[d]));
                    assert!(pieces[..i].iter().all(|other| {
                        (0..3).any(|d| !crate::order::overlap(&span(piece, d), &span(other, d)))
                    }));
                    let Some(local) = piece.local else { continue };
                    assert!((0..3).all(|d| piece.global[d] % local[d] == 0 && local[d] <= limits.shape[d]));
                    assert!(local.iter().product::<usize>() <= limits.budget);
                    groups +=
                        piece.global.iter().product::<usize>() / local.iter().product::<usize>();
                }
                assert!(
                    groups <= items / 32 + 4 * super::GROUPS_PER_LAUNCH,
                    "{size:?}: {groups} groups"
                );
            }
        }
    }
}
