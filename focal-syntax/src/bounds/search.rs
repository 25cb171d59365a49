//! Looks for a work-item in which a step has a value that it must not have.
//!
//! A span only shows that a value is possible. To refuse a launch, we need a work-item for which
//! the formula, computed exactly, gives that value. A region that may hold one is halved until the
//! work-item is found or ruled out.

use std::cell::Cell;

use super::evaluate::{Evaluator, variable_span};
use super::formula::{DIMENSIONS, MOST_STEPS, Step, StepIndex, VARIABLES};
use super::launch::LaunchView;
use crate::integer::span::Span;

/// The regions that the searches of one launch may look at. When they are used up, a plain check
/// lets the launch pass and a strict one refuses it, so a strict one tries for longer.
const REGIONS: u32 = 400;
const STRICT_REGIONS: u32 = 50_000;
/// How often the steps are evaluated before a region is halved.
const ROUNDS: usize = 3;
/// More passes than a real loop is likely to make.
const UNLIKELY_PASSES: i128 = 1 << 28;

/// A span for each global id and loop counter.
type Region = [Span; VARIABLES];

/// The number of regions that may still be looked at for one launch.
pub(super) struct Budget(Cell<u32>);

impl Budget {
    #[inline]
    pub(super) fn new(strict: bool) -> Self {
        Self(Cell::new(if strict { STRICT_REGIONS } else { REGIONS }))
    }
}

pub(super) enum Outcome {
    Never,
    Found(Witness),
    Undecided,
}

/// A work-item, and the forbidden value that it computes.
pub(super) struct Witness {
    pub(super) global_id: [i128; DIMENSIONS],
    pub(super) value: i128,
}

struct Search<'a, L> {
    launch: &'a L,
    steps: &'a [Step],
    target: StepIndex,
    forbidden: Span,
    regions_left: u32,
    spans: [Span; MOST_STEPS],
}

/// Looks for a work-item that gets past `steps` with the value of step `target` in `forbidden`.
pub(super) fn search(
    launch: &impl LaunchView,
    steps: &[Step],
    target: StepIndex,
    forbidden: Span,
    budget: &Budget,
) -> Outcome {
    // A variable that no step uses keeps its first value.
    let mut region: Region =
        std::array::from_fn(|index| Span::point(variable_span(launch, index).low));
    for (_, index) in variables(steps) {
        region[index] = variable_span(launch, index);
    }
    let mut search = Search {
        launch,
        steps,
        target,
        forbidden,
        // The first region decides the usual cases, so every search gets at least that one.
        regions_left: budget.0.get().max(1),
        spans: [Span::ALL; MOST_STEPS],
    };
    let outcome = search.look_in(region);
    budget.0.set(search.regions_left);
    outcome
}

/// Each step that is a variable, with the index of that variable.
fn variables(steps: &[Step]) -> impl Iterator<Item = (StepIndex, usize)> {
    let numbered = steps.iter().enumerate();
    numbered.filter_map(|(at, step)| match *step {
        Step::Variable(index) => Some((at, index)),
        _ => None,
    })
}

impl<L: LaunchView> Search<'_, L> {
    fn look_in(&mut self, mut region: Region) -> Outcome {
        if self.regions_left == 0 {
            return Outcome::Undecided;
        }
        self.regions_left -= 1;
        if !self.shrink(&mut region) {
            return Outcome::Never;
        }
        for corner in [region.map(|span| span.high), region.map(|span| span.low)] {
            if let Some(witness) = self.witness_at(corner) {
                return Outcome::Found(witness);
            }
        }
        let halved = variable_to_halve(&region);
        let Span { low, high } = region[halved];
        if low == high {
            return Outcome::Undecided;
        }
        let middle = low + (high - low) / 2;
        let mut outcome = Outcome::Never;
        for half in [Span::new(middle + 1, high), Span::new(low, middle)] {
            region[halved] = half;
            match self.look_in(region) {
                Outcome::Never => {}
                Outcome::Undecided => outcome = Outcome::Undecided,
                found => return found,
            }
        }
        outcome
    }

    /// Cuts off the parts of `region` that can't hold a witness. Returns false if nothing is left.
    fn shrink(&mut self, region: &mut Region) -> bool {
        let target = self.target;
        let forbidden = self.forbidden;
        let mut evaluator = self.evaluator(region);
        for _ in 0..ROUNDS {
            if !evaluator.run() || !evaluator.require(target, forbidden) {
                return false;
            }
        }
        for (at, index) in variables(self.steps) {
            region[index] = self.spans[at];
        }
        true
    }

    fn witness_at(&mut self, point: [i128; VARIABLES]) -> Option<Witness> {
        let is_reached = self.evaluator(&point.map(Span::point)).run_exactly();
        let span = self.spans[self.target];
        if !is_reached || !span.lies_in(self.forbidden) {
            return None;
        }
        Some(Witness {
            global_id: [point[0], point[1], point[2]],
            value: span.value()?,
        })
    }

    fn evaluator(&mut self, region: &Region) -> Evaluator<'_, L> {
        let spans = &mut self.spans[..self.steps.len()];
        spans.fill(Span::ALL);
        for (at, index) in variables(self.steps) {
            spans[at] = region[index];
        }
        Evaluator::new(self.launch, self.steps, spans)
    }
}

/// The widest variable. A loop counter whose end is not yet known comes last among those that can
/// be halved, because halving the others usually tells where its loop ends.
fn variable_to_halve(region: &Region) -> usize {
    let priority = |&index: &usize| {
        let width = region[index].high - region[index].low;
        let is_open_counter = index >= DIMENSIONS && width >= UNLIKELY_PASSES;
        if is_open_counter { 1 } else { 2 * width }
    };
    (0..VARIABLES).max_by_key(priority).unwrap_or(0)
}
