//! Turns terms into the steps and claims of the formulas that launches are checked against.

use std::collections::BTreeMap;

use super::term::{Query, Term, TermId, Terms, ZERO};
use super::uses::{Reach, Use};
use crate::bounds::encode::Encoder;
use crate::bounds::formula::{Claim, MemoryUse, Origin, Step, StepIndex};
use crate::integer::types::range;

/// Builds one formula, in which each term is computed once.
pub(super) struct FormulaBuilder<'a> {
    terms: &'a Terms,
    encoder: Encoder,
    /// The terms that have a step so far.
    lowered: Vec<(TermId, StepIndex)>,
}

impl<'a> FormulaBuilder<'a> {
    pub(super) fn new(origin: Origin, terms: &'a Terms) -> Self {
        Self {
            terms,
            encoder: Encoder::new(origin),
            lowered: vec![],
        }
    }

    /// Adds a claim about term `id`. Returns false if the term is opaque or there is no room.
    pub(super) fn claim(&mut self, id: TermId, claim: &Claim) -> bool {
        self.step(id)
            .is_some_and(|step| self.encoder.add_claim(step, claim))
    }

    /// The formula's line of text. It is empty if no claim was added.
    pub(super) fn finish(self) -> String {
        self.encoder.finish()
    }

    /// The step that computes `id`, which is added if it is new. An opaque term has none.
    fn step(&mut self, id: TermId) -> Option<StepIndex> {
        // An iterator would be several times slower here in an unoptimised build.
        let lowered = &*self.lowered;
        let mut at = 0;
        while at < lowered.len() {
            if lowered[at].0 == id {
                return Some(lowered[at].1);
            }
            at += 1;
        }
        let step = self.add_step(id)?;
        self.lowered.push((id, step));
        Some(step)
    }

    fn add_step(&mut self, id: TermId) -> Option<StepIndex> {
        let node = &self.terms[id];
        let step = match node.term {
            Term::Opaque => return None,
            Term::Defined(value) => return self.step(value),
            Term::Iteration => return Some(self.encoder.add_counter()),
            Term::Number(value) => Step::Number(value),
            Term::Argument {
                param,
                offset,
                scalar,
            } => Step::Argument {
                param,
                offset,
                bytes: scalar.size(),
                is_signed: scalar.is_signed(),
            },
            Term::Length(param) => Step::Len(param),
            Term::ImageSize { param, dimension } => Step::ImageSize {
                param,
                dimension: dimension.into(),
            },
            Term::Launch(query, dimension) => match query {
                Query::GlobalId => Step::Variable(dimension.into()),
                Query::GlobalSize => Step::GlobalSize(dimension.into()),
                Query::GlobalOffset => Step::GlobalOffset(dimension.into()),
                Query::LocalSize => Step::LocalSize(dimension.into()),
                Query::WorkDim => Step::Dimensions,
            },
            Term::Binary(operation, left, right) => {
                Step::Binary(operation, self.step(left)?, self.step(right)?)
            }
            Term::Not(condition) => Step::Not(self.step(condition)?),
            Term::Select(test, first, second) => {
                Step::Select(self.step(test)?, self.step(first)?, self.step(second)?)
            }
            Term::Wrap(value, scalar) => Step::Wrap(self.step(value)?, range(scalar)),
            Term::Fit(value, range) => Step::Fit(self.step(value)?, range),
        };
        Some(self.encoder.add_step(step))
    }

    /// Adds `guards`, and then as many of `uses` as there is room for. Returns their number.
    fn add_guarded_uses(&mut self, guards: &[TermId], uses: &[&Use]) -> usize {
        for &guard in guards {
            let Some(step) = self.step(guard) else {
                return 0;
            };
            if !matches!(self.terms[guard].term, Term::Defined(_)) {
                self.encoder.add_step(Step::Assume(step));
            }
        }
        let mut added = 0;
        while added < uses.len() && self.add_use(uses[added]) {
            added += 1;
        }
        added
    }

    fn add_use(&mut self, used: &Use) -> bool {
        let param = used.param;
        match used.reach {
            Reach::Memory {
                index,
                unit,
                bytes,
                element,
            } => {
                let memory = MemoryUse {
                    param,
                    unit: unit.into(),
                    bytes: bytes.into(),
                    element: element.into(),
                };
                self.claim(index, &Claim::Memory(memory))
            }
            // Only the guards matter, so any step will do.
            Reach::Pixels(suffix) => self.claim(ZERO, &Claim::Pixels { param, suffix }),
        }
    }
}

/// Writes a formula for each set of guards, with the uses under it. Returns the uses that are too
/// large for any formula.
pub(super) fn write_uses<'u>(
    origin: Origin,
    uses: &'u [Use],
    terms: &Terms,
    out: &mut String,
) -> Vec<&'u Use> {
    let mut by_guards: BTreeMap<&[TermId], Vec<&Use>> = BTreeMap::new();
    for used in uses {
        by_guards.entry(&used.guards).or_default().push(used);
    }
    let mut too_large = vec![];
    for (guards, uses) in by_guards {
        let mut rest = &uses[..];
        while let [first, others @ ..] = rest {
            let mut builder = FormulaBuilder::new(origin, terms);
            let added = builder.add_guarded_uses(guards, rest);
            out.push_str(&builder.finish());
            if added == 0 {
                too_large.push(*first);
                rest = others;
            } else {
                rest = &rest[added..];
            }
        }
    }
    too_large
}
