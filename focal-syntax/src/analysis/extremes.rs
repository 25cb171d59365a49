//! Leaves out the uses that lie between two others, as most in an unrolled loop do.

use std::collections::BTreeMap;

use super::reach::{Bytes, Reach};
use super::term::{Term, TermId, Terms, ZERO};
use super::uses::Use;
use crate::integer::operation::Operation;
use crate::integer::span::Span;

/// A kernel with no more uses than this keeps them all.
const FEW_USES: usize = 24;
/// Constants up to this size can't take an index once round the range of `int`.
const LARGEST_CONSTANT: i128 = 1 << 29;

/// The uses to write, and those that hold if all of these do.
pub(super) fn separate(uses: Vec<Use>, terms: &Terms) -> (Vec<Use>, Vec<Use>) {
    if uses.len() <= FEW_USES {
        return (uses, vec![]);
    }
    // For each family of uses that differ only in a constant, each constant with its use.
    let mut families: BTreeMap<_, Vec<(i128, usize)>> = BTreeMap::new();
    for (at, used) in uses.iter().enumerate() {
        if let Reach::Memory(bytes) = used.reach {
            let (limits, index, constant) = as_sum(bytes.index, terms);
            let base = Bytes { index, ..bytes };
            let family = (used.owner, used.is_certain, &used.guards, limits, base);
            families.entry(family).or_default().push((constant, at));
        }
    }
    let mut is_between = vec![false; uses.len()];
    for mut family in families.into_values().filter(|family| family.len() > 2) {
        family.sort_unstable();
        for &(_, at) in &family[1..family.len() - 1] {
            is_between[at] = true;
        }
    }
    let mut is_between = is_between.into_iter();
    uses.into_iter()
        .partition(|_| is_between.next() != Some(true))
}

/// `index` as the signed ranges that it is brought into, a term, and a constant that is added to it.
///
/// If a signed sum wraps between two constants, the greater one gives a negative index.
fn as_sum(index: TermId, terms: &Terms) -> (Vec<(i128, bool)>, TermId, i128) {
    let mut limits = vec![];
    let mut sum = index;
    while let Term::Wrap(inner, _) | Term::Fit(inner, _) = terms[sum].term
        && terms[sum].range.low <= i32::MIN.into()
    {
        limits.push((
            terms[sum].range.low,
            matches!(terms[sum].term, Term::Wrap(..)),
        ));
        sum = inner;
    }
    let small = |id| {
        let allowed = Span::new(-LARGEST_CONSTANT, LARGEST_CONSTANT);
        terms
            .as_number(id)
            .filter(|&it| Span::point(it).lies_in(allowed))
    };
    let (base, constant) = match terms[sum].term {
        Term::Binary(Operation::Add, left, right) if small(left).is_some() => (right, small(left)),
        Term::Binary(Operation::Add, left, right) => (left, small(right)),
        Term::Binary(Operation::Sub, left, right) => (left, small(right).map(|it| -it)),
        _ => (ZERO, small(sum)),
    };
    match constant {
        Some(constant) => (limits, base, constant),
        None => (limits, sum, 0),
    }
}
