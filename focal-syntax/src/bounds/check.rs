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
pub(super) const BUDGET: usize = 1000;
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
        let is_reached = evaluator.run(self.share() / 3);
        self.work += PREPARATION + std::mem::take(&mut evaluator.work) + formula.claims.len();
        let claims = if is_reached { &*formula.claims } else { &[] };
        let in_doubt = claims.iter().position(|(step, claim)| {
            self.minds(claim) && !evaluator.spans[*step].lies_in(claim.allowed(self.launch))
        });
        if in_doubt.is_none() && (evaluator.doubtful == 0 || !self.minds_overflow(formula)) {
            return Ok(());
        }
        self.examine(
            formula,
            &claims[in_doubt.unwrap_or(claims.len())..],
            evaluator,
        )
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

    /// The work that one look or search may begin. It leaves some for those after it, but a first
    /// region finds most overruns, so the reserve doesn't prevent that.
    fn share(&self) -> usize {
        let left = self.budget.saturating_sub(self.work);
        let spare = left.saturating_sub(self.reserve);
        (spare - spare / 4).max(left.min(1))
    }

    /// Decides a formula that one evaluation leaves in doubt.
    #[cold]
    fn examine(
        &mut self,
        formula: &Formula,
        claims: &[(StepIndex, Claim)],
        mut evaluator: Evaluator<L>,
    ) -> Result<(), Refusal> {
        let mut room = [Span::FALSE; 2 * MOST_STEPS];
        let mut searcher = Searcher::new(self.launch, formula, &mut room);
        self.work += 4 * PREPARATION;
        for (step, claim) in claims {
            if !self.minds(claim) || self.holds(formula, &mut evaluator, *step, claim) {
                continue;
            }
            if let Claim::Holds(contract) = claim {
                return Err(refusal::broken_contract(contract, formula, evaluator.spans));
            }
            self.check_claim(&mut searcher, (*step, claim), evaluator.spans)?;
        }
        for at in members(evaluator.doubtful) {
            if self.minds_overflow(formula) {
                self.check_defined(&mut searcher, formula, at)?;
            }
        }
        Ok(())
    }

    /// Whether a closer look shows that `claim` holds of `step`.
    fn holds(
        &mut self,
        formula: &Formula,
        evaluator: &mut Evaluator<L>,
        step: StepIndex,
        claim: &Claim,
    ) -> bool {
        let allowed = claim.allowed(self.launch);
        self.work += 1;
        let holds = match *claim {
            _ if evaluator.spans[step].lies_in(allowed) => true,
            _ if self.is_spent() => false,
            Claim::Holds(_) | Claim::Pixels { .. } => false,
            Claim::Aligned { alignment, .. } => {
                self.work += PREPARATION + step;
                low_bits::is_zero(&formula.steps, evaluator.spans, step, alignment)
            }
            _ => evaluator.tighten(step, allowed, formula.steps.len()),
        };
        self.work += std::mem::take(&mut evaluator.work);
        holds
    }

    /// Looks for a work-item that breaks a claim. `spans` are those of the first evaluation.
    fn check_claim(
        &mut self,
        searcher: &mut Searcher<L>,
        (target, claim): (StepIndex, &Claim),
        spans: &[Span],
    ) -> Result<(), Refusal> {
        for forbidden in outside(claim.allowed(self.launch)) {
            let goal = Goal {
                steps: searcher.step_count(),
                target,
                forbidden,
            };
            if spans[target].overlaps(forbidden)
                && let Some(witness) = self
                    .probe(searcher, goal, spans)
                    .or_else(|| self.search(searcher, goal))
                && let Some(refusal) = refusal::broken_claim(self.launch, claim, &witness)
            {
                return Err(refusal);
            }
        }
        Ok(())
    }

    /// Looks for a work-item in which step `at` overflows, divides by zero or raises a doubt.
    fn check_defined(
        &mut self,
        searcher: &mut Searcher<L>,
        formula: &Formula,
        at: StepIndex,
    ) -> Result<(), Refusal> {
        let goal = |target, forbidden| Goal {
            steps: at,
            target,
            forbidden,
        };
        match formula.steps[at] {
            Step::Fit(value, range) => {
                // Other ranges are only what the analysis expects of a loop.
                let is_signed = range.low < 0;
                let is_refused = self.refuses_overflow(formula) && is_signed;
                for forbidden in outside(range) {
                    let found = self.search(searcher, goal(value, forbidden));
                    if let Some(witness) = found.filter(|_| is_refused && !formula.may_skip(at)) {
                        return Err(refusal::overflow(self.launch, formula, range, &witness));
                    }
                }
            }
            Step::Binary(_, _, divisor) => _ = self.search(searcher, goal(divisor, Span::point(0))),
            Step::Doubt(condition) => _ = self.search(searcher, goal(condition, Span::TRUE)),
            _ => {}
        }
        Ok(())
    }

    fn probe(&mut self, searcher: &mut Searcher<L>, goal: Goal, spans: &[Span]) -> Option<Witness> {
        let witness = (!self.is_spent())
            .then(|| searcher.probe(goal, spans))
            .flatten();
        self.work += std::mem::take(&mut searcher.work);
        if witness.is_some() {
            self.verdict = Verdict::Undecided;
        }
        witness
    }

    /// A witness for `goal`. Unless there is certain to be none, the launch is no longer proved.
    fn search(&mut self, searcher: &mut Searcher<L>, goal: Goal) -> Option<Witness> {
        let outcome = searcher.search(goal, self.share(), self.budget.saturating_sub(self.work));
        self.work += std::mem::take(&mut searcher.work);
        let witness = match outcome {
            Outcome::Never => return None,
            Outcome::Found(witness) => Some(witness),
            Outcome::Undecided => None,
        };
        self.verdict = Verdict::Undecided;
        witness
    }
}

/// The integers above `span`, and those below it.
fn outside(span: Span) -> [Span; 2] {
    [Span::at_least(span.high + 1), Span::at_most(span.low - 1)]
}
