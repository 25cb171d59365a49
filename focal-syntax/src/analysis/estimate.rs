//! What can be said of an index before any launch.
//!
//! An index that no launch affects is often certain to fit its array, and then needs no formula. An
//! index that data affects deserves one only if something holds it to a range that can fit.

use super::reach::{Owner, Reach};
use super::term::{LAUNCH, Term, TermId, Terms};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::inverse::operands;
use crate::integer::operation::Operation;
use crate::integer::span::{Span, divide_down};

/// What stands for any number that a launch gives.
const SMALL: Span = Span::new(1, 2);
/// The indices that an ordinary buffer has. It lacks the last value of 16 bits, because such a
/// type says nothing about a buffer's length.
const ORDINARY: Span = Span::new(0, u16::MAX as i128 - 1);

/// Whether a use under `guards` gets what it needs in every launch.
pub(super) fn always_holds(owner: Owner, reach: Reach, guards: &[TermId], terms: &Terms) -> bool {
    let index = reach.term();
    let Some(allowed) = fixed_limits(owner, reach) else {
        return false;
    };
    if let Some(number) = terms.as_number(index) {
        return Span::point(number).lies_in(allowed);
    }
    if terms[index].leaves & LAUNCH != 0 {
        return false;
    }
    let mut guards = related(index, guards, terms, |_| true);
    let is_needed = |guard: TermId| matches!(terms[guard].term, Term::Defined(_));
    let has_launch = |guard: TermId| terms[guard].leaves & LAUNCH != 0;
    guards.retain(|&guard| is_needed(guard) || !has_launch(guard));
    !guards.iter().any(|&guard| has_launch(guard)) && fits(index, &guards, allowed, terms)
}

/// Those of `guards` that a formula for a possible use should have. It is None if no ordinary
/// launch would be proved.
pub(super) fn useful_guards(
    owner: Owner,
    reach: Reach,
    guards: &[TermId],
    terms: &mut Terms,
) -> Option<Vec<TermId>> {
    let index = reach.term();
    let mut single = vec![];
    for &guard in guards {
        split(guard, terms, &mut single);
    }
    let related = related(index, &single, terms, |guard| terms[guard].is_opaque);
    let has_data = terms[index].is_opaque || related.iter().any(|&id| terms[id].is_opaque);
    let is_useful = |guard: &TermId| related.contains(guard) || !terms[*guard].is_opaque;
    let allowed = fixed_limits(owner, reach).unwrap_or(ORDINARY);
    let known: Vec<TermId> = single
        .iter()
        .copied()
        .filter(|id| !terms[*id].is_opaque)
        .collect();
    single.retain(is_useful);
    if has_data && fits(index, &single, allowed, terms) {
        return Some(single);
    }
    (!terms[index].is_opaque).then_some(known)
}

/// The values that the term of `reach` may have, if no launch affects them.
fn fixed_limits(owner: Owner, reach: Reach) -> Option<Span> {
    match (owner, reach) {
        (_, Reach::Aligned { .. }) => Some(Span::point(0)),
        (Owner::Array(array), Reach::Memory(bytes)) => {
            let size = i128::from(array.length) * i128::from(bytes.element);
            let room = size - i128::from(bytes.count);
            Some(Span::new(0, divide_down(room, bytes.unit.into())))
        }
        _ => None,
    }
}

/// Adds the conditions that `guard` joins to `single`.
fn split(guard: TermId, terms: &mut Terms, single: &mut Vec<TermId>) {
    let opened = match terms[guard].term {
        Term::Whole(inner) => inner,
        Term::Not(whole) => match terms[whole].term {
            Term::Whole(inner) => terms.not(inner),
            _ => guard,
        },
        _ => guard,
    };
    match terms.conjuncts(opened) {
        Some((first, second)) => {
            split(first, terms, single);
            split(second, terms, single);
        }
        None => single.push(opened),
    }
}

/// The guards that may say something about `index`, directly or through others for which `spreads`
/// holds.
fn related(
    index: TermId,
    guards: &[TermId],
    terms: &Terms,
    spreads: impl Fn(TermId) -> bool,
) -> Vec<TermId> {
    let mut leaves = terms[index].leaves & !LAUNCH;
    let mut earlier = 0;
    while leaves != earlier {
        earlier = leaves;
        for &guard in guards {
            if terms[guard].leaves & leaves != 0 && spreads(guard) {
                leaves |= terms[guard].leaves & !LAUNCH;
            }
        }
    }
    let guards = guards.iter().copied();
    guards
        .filter(|&guard| terms[guard].leaves & leaves != 0)
        .collect()
}

/// Whether `index` lies in `allowed` and nothing overflows, in a small launch.
fn fits(index: TermId, guards: &[TermId], allowed: Span, terms: &Terms) -> bool {
    let mut estimate = Estimate {
        terms,
        narrowed: vec![],
        may_overflow: false,
    };
    for &guard in guards {
        estimate.span(guard);
        estimate.narrow(guard, Span::TRUE);
    }
    estimate.span(index).lies_in(allowed) && !estimate.may_overflow
}

struct Estimate<'a> {
    terms: &'a Terms,
    /// What the guards so far say about some terms.
    narrowed: Vec<(TermId, Span)>,
    may_overflow: bool,
}

impl Estimate<'_> {
    fn span(&mut self, id: TermId) -> Span {
        let node = &self.terms[id];
        let mut span = match node.term {
            Term::Number(value) => return Span::point(value),
            _ if node.leaves == LAUNCH && node.range == Span::CONDITION => return node.range,
            _ if node.leaves == LAUNCH => return SMALL,
            _ if self.terms.is_large(id) => {
                self.may_overflow = true;
                return node.range;
            }
            Term::Binary(operation, left, right) => {
                let right = self.span(right);
                let divides = matches!(operation, Operation::Div | Operation::Rem);
                self.may_overflow |= divides && right.has_zero();
                self.span(left).apply(operation, right)
            }
            Term::Not(condition) => self.span(condition).not(),
            Term::Select(test, first, second) => {
                self.span(test);
                self.span(first).hull(self.span(second))
            }
            Term::Wrap(value, _) => self.span(value).wrap(node.range),
            Term::Fit(value, range) => {
                let span = self.span(value);
                self.may_overflow |= !span.lies_in(range);
                span
            }
            Term::Unless(value, doubt) => {
                let is_left_to_launch = self.terms[doubt].leaves == LAUNCH;
                self.may_overflow |= !is_left_to_launch && self.span(doubt) != Span::FALSE;
                self.span(value)
            }
            Term::Defined(value) => {
                self.span(value);
                Span::TRUE
            }
            Term::Whole(condition) => self.span(condition),
            _ => node.range,
        };
        for &(narrowed, known) in &self.narrowed {
            if narrowed == id && span.overlaps(known) {
                span = span.intersection(known);
            }
        }
        span
    }

    fn narrow(&mut self, id: TermId, wanted: Span) {
        let node = &self.terms[id];
        if node.leaves & !LAUNCH == 0
            || matches!(node.term, Term::Defined(_))
            || self.terms.is_large(id)
        {
            return;
        }
        let present = self.span(id);
        if present.lies_in(wanted) || !present.overlaps(wanted) {
            return;
        }
        let result = present.intersection(wanted);
        self.narrowed.push((id, result));
        match node.term {
            Term::Binary(operation, left, right) => {
                let (for_left, for_right) =
                    operands(operation, result, self.span(left), self.span(right));
                self.narrow(left, for_left);
                self.narrow(right, for_right);
            }
            Term::Not(condition) => self.narrow(condition, result.not()),
            Term::Wrap(value, _) => {
                let inner = self.span(value).wrapping_to(result, node.range);
                self.narrow(value, inner);
            }
            Term::Fit(value, _) | Term::Whole(value) | Term::Unless(value, _) => {
                self.narrow(value, result)
            }
            _ => {}
        }
    }
}
