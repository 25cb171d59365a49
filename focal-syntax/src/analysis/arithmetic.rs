//! C's operators and OpenCL's work-item functions, as terms.

use super::term::{Id, Query, Term, Terms};
use crate::Scalar;
use crate::integer::operation::Operation;
use crate::parse::{common_type, is_comparison, range, wrap};
use crate::symbols::{self as s, Sym};

/// A term whose value its type holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Integer {
    pub(super) id: Id,
    pub(super) scalar: Scalar,
}

const IDS: (i128, i128) = (0, u64::MAX as i128);
const SIZES: (i128, i128) = (1, u64::MAX as i128);

impl Terms {
    pub(super) fn cast(&mut self, value: Integer, scalar: Scalar) -> Integer {
        if value.scalar == scalar {
            value
        } else {
            Integer {
                id: self.convert(value.id, scalar),
                scalar,
            }
        }
    }

    /// A binary operator other than `&&` and `||`, on the integers of mathematics.
    pub(super) fn operate(&mut self, operator: Sym, a: Id, b: Id) -> Id {
        let (operator, a, b, is_negated) = match operator {
            s::LT | s::GE => (Operation::Less, a, b, operator == s::GE),
            s::GT | s::LE => (Operation::Less, b, a, operator == s::LE),
            s::EQ | s::NE => (Operation::Equal, a, b, operator == s::NE),
            s::PLUS => (Operation::Add, a, b, false),
            s::MINUS => (Operation::Sub, a, b, false),
            s::STAR => (Operation::Mul, a, b, false),
            s::SLASH => (Operation::Div, a, b, false),
            s::PERCENT => (Operation::Rem, a, b, false),
            s::SHL => (Operation::Shl, a, b, false),
            s::SHR => (Operation::Shr, a, b, false),
            s::AMP => (Operation::And, a, b, false),
            s::PIPE => (Operation::Or, a, b, false),
            _ => (Operation::Xor, a, b, false),
        };
        let result = self.binary(operator, a, b);
        if is_negated { self.not(result) } else { result }
    }

    /// The same operators with C's conversions: unsigned results wrap, and signed ones must not overflow.
    pub(super) fn apply(&mut self, operator: Sym, a: Integer, b: Integer) -> Integer {
        if matches!(operator, s::SHL | s::SHR) {
            return self.shift(operator, a, b);
        }
        let scalar = common_type(a.scalar, b.scalar);
        let (mut a, mut b) = (self.cast(a, scalar).id, self.cast(b, scalar).id);
        if matches!(operator, s::PLUS | s::MINUS | s::STAR) {
            (a, b) = (self.unreduced(a, scalar), self.unreduced(b, scalar));
        }
        let remainder = if operator == s::MINUS {
            self.remainder(a, b, scalar)
        } else {
            None
        };
        let id = remainder.unwrap_or_else(|| self.operate(operator, a, b));
        match operator {
            _ if is_comparison(operator) => Integer {
                id,
                scalar: Scalar::Int,
            },
            s::PLUS | s::MINUS | s::STAR if scalar.is_signed() => Integer {
                id: self.fit(id, range(scalar)),
                scalar,
            },
            _ => Integer {
                id: self.convert(id, scalar),
                scalar,
            },
        }
    }

    /// A sum or product is brought into its type's range once, at its end, so that `i - 1 + 1` stays `i`.
    fn unreduced(&mut self, id: Id, scalar: Scalar) -> Id {
        match (self[id].term, scalar.is_signed()) {
            (Term::Fit(inner, least, greatest), true) if (least, greatest) == range(scalar) => {
                inner
            }
            (Term::Wrap(inner, own), false) if own == scalar => inner,
            (Term::Number(value), false) if scalar == Scalar::ULong => {
                self.number(wrap(value, Scalar::Long))
            }
            (Term::Select(test, a, b), false) => {
                let (a, b) = (self.unreduced(a, scalar), self.unreduced(b, scalar));
                self.select(test, a, b)
            }
            _ => id,
        }
    }

    /// `whole % d`, if `product` is `whole / d * d`. Both are unreduced.
    fn remainder(&mut self, whole: Id, product: Id, scalar: Scalar) -> Option<Id> {
        let Term::Binary(Operation::Mul, a, b) = self[product].term else {
            return None;
        };
        [(a, b), (b, a)].into_iter().find_map(|(quotient, factor)| {
            let quotient = match self[quotient].term {
                Term::Wrap(inner, own) if own == scalar => inner,
                _ => quotient,
            };
            let Term::Binary(Operation::Div, dividend, divisor) = self[quotient].term else {
                return None;
            };
            let is_same = (
                self.unreduced(dividend, scalar),
                self.unreduced(divisor, scalar),
            ) == (whole, factor);
            is_same.then(|| self.binary(Operation::Rem, dividend, divisor))
        })
    }

    fn shift(&mut self, operator: Sym, a: Integer, count: Integer) -> Integer {
        let scalar = common_type(a.scalar, a.scalar);
        // OpenCL takes the count modulo the width.
        let mask = self.number(i128::from(scalar.size()) * 8 - 1);
        let count = self.binary(Operation::And, count.id, mask);
        let id = self.operate(operator, a.id, count);
        Integer {
            id: self.convert(id, scalar),
            scalar,
        }
    }

    /// The work-item function `get_<name>` in dimension `d`, if there is one.
    pub(super) fn work_item(&mut self, name: &str, d: u8) -> Option<Id> {
        let mut ask = |query, range| self.intern(Term::Launch(query, d), range);
        let id = match name {
            "global_id" => ask(Query::GlobalId, IDS),
            "global_offset" => ask(Query::GlobalOffset, IDS),
            "global_size" => ask(Query::GlobalSize, SIZES),
            "local_size" => ask(Query::LocalSize, SIZES),
            "num_groups" => {
                let (items, side) = (
                    self.work_item("global_size", d)?,
                    self.work_item("local_size", d)?,
                );
                self.binary(Operation::Div, items, side)
            }
            "local_id" | "group_id" => {
                let (id, first) = (
                    self.work_item("global_id", d)?,
                    self.work_item("global_offset", d)?,
                );
                let place = self.intern(Term::Binary(Operation::Sub, id, first), IDS);
                let side = self.work_item("local_size", d)?;
                self.binary(
                    if name == "local_id" {
                        Operation::Rem
                    } else {
                        Operation::Div
                    },
                    place,
                    side,
                )
            }
            _ => return None,
        };
        Some(self.labelled(id, || format!("{name}({d})")))
    }
}
