//! Checks a launch against the claims of one formula.
//!
//! One evaluation of the steps clears most launches. The others are decided by a search.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::Ordering::Relaxed;

use super::evaluate::Evaluator;
use super::formula::{Claim, Formula, MOST_STEPS, MemoryUse, Step, StepIndex};
use super::launch::LaunchView;
use super::refusal::{self, Refusal};
use super::search::{Budget, Outcome, search};
use crate::integer::span::Span;

struct Check<'a, L> {
    formula: &'a Formula,
    launch: &'a L,
    strict: bool,
    budget: &'a Budget,
}

#[inline]
pub(super) fn check(
    formula: &Formula,
    launch: &impl LaunchView,
    strict: bool,
    budget: &Budget,
) -> Result<(), Refusal> {
    let check = Check {
        formula,
        launch,
        strict,
        budget,
    };
    // Filling the largest array would take longer than evaluating a small formula.
    match formula.steps.len() {
        ..=4 => check.run(&mut [Span::ALL; 4]),
        5..=24 => check.run(&mut [Span::ALL; 24]),
        _ => check.run(&mut [Span::ALL; MOST_STEPS]),
    }
}

impl<L: LaunchView> Check<'_, L> {
    fn run(&self, spans: &mut [Span]) -> Result<(), Refusal> {
        let mut evaluator = Evaluator::new(self.launch, &self.formula.steps, spans);
        let is_reached = evaluator.run();
        let may_overflow = self.strict && evaluator.dropped_overflows;
        let claims = if is_reached {
            &self.formula.claims[..]
        } else {
            &[]
        };
        let all_hold = claims
            .iter()
            .all(|(step, claim)| spans[*step].lies_in(self.allowed(claim)));
        if all_hold && !may_overflow {
            return Ok(());
        }
        self.examine(claims, spans, may_overflow)
    }

    /// The values that a claim's step may have.
    #[inline]
    fn allowed(&self, claim: &Claim) -> Span {
        match claim {
            Claim::Memory(used) => used.allowed_indices(self.launch),
            Claim::Pixels { param, suffix } if self.launch.pixel_suffix(*param) != Some(suffix) => {
                Span::NONE
            }
            Claim::Holds(_) => Span::TRUE,
            Claim::Pixels { .. } | Claim::Show(_) => Span::ALL,
        }
    }

    /// Decides a launch that one evaluation leaves in doubt.
    ///
    /// A search is slow, so it is skipped if the numbers are those of the last launch that passed.
    /// That is the case when a program only swaps its buffers between launches.
    #[cold]
    fn examine(
        &self,
        claims: &[(StepIndex, Claim)],
        spans: &[Span],
        may_overflow: bool,
    ) -> Result<(), Refusal> {
        let digest = self.digest(claims, spans);
        if self.formula.last_passed.load(Relaxed) == digest {
            return Ok(());
        }
        for (step, claim) in claims {
            if spans[*step].lies_in(self.allowed(claim)) {
                continue;
            }
            match claim {
                Claim::Memory(used) => self.check_memory(*step, spans[*step], used)?,
                Claim::Pixels { param, suffix } => self.check_pixels(*step, *param, suffix)?,
                Claim::Holds(contract) => {
                    return Err(refusal::broken_contract(contract, self.formula, spans));
                }
                Claim::Show(_) => {}
            }
        }
        if may_overflow {
            self.check_overflow()?;
        }
        self.formula.last_passed.store(digest, Relaxed);
        Ok(())
    }

    fn digest(&self, claims: &[(StepIndex, Claim)], spans: &[Span]) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.strict.hash(&mut hasher);
        self.launch.grid().global.hash(&mut hasher);
        self.launch.grid().offset.hash(&mut hasher);
        spans.hash(&mut hasher);
        for (_, claim) in claims {
            self.allowed(claim).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Refuses a launch in which the index at `step`, which lies in `indices`, leaves its buffer.
    fn check_memory(
        &self,
        step: StepIndex,
        indices: Span,
        used: &MemoryUse,
    ) -> Result<(), Refusal> {
        let allowed = used.allowed_indices(self.launch);
        for forbidden in outside(allowed) {
            if !indices.overlaps(forbidden) {
                continue;
            }
            match self.search(&self.formula.steps, step, forbidden) {
                Outcome::Found(witness) => {
                    return Err(refusal::overrun(self.launch, used, &witness));
                }
                Outcome::Undecided if self.strict => {
                    return Err(refusal::undecided(self.launch, used.param));
                }
                Outcome::Never | Outcome::Undecided => {}
            }
        }
        Ok(())
    }

    /// Refuses a launch in which some work-item reaches a use of an image with the wrong pixels.
    fn check_pixels(&self, step: StepIndex, param: usize, suffix: &str) -> Result<(), Refusal> {
        match self.search(&self.formula.steps, step, Span::ALL) {
            Outcome::Found(_) => Err(refusal::wrong_pixels(self.launch, param, suffix)),
            Outcome::Never | Outcome::Undecided => Ok(()),
        }
    }

    /// Refuses a launch in which an index, a guard or a loop may leave the range that C defines.
    fn check_overflow(&self) -> Result<(), Refusal> {
        let steps = &self.formula.steps;
        for (at, &step) in steps.iter().enumerate() {
            let Step::Fit(value, range) = step else {
                continue;
            };
            for forbidden in outside(range) {
                let outcome = self.search(&steps[..at], value, forbidden);
                let witness = match &outcome {
                    Outcome::Never => continue,
                    Outcome::Found(witness) => Some(witness),
                    Outcome::Undecided => None,
                };
                return Err(refusal::overflow(self.launch, self.formula, range, witness));
            }
        }
        Ok(())
    }

    fn search(&self, steps: &[Step], target: StepIndex, forbidden: Span) -> Outcome {
        search(self.launch, steps, target, forbidden, self.budget)
    }
}

/// The integers above `span`, and those below it.
fn outside(span: Span) -> [Span; 2] {
    [Span::at_least(span.high + 1), Span::at_most(span.low - 1)]
}
