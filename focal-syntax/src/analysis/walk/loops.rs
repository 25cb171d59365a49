//! Loops. The body is run once, and that run stands for every pass.
//!
//! The variables that a loop assigns are unknown in it, except for the counter of a counted loop.

use super::value::Value;
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{Term, TermId};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::BinaryOperator;
use crate::integer::span::Span;
use crate::integer::types::{common_type, range};
use crate::model::Scalar;
use crate::parse::tree::{Expr, ExprKind, Loop, Slot, Writes};

/// The heading of a counted loop, such as `for (i = start; i < end; i += stride)`.
struct Counter<'e> {
    slot: Slot,
    start: Integer,
    comparison: BinaryOperator,
    end: &'e Expr,
    /// Adds or subtracts.
    direction: BinaryOperator,
    stride: &'e Expr,
}

impl Walker<'_, '_> {
    pub(super) fn repeat(&mut self, repetition: &Loop) {
        let writes = &repetition.writes;
        let outer_guards = self.guards.len();
        let counter = self.counter(repetition);
        self.forget(writes);
        self.frame.open_jumps += 1;
        if let Some(counter) = counter
            && let Some((end, stride)) = self.end_and_stride(&counter, writes)
        {
            self.enter_counted_pass(&counter, end, stride);
        } else if let Some(test) = &repetition.test
            && repetition.tests_first
        {
            let holds = self.test(test);
            self.assume(holds);
        }
        self.run(&repetition.body);

        // A `continue` also reaches what follows the body, so the body's guards don't hold there.
        self.guards.truncate(outer_guards);
        self.forget(writes);
        self.assume_unknown();
        let after_body = if repetition.tests_first {
            &repetition.step
        } else {
            &repetition.test
        };
        self.optional_value(after_body.as_ref());

        self.guards.truncate(outer_guards);
        self.forget(writes);
        self.frame.open_jumps -= 1;
        if repetition.has_return {
            self.assume_unknown();
        }
    }

    /// The loop's counter, if only its step changes that and only its test ends the loop.
    fn counter<'e>(&self, repetition: &'e Loop) -> Option<Counter<'e>> {
        if let ExprKind::Chain(test) = &repetition.test.as_ref()?.kind
            && let ExprKind::Variable(slot) = test.first.kind
            && let [link] = &test.links[..]
            && let ExprKind::Assign(step) = &repetition.step.as_ref()?.kind
            && matches!(step.target.kind, ExprKind::Variable(stepped) if stepped == slot)
            && let Some(direction) = step.operator
            && moves_towards_end(direction, link.operator)
            && let Value::Integer(start) = self.frame.values[slot]
            && start.scalar >= Scalar::Int
            && self.is_written_once(slot, &repetition.writes)
            && !repetition.has_break
            && !repetition.has_return
        {
            return Some(Counter {
                slot,
                start,
                comparison: link.operator,
                end: &link.operand,
                direction,
                stride: &step.value,
            });
        }
        None
    }

    fn is_written_once(&self, slot: Slot, writes: &Writes) -> bool {
        let written = self.frame.body.writes[writes.clone()].iter();
        written.filter(|&&written| written == slot).count() == 1
    }

    /// The end and the stride of a counted loop, if both are known and the loop changes neither.
    fn end_and_stride(&mut self, counter: &Counter, writes: &Writes) -> Option<(Integer, Integer)> {
        let outer_guards = self.guards.len();
        let end = self.value(counter.end);
        self.forget(writes);
        // The stride is not evaluated if the loop makes no pass.
        self.assume_unknown();
        let stride = self.value(counter.stride);
        self.guards.truncate(outer_guards);
        self.forget(writes);
        Some((end.as_integer()?, stride.as_integer()?))
    }

    /// Sets the counter and the guards to those of any one pass.
    fn enter_counted_pass(&mut self, counter: &Counter, end: Integer, stride: Integer) {
        let scalar = counter.start.scalar;
        let start = counter.start.value;
        let stride = stride.value;
        let compared_as = common_type(scalar, end.scalar);
        let end = self.terms.cast(end, compared_as).value;

        // The test of one pass implies those of the earlier ones only if the counter moves towards
        // the end, and neither overflows nor is changed by the comparison's conversion.
        let unchanged = range(scalar).intersection(range(compared_as));
        self.demand(start, unchanged);
        let is_known_positive = matches!(self.terms.as_number(stride), Some(1..));
        if !is_known_positive {
            let enters = self.terms.exact(counter.comparison, start, end);
            self.assume(enters);
            self.demand(stride, Span::POSITIVE_COUNTS);
        }

        let passes = self.terms.fresh(Term::Iteration, Span::COUNTS);
        let distance = self.terms.operate(Operation::Mul, passes, stride);
        let current = self.terms.exact(counter.direction, start, distance);
        let variable = &self.frame.body.variables[counter.slot];
        let name = self.library.symbols.text(variable.name);
        if current == passes {
            self.terms.label(passes, || name.into());
        } else {
            self.terms.label(passes, || format!("pass({name})"));
        }
        let goes_on = self.terms.exact(counter.comparison, current, end);
        self.assume(goes_on);
        let next = self.terms.exact(counter.direction, current, stride);
        self.demand(next, unchanged);
        let value = self.terms.fit(current, range(scalar));
        self.set(counter.slot, Value::Integer(Integer { value, scalar }));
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

/// Whether a positive stride in `direction` takes a counter towards failing `comparison`.
fn moves_towards_end(direction: BinaryOperator, comparison: BinaryOperator) -> bool {
    match comparison {
        BinaryOperator::Less | BinaryOperator::LessOrEqual => direction == BinaryOperator::Add,
        BinaryOperator::Greater | BinaryOperator::GreaterOrEqual => {
            direction == BinaryOperator::Sub
        }
        _ => false,
    }
}
