//! Looks for a work-item in which a step has a value that it must not have.
//!
//! A span only shows that a value is possible. To refuse a launch, we need a work-item for which
//! the formula, computed exactly, gives that value. A region that may hold one is halved until the
//! work-item is found or ruled out, or the work that was allowed is done.

use super::evaluate::{Evaluator, StepSet, members, variable_span};
use super::formula::{DIMENSIONS, MOST_STEPS, Step, StepIndex, VARIABLES};
use super::launch::LaunchView;
use crate::integer::operation::Operation;
use crate::integer::span::Span;

/// How often the steps are evaluated before a region is halved.
const ROUNDS: usize = 3;
/// The work of getting ready to go through the steps.
const PREPARATION: usize = 4;
/// More passes than a real loop is likely to make.
const UNLIKELY_PASSES: i128 = 1 << 28;
/// The most passes of a loop that doubles or halves its counter.
const SHIFTING_PASSES: i128 = 64;

/// A span for each global id and loop counter.
type Region = [Span; VARIABLES];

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

/// What is looked for: a work-item that gets past the first `steps` steps, with the value of step
/// `target` in `forbidden`.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) steps: usize,
    pub(super) target: StepIndex,
    pub(super) forbidden: Span,
}

/// The searches in one formula and one launch.
pub(super) struct Searcher<'a, L> {
    launch: &'a L,
    steps: &'a [Step],
    /// The span of each step in the whole launch.
    widest: [Span; MOST_STEPS],
    /// The steps whose spans depend on the region.
    varying: StepSet,
    /// The step of each variable that varies.
    variables: [Option<StepIndex>; VARIABLES],
    /// Whether a value is shifted by a count that varies.
    has_varying_shift: bool,
    spans: [Span; MOST_STEPS],
    /// The work since this was last cleared.
    pub(super) work: usize,
}

impl<'a, L: LaunchView> Searcher<'a, L> {
    pub(super) fn new(launch: &'a L, steps: &'a [Step]) -> Self {
        let mut widest = [Span::ALL; MOST_STEPS];
        let varying = Evaluator::new(launch, steps, &mut widest).run_freely();
        let mut variables = [None; VARIABLES];
        let mut has_varying_shift = false;
        for at in members(varying) {
            match steps[at] {
                Step::Variable(index) => variables[index] = Some(at),
                Step::Binary(Operation::Shl | Operation::Shr, _, count) => {
                    has_varying_shift |= widest[count].value().is_none();
                }
                _ => {}
            }
        }
        Self {
            launch,
            steps,
            widest,
            varying,
            variables,
            has_varying_shift,
            spans: widest,
            work: steps.len() + 8 * PREPARATION,
        }
    }

    /// Begins no new region once its work has reached `most_work`.
    pub(super) fn search(&mut self, goal: Goal, most_work: usize) -> Outcome {
        // A variable that no step uses keeps its first value.
        let region = std::array::from_fn(|index| match self.variables[index] {
            Some(at) => self.widest[at],
            None => Span::point(variable_span(self.launch, index).low),
        });
        self.look_in(region, goal, most_work)
    }

    fn look_in(&mut self, mut region: Region, goal: Goal, most_work: usize) -> Outcome {
        if self.work >= most_work {
            return Outcome::Undecided;
        }
        if !self.shrink(&mut region, goal) {
            return Outcome::Never;
        }
        for corner in [region.map(|span| span.high), region.map(|span| span.low)] {
            if let Some(witness) = self.witness_at(corner, goal) {
                return Outcome::Found(witness);
            }
        }
        let halved = self.variable_to_halve(&region);
        let Span { low, high } = region[halved];
        if low == high {
            return Outcome::Undecided;
        }
        let middle = low + (high - low) / 2;
        let mut outcome = Outcome::Never;
        for half in [Span::new(middle + 1, high), Span::new(low, middle)] {
            region[halved] = half;
            match self.look_in(region, goal, most_work) {
                Outcome::Never => {}
                Outcome::Undecided => outcome = Outcome::Undecided,
                found => return found,
            }
        }
        outcome
    }

    /// Cuts off the parts of `region` that can't hold a witness. Returns false if nothing is left.
    fn shrink(&mut self, region: &mut Region, goal: Goal) -> bool {
        let steps = self.steps_before(goal);
        let mut evaluator = self.evaluator(region);
        let mut is_possible = true;
        for _ in 0..ROUNDS {
            evaluator.has_narrowed = false;
            is_possible =
                evaluator.run_only(steps) && evaluator.require(goal.target, goal.forbidden);
            if !is_possible || !evaluator.has_narrowed {
                break;
            }
        }
        self.work += evaluator.work;
        for (span, step) in region.iter_mut().zip(self.variables) {
            *span = step.map_or(*span, |at| self.spans[at]);
        }
        is_possible
    }

    fn witness_at(&mut self, point: [i128; VARIABLES], goal: Goal) -> Option<Witness> {
        let steps = self.steps_before(goal);
        let mut evaluator = self.evaluator(&point.map(Span::point));
        let is_reached = evaluator.run_exactly(steps);
        self.work += evaluator.work;
        let span = self.spans[goal.target];
        if !is_reached || !span.lies_in(goal.forbidden) {
            return None;
        }
        Some(Witness {
            global_id: [point[0], point[1], point[2]],
            value: span.value()?,
        })
    }

    /// The steps that vary, and that a witness must get past.
    fn steps_before(&self, goal: Goal) -> StepSet {
        let beyond = StepSet::MAX.checked_shl(goal.steps as u32).unwrap_or(0);
        self.varying & !beyond
    }

    fn evaluator(&mut self, region: &Region) -> Evaluator<'_, L> {
        let len = self.steps.len();
        self.work += PREPARATION + len / 8;
        self.spans[..len].copy_from_slice(&self.widest[..len]);
        for (span, step) in region.iter().zip(self.variables) {
            if let Some(at) = step {
                self.spans[at] = *span;
            }
        }
        Evaluator::new(self.launch, self.steps, &mut self.spans)
    }

    /// Usually the widest variable. A loop counter whose end is not yet known comes last among
    /// those that can be halved, because halving the others usually tells where its loop ends. One
    /// that may count a shift comes first, because it has few values and changes the most.
    fn variable_to_halve(&self, region: &Region) -> usize {
        let priority = |&index: &usize| match region[index].high - region[index].low {
            width if index < DIMENSIONS => 2 * width,
            UNLIKELY_PASSES.. => 1,
            1..=SHIFTING_PASSES if self.has_varying_shift => i128::MAX,
            width => 2 * width,
        };
        (0..VARIABLES).max_by_key(priority).unwrap_or(0)
    }
}
