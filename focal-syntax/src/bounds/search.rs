//! Looks for a work-item in which a step has a value that it must not have.
//!
//! A span only shows that a value is possible. To refuse a launch, we need a work-item for which
//! the formula, computed exactly, gives that value. A region that may hold one is halved until the
//! work-item is found or ruled out, or the work that was allowed is done.

use super::evaluate::{Evaluator, StepSet, members, steps_before, variable_span};
use super::formula::{DIMENSIONS, Formula, Step, StepIndex, VARIABLES};
use super::launch::LaunchView;
use crate::integer::operation::Operation;
use crate::integer::span::Span;

/// How often the steps are evaluated before a region is halved.
const ROUNDS: usize = 3;
/// The work of getting ready to go through the steps.
const PREPARATION: usize = 6;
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
    /// Whether the formula needs the size of a work-group, and the driver chooses that.
    is_hopeless: bool,
    has_probed: bool,
    /// The span of each step in the whole launch, once a search has begun.
    widest: &'a mut [Span],
    /// The steps whose spans depend on the region. It is None until a search has begun.
    varying: Option<StepSet>,
    /// The step of each variable that the formula has.
    variables: [Option<StepIndex>; VARIABLES],
    /// Whether a value is shifted by a count that varies.
    has_varying_shift: bool,
    spans: &'a mut [Span],
    /// The work since this was last cleared.
    pub(super) work: usize,
    /// The work at which the present search stops, even within a region.
    all_work: usize,
}

impl<'a, L: LaunchView> Searcher<'a, L> {
    /// `room` has two spans for each step.
    pub(super) fn new(launch: &'a L, formula: &'a Formula, room: &'a mut [Span]) -> Self {
        let (widest, spans) = room.split_at_mut(formula.steps.len());
        Self {
            launch,
            steps: &formula.steps,
            is_hopeless: launch.grid().local.is_none() && formula.uses_group_size(),
            has_probed: false,
            widest,
            varying: None,
            variables: formula.variables,
            has_varying_shift: false,
            spans,
            work: 0,
            all_work: usize::MAX,
        }
    }

    pub(super) fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Before any search, tries the last work-item and pass that `spans` leave. That finds most
    /// overruns.
    pub(super) fn probe(&mut self, goal: Goal, spans: &[Span]) -> Option<Witness> {
        if self.is_hopeless || std::mem::replace(&mut self.has_probed, true) {
            return None;
        }
        self.widest.fill(Span::ALL);
        self.witness_at(self.region(spans).map(|span| span.high), goal)
    }

    /// Begins no new region once its work has reached `most_work`, and stops at `all_work`.
    pub(super) fn search(&mut self, goal: Goal, most_work: usize, all_work: usize) -> Outcome {
        if self.is_hopeless || all_work == 0 {
            return Outcome::Undecided;
        }
        self.all_work = all_work;
        self.has_probed = true;
        if self.varying.is_none() {
            self.prepare();
        }
        let most_work = all_work.min(self.work + most_work);
        self.look_in(self.region(self.widest), goal, most_work, true)
    }

    fn prepare(&mut self) {
        let varying = Evaluator::new(self.launch, self.steps, self.widest).run_freely();
        self.has_varying_shift = members(varying).any(|at| match self.steps[at] {
            Step::Binary(Operation::Shl | Operation::Shr, _, count) => {
                self.widest[count].value().is_none()
            }
            _ => false,
        });
        self.varying = Some(varying);
        self.work += PREPARATION + self.steps.len();
    }

    /// The region that `spans` give. A variable that no step uses keeps its first value.
    fn region(&self, spans: &[Span]) -> Region {
        std::array::from_fn(|index| match self.variables[index] {
            Some(at) => spans[at],
            None => Span::point(variable_span(self.launch, index).low),
        })
    }

    fn look_in(
        &mut self,
        mut region: Region,
        goal: Goal,
        most_work: usize,
        is_whole: bool,
    ) -> Outcome {
        if self.work >= most_work {
            return Outcome::Undecided;
        }
        if !self.shrink(&mut region, goal) {
            return Outcome::Never;
        }
        let mut witness = self.witness_at_corners(&region, goal);
        if witness.is_none() && is_whole && self.variables[DIMENSIONS].is_some() {
            witness = self.witness_at_first_or_last_id(region, goal, most_work);
        }
        if let Some(witness) = witness {
            return Outcome::Found(witness);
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
            match self.look_in(region, goal, most_work, false) {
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
        let work_left = self.all_work.saturating_sub(self.work);
        let mut evaluator = self.evaluator(region);
        let mut is_possible = true;
        for _ in 0..ROUNDS {
            evaluator.has_narrowed = false;
            is_possible =
                evaluator.run_only(steps) && evaluator.require(goal.target, goal.forbidden);
            if !is_possible || !evaluator.has_narrowed || evaluator.work >= work_left {
                break;
            }
        }
        self.work += evaluator.work;
        for (span, step) in region.iter_mut().zip(self.variables) {
            *span = step.map_or(*span, |at| self.spans[at]);
        }
        is_possible
    }

    fn witness_at_corners(&mut self, region: &Region, goal: Goal) -> Option<Witness> {
        self.witness_at(region.map(|span| span.high), goal)
            .or_else(|| self.witness_at(region.map(|span| span.low), goal))
    }

    /// Where a loop's passes depend on the id, no work-item may be at a corner of the whole region.
    fn witness_at_first_or_last_id(
        &mut self,
        whole: Region,
        goal: Goal,
        most_work: usize,
    ) -> Option<Witness> {
        [whole.map(|span| span.high), whole.map(|span| span.low)]
            .into_iter()
            .find_map(|corner| {
                let mut region = whole;
                region[..DIMENSIONS].copy_from_slice(&corner.map(Span::point)[..DIMENSIONS]);
                if self.work >= most_work || !self.shrink(&mut region, goal) {
                    return None;
                }
                let middle = region.map(|span| span.low + (span.high - span.low) / 2);
                self.witness_at_corners(&region, goal)
                    .or_else(|| self.witness_at(middle, goal))
            })
    }

    fn witness_at(&mut self, point: [i128; VARIABLES], goal: Goal) -> Option<Witness> {
        if self.work >= self.all_work {
            return None;
        }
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
        self.varying.unwrap_or(StepSet::MAX) & steps_before(goal.steps)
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
        Evaluator::new(self.launch, self.steps, self.spans)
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
