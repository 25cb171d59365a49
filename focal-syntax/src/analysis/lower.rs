//! Turns terms into the steps and claims of the formulas that launches are checked against.

use std::collections::{BTreeMap, BTreeSet};

use super::term::{Query, Term, TermId, Terms};
use super::uses::{MOST_GUARDS, Owner, Reach, Use};
use crate::bounds::encode::Encoder;
use crate::bounds::formula::{ArrayUse, Claim, MOST_STEPS, MemoryUse, Origin, Step, StepIndex};
use crate::integer::span::Span;
use crate::integer::types::range;
use crate::symbols::Symbols;

const ANY_64_BITS: Span = Span::new(i64::MIN as i128, u64::MAX as i128);

/// Builds one formula, in which each term is computed once.
pub(super) struct FormulaBuilder<'a> {
    terms: &'a Terms,
    encoder: Encoder,
    /// The terms that have a step so far.
    lowered: Vec<(TermId, StepIndex)>,
    /// The conditions that have a [`Step::Doubt`] so far.
    doubts: Vec<TermId>,
}

impl<'a> FormulaBuilder<'a> {
    pub(super) fn new(origin: Origin, terms: &'a Terms) -> Self {
        Self {
            terms,
            encoder: Encoder::new(origin),
            lowered: vec![],
            doubts: vec![],
        }
    }

    /// Adds a claim about term `id`. Returns false if there is no room.
    pub(super) fn claim(&mut self, id: TermId, claim: &Claim) -> bool {
        self.step(id)
            .is_some_and(|step| self.encoder.add_claim(step, claim))
    }

    /// The formula's line of text. It is empty if no claim was added.
    pub(super) fn finish(self) -> String {
        self.encoder.finish()
    }

    /// The step that computes `id`, which is added if it is new. An opaque term that may be
    /// any number has none.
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
        if self.lowered.len() > MOST_STEPS + MOST_GUARDS {
            return None;
        }
        let node = &self.terms[id];
        let step = match node.term {
            Term::Opaque if node.range.lies_in(ANY_64_BITS) => Step::Unknown(node.range),
            Term::Opaque => return None,
            Term::Defined(value) | Term::Whole(value) => return self.step(value),
            Term::Unless(value, doubt) => {
                self.add_doubt(doubt)?;
                return self.step(value);
            }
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
            Term::IsGiven(param) => Step::IsGiven(param),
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

    fn add_doubt(&mut self, condition: TermId) -> Option<()> {
        if !self.doubts.contains(&condition) {
            let step = self.step(condition)?;
            self.encoder.add_step(Step::Doubt(step));
            self.doubts.push(condition);
        }
        Some(())
    }

    /// Adds `guards`, and then as many of `uses` as there is room for. Returns their number.
    fn add_guarded_uses(&mut self, guards: &[TermId], uses: &[&Use], symbols: &Symbols) -> usize {
        for &guard in guards {
            let Some(step) = self.step(guard) else {
                return 0;
            };
            if !matches!(self.terms[guard].term, Term::Defined(_)) {
                self.encoder.add_step(Step::Assume(step));
            }
        }
        let mut added = 0;
        while added < uses.len() && self.add_use(uses[added], symbols) {
            added += 1;
        }
        added
    }

    fn add_use(&mut self, used: &Use, symbols: &Symbols) -> bool {
        let claim = match (used.owner, used.reach) {
            (Owner::Param(param), Reach::Memory(bytes)) => Claim::Memory(MemoryUse {
                param,
                unit: bytes.unit.into(),
                bytes: bytes.count.into(),
                element: bytes.element.into(),
            }),
            (Owner::Array(array), Reach::Memory(bytes)) => Claim::Array(ArrayUse {
                unit: bytes.unit.into(),
                bytes: bytes.count.into(),
                element: bytes.element.into(),
                length: array.length.into(),
                name: symbols.text(array.name).to_owned() + &"[…]".repeat(array.rows.into()),
            }),
            (
                _,
                Reach::Aligned {
                    alignment, name, ..
                },
            ) => Claim::Aligned {
                alignment: alignment.into(),
                name: symbols.text(name).into(),
            },
            (Owner::Param(param), Reach::Coordinate { dimension, .. }) => {
                let dimension = dimension.into();
                Claim::Coordinate { param, dimension }
            }
            (Owner::Param(param), Reach::Pixels(suffix)) => Claim::Pixels { param, suffix },
            (Owner::Array(_), _) => return false,
        };
        self.claim(used.reach.term(), &claim)
    }
}

#[derive(Default)]
pub(super) struct Written<'u> {
    pub(super) text: String,
    /// The uses that are too large for any formula.
    pub(super) too_large: Vec<&'u Use>,
}

/// Writes a formula for each origin and set of guards, with the uses under it.
pub(super) fn write_uses<'u>(uses: &'u [Use], terms: &Terms, symbols: &Symbols) -> Written<'u> {
    let mut groups: BTreeMap<(Origin, &[TermId]), Vec<&Use>> = BTreeMap::new();
    for used in uses {
        let key = (used.origin(), &*used.guards);
        groups.entry(key).or_default().push(used);
    }
    let mut written = Written::default();
    let mut lines = BTreeSet::new();
    for ((origin, guards), uses) in groups {
        let mut rest = &uses[..];
        while let [first, others @ ..] = rest {
            let mut builder = FormulaBuilder::new(origin, terms);
            let added = builder.add_guarded_uses(guards, rest, symbols);
            let line = builder.finish();
            // Loops with the same heading give the same line.
            if !lines.contains(&line) {
                written.text += &line;
                lines.insert(line);
            }
            if added == 0 {
                written.too_large.push(*first);
                rest = others;
            } else {
                rest = &rest[added..];
            }
        }
    }
    written
}
