//! Checks a launch against formulas, within a budget of work.
//!
//! One evaluation of a formula clears most launches. For the others, a closer look follows, and
//! then a search. Work is counted in steps that are computed, so that no clock decides a verdict.

use super::evaluate::{Evaluator, members};
use super::formula::{Claim, Formula, MOST_STEPS, Origin, Step, StepIndex, Storage};
use super::launch::LaunchView;
use super::low_bits;
use super::refusal::{self, Refusal};
use super::rigor::{Rigor, Verdict};
use super::search::{Goal, Outcome, Searcher, Witness};
use crate::integer::span::Span;

/// The work after which the check of a launch begins nothing new.
pub(super) const BUDGET: usize = 1500;
/// The work of getting ready for a formula.
const PREPARATION: usize = 4;

pub(super) struct Check<'a, L> {
    launch: &'a L,
    rigor: Rigor,
    pub(super) verdict: Verdict,
    /// The work so far.
    pub(super) work: usize,
    budget: usize,
    /// The work that is set aside to evaluate the remaining formulas once.
    reserve: usize,
}

impl<'a, L: LaunchView> Check<'a, L> {
    /// `reserve` is the size of all the formulas that will be checked.
    #[inline]
    pub(super) fn new(launch: &'a L, rigor: Rigor, budget: usize, reserve: usize) -> Self {
        let verdict = match rigor {
            Rigor::Unchecked | Rigor::Plain => Verdict::Undecided,
            Rigor::Guarded | Rigor::Strict => Verdict::Proved,
        };
        Self {
            launch,
            rigor,
            verdict,
            work: 0,
            budget,
            reserve,
        }
    }

    #[inline]
    pub(super) fn is_spent(&self) -> bool {
        self.work >= self.budget
    }

    /// Checks the next formula, unless that can't change the outcome.
    #[inline]
    pub(super) fn add(&mut self, formula: &Formula) -> Result<(), Refusal> {
        self.reserve = self.reserve.saturating_sub(formula.size());
        let can_refuse = formula.origin.can_refuse();
        if !can_refuse && self.verdict == Verdict::Undecided {
            return Ok(());
        }
        if self.is_spent() && formula.origin != Origin::Contract {
            self.verdict = Verdict::Undecided;
            return Ok(());
        }
        let outcome = self.run(formula);
        if outcome.is_err() && !can_refuse {
            self.verdict = Verdict::Undecided;
            return Ok(());
        }
        outcome
    }

    /// Refuses a launch in which a work-item gets past the steps of `formula` and breaks a claim.
    #[inline]
    pub(super) fn run(&mut self, formula: &Formula) -> Result<(), Refusal> {
        // Filling the largest array would take longer than evaluating a small formula.
        match formula.steps.len() {
            ..=4 => self.run_in(formula, &mut [Span::ALL; 4]),
            5..=32 => self.run_in(formula, &mut [Span::ALL; 32]),
            _ => self.run_in(formula, &mut [Span::ALL; MOST_STEPS]),
        }
    }

    fn run_in(&mut self, formula: &Formula, spans: &mut [Span]) -> Result<(), Refusal> {
        let mut evaluator = Evaluator::new(self.launch, &formula.steps, spans);
        let is_reached = evaluator.run();
        self.work += PREPARATION + evaluator.work + formula.claims.len();
        let may_be_undefined = evaluator.doubtful != 0 && self.minds_overflow(formula);
        let claims = if is_reached { &*formula.claims } else { &[] };
        for (step, claim) in claims {
            if !self.minds(claim) || spans[*step].lies_in(claim.allowed(self.launch)) {
                continue;
            }
            if let Claim::Holds(contract) = claim {
                return Err(refusal::broken_contract(contract, formula, spans));
            }
            if !self.is_aligned(formula, spans, *step, claim) {
                return self.examine(formula, spans);
            }
        }
        if may_be_undefined {
            return self.examine(formula, spans);
        }
        Ok(())
    }

    /// Whether breaking `claim` could change the outcome.
    #[inline]
    fn minds(&self, claim: &Claim) -> bool {
        self.rigor != Rigor::Plain || !matches!(claim, Claim::Aligned { .. })
    }

    /// The same for an overflow or a division by zero in `formula`.
    #[inline]
    fn minds_overflow(&self, formula: &Formula) -> bool {
        let spoils_proof = self.verdict == Verdict::Proved && formula.origin != Origin::Contract;
        spoils_proof || self.refuses_overflow(formula)
    }

    #[inline]
    fn refuses_overflow(&self, formula: &Formula) -> bool {
        self.rigor == Rigor::Strict && formula.origin == Origin::Certain(Storage::Parameters)
    }

    /// Whether `claim` is about alignment, and holds.
    fn is_aligned(
        &mut self,
        formula: &Formula,
        spans: &[Span],
        step: StepIndex,
        claim: &Claim,
    ) -> bool {
        let Claim::Aligned { alignment, .. } = *claim else {
            return false;
        };
        if self.is_spent() {
            return false;
        }
        self.work += PREPARATION + step;
        low_bits::is_zero(&formula.steps, spans, step, alignment)
    }

    /// The work that one look or search may begin. It leaves some for those after it, but a first
    /// region finds most overruns, so the reserve doesn't prevent that.
    fn share(&self) -> usize {
        let left = self.budget.saturating_sub(self.work);
        let spare = left.saturating_sub(self.reserve);
        (spare - spare / 4).max(left.min(1))
    }

    /// Decides a formula that one evaluation leaves in doubt.
    #[cold]
    fn examine(&mut self, formula: &Formula, spans: &mut [Span]) -> Result<(), Refusal> {
        let steps = &formula.steps;
        let is_hopeless = self.launch.grid().local.is_none() && formula.uses_group_size();
        if is_hopeless || self.is_spent() {
            self.verdict = Verdict::Undecided;
            return Ok(());
        }
        spans.fill(Span::ALL);
        let mut evaluator = Evaluator::new(self.launch, steps, spans);
        let is_reached = evaluator.run_closely(self.share() / 2);
        self.work += std::mem::take(&mut evaluator.work);

        let mut searcher = None;
        for (step, claim) in formula.claims.iter().filter(|_| is_reached) {
            let allowed = claim.allowed(self.launch);
            self.work += 1;
            if !self.minds(claim) || evaluator.spans[*step].lies_in(allowed) {
                continue;
            }
            let holds = match claim {
                _ if self.is_spent() => false,
                Claim::Aligned { .. } => self.is_aligned(formula, evaluator.spans, *step, claim),
                Claim::Pixels { .. } => false,
                _ => evaluator.tighten(*step, allowed, steps.len()),
            };
            self.work += std::mem::take(&mut evaluator.work);
            for forbidden in outside(allowed) {
                if holds || !evaluator.spans[*step].overlaps(forbidden) {
                    continue;
                }
                let goal = Goal {
                    steps: steps.len(),
                    target: *step,
                    forbidden,
                };
                if let Some(witness) = self.search(&mut searcher, steps, goal)
                    && let Some(refusal) = refusal::broken_claim(self.launch, claim, &witness)
                {
                    return Err(refusal);
                }
            }
        }
        for at in members(evaluator.doubtful) {
            if self.minds_overflow(formula) {
                self.check_defined(&mut searcher, formula, at)?;
            }
        }
        Ok(())
    }

    /// Looks for a work-item in which step `at` overflows or divides by zero.
    fn check_defined<'s>(
        &mut self,
        searcher: &mut Option<Searcher<'s, L>>,
        formula: &'s Formula,
        at: StepIndex,
    ) -> Result<(), Refusal>
    where
        'a: 's,
    {
        let goal = |target, forbidden| Goal {
            steps: at,
            target,
            forbidden,
        };
        match formula.steps[at] {
            Step::Fit(value, range) => {
                for forbidden in outside(range) {
                    let found = self.search(searcher, &formula.steps, goal(value, forbidden));
                    if let Some(witness) = found.filter(|_| self.refuses_overflow(formula)) {
                        return Err(refusal::overflow(self.launch, formula, range, &witness));
                    }
                }
            }
            Step::Binary(_, _, divisor) => {
                self.search(searcher, &formula.steps, goal(divisor, Span::point(0)));
            }
            _ => {}
        }
        Ok(())
    }

    /// A witness for `goal`. Unless there is certain to be none, the launch is no longer proved.
    fn search<'s>(
        &mut self,
        searcher: &mut Option<Searcher<'s, L>>,
        steps: &'s [Step],
        goal: Goal,
    ) -> Option<Witness>
    where
        'a: 's,
    {
        let mut outcome = Outcome::Undecided;
        if !self.is_spent() {
            let searcher = searcher.get_or_insert_with(|| Searcher::new(self.launch, steps));
            self.work += std::mem::take(&mut searcher.work);
            outcome = searcher.search(goal, self.share());
            self.work += std::mem::take(&mut searcher.work);
        }
        match outcome {
            Outcome::Never => return None,
            _ => self.verdict = Verdict::Undecided,
        }
        match outcome {
            Outcome::Found(witness) => Some(witness),
            _ => None,
        }
    }
}

/// The integers above `span`, and those below it.
fn outside(span: Span) -> [Span; 2] {
    [Span::at_least(span.high + 1), Span::at_most(span.low - 1)]
}
