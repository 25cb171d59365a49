//! Computes with terms, and simplifies them on the way.
//!
//! C's operators on terms follow from this implementation of [`Arithmetic`].

use super::term::{FALSE, ONE, TRUE, Term, TermId, Terms, ZERO};
use crate::integer::arithmetic::{Arithmetic, Typed};
use crate::integer::operation::Operation;
use crate::integer::span::Span;
use crate::integer::types::{range, wrap};
use crate::model::Scalar;

/// A term with a C type.
pub(super) type Integer = Typed<TermId>;

impl Arithmetic for Terms {
    type Value = TermId;

    fn number(&mut self, number: i128) -> TermId {
        self.intern(Term::Number(number), Span::point(number))
    }

    fn operate(&mut self, operation: Operation, left: TermId, right: TermId) -> TermId {
        if let Some(left) = self.as_number(left)
            && let Some(right) = self.as_number(right)
            && let Some(result) = operation.apply(left, right)
        {
            return self.number(result);
        }
        match operation {
            Operation::Add if left == ZERO => right,
            Operation::Add | Operation::Sub | Operation::Shl | Operation::Shr if right == ZERO => {
                left
            }
            Operation::Mul if left == ONE => right,
            Operation::Mul | Operation::Div if right == ONE => left,
            Operation::Mul if left == ZERO || right == ZERO => ZERO,
            Operation::Min if self.is_at_most(left, right) => left,
            Operation::Min if self.is_at_most(right, left) => right,
            Operation::Max if self.is_at_most(left, right) => right,
            Operation::Max if self.is_at_most(right, left) => left,
            Operation::Less if self[left].range.high < self[right].range.low => TRUE,
            Operation::Less if self.is_at_most(right, left) => FALSE,
            Operation::And if self.are_conditions(left, right) => {
                self.operate(Operation::Min, left, right)
            }
            Operation::Or if self.are_conditions(left, right) => {
                self.operate(Operation::Max, left, right)
            }
            _ => {
                let range = self.result_range(operation, left, right);
                self.intern(Term::Binary(operation, left, right), range)
            }
        }
    }

    fn truth(&mut self, value: TermId) -> TermId {
        if self.lies_in(value, Span::CONDITION) {
            return value;
        }
        let is_zero = self.operate(Operation::Equal, value, ZERO);
        self.not(is_zero)
    }

    fn not(&mut self, condition: TermId) -> TermId {
        match self[condition].term {
            Term::Number(0) => TRUE,
            Term::Number(_) => FALSE,
            Term::Not(inner) => inner,
            _ => self.intern(Term::Not(condition), Span::CONDITION),
        }
    }

    fn convert(&mut self, value: TermId, scalar: Scalar) -> TermId {
        if let Scalar::Bool = scalar {
            return self.truth(value);
        }
        let range = range(scalar);
        match self[value].term {
            _ if self.lies_in(value, range) => value,
            Term::Number(number) => self.number(wrap(number, scalar)),
            Term::Wrap(inner, wider) if wider.size() >= scalar.size() => {
                self.convert(inner, scalar)
            }
            _ => self.intern(Term::Wrap(value, scalar), range),
        }
    }

    /// A signed result must not overflow.
    fn operate_in_type(
        &mut self,
        operation: Operation,
        left: TermId,
        right: TermId,
        scalar: Scalar,
    ) -> TermId {
        let left = self.unreduced(left, scalar);
        let right = self.unreduced(right, scalar);
        let exact = if operation == Operation::Sub
            && let Some(remainder) = self.as_remainder(left, right, scalar)
        {
            remainder
        } else {
            self.operate(operation, left, right)
        };
        if scalar.is_signed() {
            self.fit(exact, range(scalar))
        } else {
            self.convert(exact, scalar)
        }
    }
}

impl Terms {
    /// The condition that all of `conditions` hold.
    pub(super) fn all(&mut self, conditions: &[TermId]) -> TermId {
        let mut all = TRUE;
        for &condition in conditions {
            all = self.operate(Operation::Min, all, condition);
        }
        all
    }

    /// The two conditions that must both hold, if `condition` is `a && b` or `!(a || b)`.
    pub(super) fn conjuncts(&mut self, condition: TermId) -> Option<(TermId, TermId)> {
        match self[condition].term {
            _ if self.is_large(condition) => None,
            Term::Binary(Operation::Min, left, right) if self.are_conditions(left, right) => {
                Some((left, right))
            }
            Term::Not(inner) => match self[inner].term {
                Term::Binary(Operation::Max, left, right) if self.are_conditions(left, right) => {
                    Some((self.not(left), self.not(right)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// `first` where `test` holds, and `second` elsewhere.
    pub(super) fn select(&mut self, test: TermId, first: TermId, second: TermId) -> TermId {
        if test == FALSE {
            return second;
        }
        if test == TRUE || first == second {
            return first;
        }
        let range = self[first].range.hull(self[second].range);
        self.intern(Term::Select(test, first, second), range)
    }

    /// `value`, which must lie in `range`.
    pub(super) fn fit(&mut self, value: TermId, range: Span) -> TermId {
        if self.lies_in(value, range) {
            return value;
        }
        self.intern(Term::Fit(value, range), range)
    }

    /// `value`, which a device may replace by one in `others` where `doubt` holds.
    pub(super) fn unless(&mut self, value: TermId, doubt: TermId, others: Span) -> TermId {
        if doubt == FALSE {
            return value;
        }
        let range = self[value].range.hull(others);
        self.intern(Term::Unless(value, doubt), range)
    }

    /// Whether `left <= right` in every launch.
    fn is_at_most(&self, left: TermId, right: TermId) -> bool {
        self[left].range.high <= self[right].range.low
    }

    /// A range for a result. It is only worked out where that helps to simplify terms.
    fn result_range(&self, operation: Operation, left: TermId, right: TermId) -> Span {
        let left = self[left].range;
        let right = self[right].range;
        match operation {
            Operation::Less | Operation::Equal => Span::CONDITION,
            Operation::Min | Operation::Max => left.apply(operation, right),
            Operation::Div | Operation::Rem if left.low >= 0 && right.low > 0 => {
                Span::new(0, left.high)
            }
            _ => Span::ALL,
        }
    }

    /// `value` before it was brought into the range of `scalar`.
    ///
    /// A sum or product is brought into range only once, at its end, so that the `i - 1` in
    /// `i - 1 + 1` doesn't wrap.
    fn unreduced(&mut self, value: TermId, scalar: Scalar) -> TermId {
        let is_signed = scalar.is_signed();
        match self[value].term {
            Term::Fit(inner, allowed) if is_signed && allowed == range(scalar) => inner,
            _ if is_signed => value,
            Term::Wrap(inner, own) if own == scalar => inner,
            Term::Number(number) if scalar == Scalar::ULong => {
                self.number(wrap(number, Scalar::Long))
            }
            Term::Select(test, first, second) if !self.is_large(value) => {
                let first = self.unreduced(first, scalar);
                let second = self.unreduced(second, scalar);
                self.select(test, first, second)
            }
            _ => value,
        }
    }

    /// Recognises `whole - whole / divisor * divisor` as `whole % divisor`, whose range is much
    /// easier to find. `whole` and `product` are unreduced.
    fn as_remainder(&mut self, whole: TermId, product: TermId, scalar: Scalar) -> Option<TermId> {
        let Term::Binary(Operation::Mul, left, right) = self[product].term else {
            return None;
        };
        for (quotient, factor) in [(left, right), (right, left)] {
            let quotient = match self[quotient].term {
                Term::Wrap(inner, own) if own == scalar => inner,
                _ => quotient,
            };
            let Term::Binary(Operation::Div, dividend, divisor) = self[quotient].term else {
                continue;
            };
            let is_same_dividend = self.unreduced(dividend, scalar) == whole;
            let is_same_divisor = self.unreduced(divisor, scalar) == factor;
            if is_same_dividend && is_same_divisor {
                return Some(self.operate(Operation::Rem, dividend, divisor));
            }
        }
        None
    }
}
