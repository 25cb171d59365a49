//! Looks for a work-item at which a step has a value that it must not have.
//!
//! Spans only show that a value is possible, so a launch is refused for nothing less than a work-item at which the
//! formula, computed exactly, has it. A region that may hold one is halved until it does or can't.

use super::LaunchView;
use super::evaluate::{Evaluator, Region, whole};
use super::formula::{MOST_STEPS, Step, VARIABLES};
use super::span::Span;

/// The times that the steps are gone through before a region is halved.
const ROUNDS: usize = 3;
/// More passes than a real loop is likely to make.
const VAGUE_PASSES: i128 = 1 << 28;

pub(super) enum Outcome {
    Never,
    /// A work-item's global id, and the value there.
    Found([i128; 3], i128),
    Undecided,
}

struct Search<'a, L> {
    launch: &'a L,
    steps: &'a [Step],
    target: usize,
    forbidden: Span,
    /// The regions that may still be looked at.
    regions: &'a mut u32,
    spans: [Span; MOST_STEPS],
}

/// Looks in at most `regions` regions for a work-item that gets past `steps` with step `target` in `forbidden`.
pub(super) fn search(
    launch: &impl LaunchView,
    steps: &[Step],
    target: usize,
    forbidden: Span,
    regions: &mut u32,
) -> Outcome {
    let mut region: Region = std::array::from_fn(|index| Span::point(whole(launch, index).lo));
    variables(steps).for_each(|(_, index)| region[index] = whole(launch, index));
    Search {
        launch,
        steps,
        target,
        forbidden,
        regions,
        spans: [Span::ALL; MOST_STEPS],
    }
    .within(region)
}

/// The step and the index of each variable.
fn variables(steps: &[Step]) -> impl Iterator<Item = (usize, usize)> {
    steps
        .iter()
        .enumerate()
        .filter_map(|(at, step)| match *step {
            Step::Variable(index) => Some((at, index)),
            _ => None,
        })
}

impl<L: LaunchView> Search<'_, L> {
    fn evaluator(&mut self, region: &Region) -> Evaluator<'_, L> {
        let spans = &mut self.spans[..self.steps.len()];
        spans.fill(Span::ALL);
        variables(self.steps).for_each(|(at, index)| spans[at] = region[index]);
        Evaluator::new(self.launch, self.steps, spans)
    }

    fn within(&mut self, mut region: Region) -> Outcome {
        let Self {
            target, forbidden, ..
        } = *self;
        let Some(regions) = self.regions.checked_sub(1) else {
            return Outcome::Undecided;
        };
        *self.regions = regions;
        let mut evaluator = self.evaluator(&region);
        if !(0..ROUNDS).all(|_| evaluator.run() && evaluator.require(target, forbidden)) {
            return Outcome::Never;
        }
        variables(self.steps).for_each(|(at, index)| region[index] = self.spans[at]);
        for corner in [region.map(|span| span.hi), region.map(|span| span.lo)] {
            if self.evaluator(&corner.map(Span::point)).run_exactly()
                && let Some(value) = self.spans[target].value()
                && self.spans[target].lies_in(forbidden)
            {
                return Outcome::Found([corner[0], corner[1], corner[2]], value);
            }
        }
        let worth = |&index: &usize| match region[index].hi - region[index].lo {
            // Its loop's end is too vague as yet, and halving the others will tell more.
            VAGUE_PASSES.. if index >= 3 => 1,
            width => 2 * width,
        };
        let widest = (0..VARIABLES).max_by_key(worth).unwrap_or(0);
        let Span { lo, hi } = region[widest];
        if lo == hi {
            return Outcome::Undecided;
        }
        let (middle, mut outcome) = (lo + (hi - lo) / 2, Outcome::Never);
        for half in [Span::new(middle + 1, hi), Span::new(lo, middle)] {
            region[widest] = half;
            match self.within(region) {
                Outcome::Never => {}
                Outcome::Undecided => outcome = Outcome::Undecided,
                found => return found,
            }
        }
        outcome
    }
}
