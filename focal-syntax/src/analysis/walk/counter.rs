//! The counter of a loop: the variable whose steps and test say which passes there are.

use super::steps::{Step, Stepped};
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{ONE, Term, TermId, ZERO};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::BinaryOperator;
use crate::integer::span::Span;
use crate::integer::types::{common_type, range};
use crate::model::Scalar;
use crate::parse::tree::{Expr, ExprKind};

/// A loop's test, as `counter < end` or the like.
pub(super) struct Test<'e> {
    pub(super) stepped: Stepped,
    pub(super) comparison: BinaryOperator,
    /// None stands for 0, as in `while (n)`.
    pub(super) end: Option<&'e Expr>,
    /// What is added to the counter first, as in `i + 4 <= n`.
    pub(super) lead: i128,
}

impl<'e> Test<'e> {
    /// Reads `test` as one of a variable for which `is_stepped` holds.
    pub(super) fn of(test: &'e Expr, is_stepped: impl Fn(Stepped) -> bool) -> Option<Self> {
        let with = |counter: &Expr, comparison, end| {
            let (stepped, lead) = stepped_and_lead(counter).filter(|&(it, _)| is_stepped(it))?;
            Some(Self {
                stepped,
                comparison,
                end,
                lead,
            })
        };
        match &test.kind {
            ExprKind::Variable(_) => with(test, BinaryOperator::NotEqual, None),
            ExprKind::Chain(chain) if chain.links.len() == 1 => {
                let link = &chain.links[0];
                let mirrored = mirrored(link.operator)?;
                with(&chain.first, link.operator, Some(&link.operand))
                    .or_else(|| with(&link.operand, mirrored, Some(&chain.first)))
            }
            _ => None,
        }
    }
}

fn stepped_and_lead(expression: &Expr) -> Option<(Stepped, i128)> {
    if let ExprKind::Chain(chain) = &expression.kind
        && let [link] = &chain.links[..]
        && link.operator == BinaryOperator::Add
        && let ExprKind::Integer(lead, Scalar::Int) = link.operand.kind
    {
        return Some((Stepped::of(&chain.first)?, lead));
    }
    Some((Stepped::of(expression)?, 0))
}

/// The comparison that means the same with its operands swapped.
fn mirrored(comparison: BinaryOperator) -> Option<BinaryOperator> {
    Some(match comparison {
        BinaryOperator::Less => BinaryOperator::Greater,
        BinaryOperator::Greater => BinaryOperator::Less,
        BinaryOperator::LessOrEqual => BinaryOperator::GreaterOrEqual,
        BinaryOperator::GreaterOrEqual => BinaryOperator::LessOrEqual,
        BinaryOperator::NotEqual => BinaryOperator::NotEqual,
        _ => return None,
    })
}

/// What one step does to its variable.
#[derive(Clone, Copy)]
pub(super) enum Motion {
    /// Adds or subtracts a stride.
    Linear(Operation, Integer),
    /// Shifts left or right by a number of bits, or multiplies or divides to that effect.
    Shifting(Operation, i128),
}

impl Motion {
    fn rises(self) -> bool {
        matches!(
            self,
            Self::Linear(Operation::Add, _) | Self::Shifting(Operation::Shl, _)
        )
    }
}

pub(super) struct Counter {
    pub(super) start: Integer,
    pub(super) motion: Motion,
    pub(super) comparison: BinaryOperator,
    pub(super) end: Integer,
    pub(super) lead: i128,
    /// False for a `do`, which makes its first pass whatever the test says.
    pub(super) tests_first: bool,
}

/// Any one pass of a counted loop.
pub(super) struct Pass {
    /// The number of earlier passes.
    pub(super) number: TermId,
    pub(super) counter: Integer,
}

/// Whether a step by `operator` takes a counter towards failing `comparison`.
pub(super) fn moves_towards_end(operator: BinaryOperator, comparison: BinaryOperator) -> bool {
    use BinaryOperator::{Add, Div, Mul, Shl, Shr, Sub};
    match comparison {
        BinaryOperator::Less | BinaryOperator::LessOrEqual => matches!(operator, Add | Mul | Shl),
        BinaryOperator::Greater | BinaryOperator::GreaterOrEqual => {
            matches!(operator, Sub | Div | Shr)
        }
        _ => matches!(operator, Add | Sub | Div | Shr),
    }
}

impl Walker<'_, '_> {
    /// What `step` does with `stride`, if that is the same in each pass.
    pub(super) fn motion(&self, step: &Step, stride: Integer) -> Option<Motion> {
        if self.terms[stride.value].is_opaque && self.insight.follows_data() {
            return None;
        }
        let shift = match (step.operator, self.terms.as_number(stride.value)) {
            (BinaryOperator::Add, _) => return Some(Motion::Linear(Operation::Add, stride)),
            (BinaryOperator::Sub, _) => return Some(Motion::Linear(Operation::Sub, stride)),
            (BinaryOperator::Shl | BinaryOperator::Shr, Some(bits @ 1..32)) => bits,
            (BinaryOperator::Mul | BinaryOperator::Div, Some(factor @ 2..))
                if factor.count_ones() == 1 =>
            {
                factor.trailing_zeros().into()
            }
            _ => return None,
        };
        Some(match step.operator {
            BinaryOperator::Shl | BinaryOperator::Mul => Motion::Shifting(Operation::Shl, shift),
            _ => Motion::Shifting(Operation::Shr, shift),
        })
    }

    /// Sets the guards to those of any one pass, unless the counter may step over its end.
    pub(super) fn enter_pass(&mut self, counter: &Counter, name: &str) -> Option<Pass> {
        let outer_guards = self.guards.len();
        let pass = self.assume_pass(counter, name)?;
        if !self.insight.follows_loops() {
            return Some(pass);
        }
        // The other guards are true only where the demands are met, so no proof may drop those.
        let mut has_demands = false;
        for &guard in &self.guards[outer_guards..] {
            if let Term::Defined(_) = self.terms[guard].term {
                self.terms.relate(guard, pass.number);
                has_demands = true;
            }
        }
        if has_demands && !self.is_reached() {
            // Nothing is checked in a body that seems to be never reached.
            self.guards.truncate(outer_guards);
            return None;
        }
        Some(pass)
    }

    /// The test of one pass implies those of the earlier ones only if the counter moves towards the
    /// end, and neither overflows nor is changed by the comparison's conversion.
    fn assume_pass(&mut self, counter: &Counter, name: &str) -> Option<Pass> {
        let scalar = counter.start.scalar;
        let start = counter.start.value;
        let compared_as = common_type(scalar, counter.end.scalar);
        let end = self.terms.cast(counter.end, compared_as).value;
        let mut unchanged = range(scalar).intersection(range(compared_as));
        unchanged.high -= counter.lead;
        let end = self.end_that_allows_first_pass(counter, end)?;
        let comparison = self.ordering(counter, end)?;
        let lead = self.terms.number(counter.lead);
        let passes_test = |walker: &mut Self, value| {
            let led = walker.terms.operate(Operation::Add, value, lead);
            let holds = walker.terms.exact(comparison, led, end);
            walker.assume(holds);
        };

        self.demand(start, unchanged);
        let number = self.terms.pass_number(&[start, end]);
        let (operation, amount, total) = match counter.motion {
            Motion::Linear(operation, stride) => {
                if !matches!(self.terms.as_number(stride.value), Some(1..)) {
                    passes_test(self, start);
                    self.demand(stride.value, Span::POSITIVE_COUNTS);
                }
                let distance = self.terms.operate(Operation::Mul, number, stride.value);
                (operation, stride.value, distance)
            }
            Motion::Shifting(operation, bits) => {
                passes_test(self, start);
                self.require_shifts_to_end(counter, comparison, end, number, bits);
                let bits = self.terms.number(bits);
                (
                    operation,
                    bits,
                    self.terms.operate(Operation::Mul, number, bits),
                )
            }
        };
        let current = self.terms.operate(operation, start, total);
        if current == number {
            self.terms.label(number, || name.into());
        } else {
            self.terms.label(number, || format!("pass({name})"));
        }
        passes_test(self, current);
        if operation != Operation::Shr {
            let next = self.terms.operate(operation, current, amount);
            self.demand(next, unchanged);
        }
        let value = self.terms.fit(current, range(scalar));
        let counter = Integer { value, scalar };
        Some(Pass { number, counter })
    }

    /// For a `do`, the nearest `end` with which the start passes the test too.
    fn end_that_allows_first_pass(&mut self, counter: &Counter, end: TermId) -> Option<TermId> {
        let (operation, margin) = match counter.comparison {
            _ if counter.tests_first => return Some(end),
            BinaryOperator::Less => (Operation::Max, 1),
            BinaryOperator::LessOrEqual => (Operation::Max, 0),
            BinaryOperator::Greater => (Operation::Min, -1),
            BinaryOperator::GreaterOrEqual => (Operation::Min, 0),
            _ => return None,
        };
        let margin = self.terms.number(counter.lead + margin);
        let nearest = self
            .terms
            .operate(Operation::Add, counter.start.value, margin);
        Some(self.terms.operate(operation, end, nearest))
    }

    /// The counter's comparison, with `<` or `>` for a `!=` that the counter can't step over.
    fn ordering(&mut self, counter: &Counter, end: TermId) -> Option<BinaryOperator> {
        if counter.comparison != BinaryOperator::NotEqual {
            return Some(counter.comparison);
        }
        let meets_end = match counter.motion {
            Motion::Linear(_, stride) => stride.value == ONE && !self.terms[end].is_opaque,
            Motion::Shifting(..) => end == ZERO,
        };
        if !meets_end || counter.lead != 0 {
            return None;
        }
        let start = counter.start.value;
        let (ordering, low, high) = if counter.motion.rises() {
            (BinaryOperator::Less, start, end)
        } else {
            (BinaryOperator::Greater, end, start)
        };
        let distance = self.terms.operate(Operation::Sub, high, low);
        self.demand(distance, Span::COUNTS);
        Some(ordering)
    }

    /// Notes that a counter which is shifted by `bits` must not come to rest at 0 and go on.
    fn require_shifts_to_end(
        &mut self,
        counter: &Counter,
        comparison: BinaryOperator,
        end: TermId,
        passes: TermId,
        bits: i128,
    ) {
        match comparison {
            BinaryOperator::Greater => self.demand(end, Span::new(counter.lead, Span::COUNTS.high)),
            BinaryOperator::GreaterOrEqual => {
                self.demand(end, Span::new(counter.lead + 1, Span::COUNTS.high));
            }
            _ => self.demand(counter.start.value, Span::POSITIVE_COUNTS),
        }
        let width = i128::from(counter.start.scalar.size()) * 8;
        let most_passes = self.terms.number((width + bits - 1) / bits);
        let is_in_range = self.terms.operate(Operation::Less, passes, most_passes);
        self.assume(is_in_range);
    }

    /// Notes that what follows is known only where `value` lies in `range`.
    fn demand(&mut self, value: TermId, range: Span) {
        if !self.terms.lies_in(value, range) {
            let fitted = self.terms.fit(value, range);
            let guard = self.terms.intern(Term::Defined(fitted), Span::CONDITION);
            self.assume(guard);
        }
    }
}
