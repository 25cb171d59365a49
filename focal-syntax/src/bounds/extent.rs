//! The part of a buffer that a launch may use.

use super::evaluate::Evaluator;
use super::formula::{Claim, Formula, MOST_STEPS};
use super::launch::LaunchView;
use crate::integer::span::Span;

/// The work that closer looks at one formula may take.
const CLOSER_LOOKS: usize = 300;

/// The bytes of parameter `param` that the uses in `formulas` may reach. It is None if an index may
/// overflow, and empty if there is no use.
pub(super) fn used_bytes(
    formulas: &[Formula],
    launch: &impl LaunchView,
    param: usize,
) -> Option<Span> {
    let mut bytes = Span::new(i128::MAX, i128::MIN);
    for formula in formulas {
        let own = || {
            formula.claims.iter().filter_map(|(at, claim)| match claim {
                Claim::Memory(used) if used.param == param => Some((*at, used)),
                _ => None,
            })
        };
        if own().next().is_none() {
            continue;
        }
        let mut spans = [Span::ALL; MOST_STEPS];
        let mut evaluator = Evaluator::new(launch, &formula.steps, &mut spans);
        let is_reached = evaluator.run(CLOSER_LOOKS);
        if evaluator.doubtful != 0 {
            return None;
        }
        for (at, used) in own().filter(|_| is_reached) {
            if evaluator.work < CLOSER_LOOKS {
                evaluator.tighten(at, Span::new(i128::MAX, i128::MIN), formula.steps.len());
            }
            if !evaluator.spans[at].is_empty() {
                let starts = evaluator.spans[at].mul(Span::point(used.unit));
                bytes = bytes.hull(starts.add(Span::new(0, used.bytes - 1)));
            }
        }
    }
    Some(bytes)
}
