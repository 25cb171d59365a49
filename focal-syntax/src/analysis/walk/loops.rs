//! Loops. The body is run once, for any pass: what the loop assigns is unknown in it, but for a plain counter.

use super::Walker;
use super::value::Value;
use crate::Scalar;
use crate::analysis::arithmetic::Integer;
use crate::analysis::body::{Expression, Loop, Slot};
use crate::analysis::term::{Id, Term};
use crate::parse::{common_type, range};
use crate::symbols::{self as s, Sym};

/// The heading `for (slot = start; slot comparison end; slot way= stride)`.
struct Counter<'e> {
    slot: Slot,
    start: Integer,
    comparison: Sym,
    end: &'e Expression,
    way: Sym,
    stride: &'e Expression,
}

impl Walker<'_, '_> {
    pub(super) fn repeat(&mut self, repetition: &Loop) {
        let (outer, counter) = (self.guards.len(), self.counter(repetition));
        self.forget(&repetition.writes);
        self.jumps += 1;
        if repetition.tests_first
            && counter
                .and_then(|counter| self.count(&counter, repetition))
                .is_none()
        {
            let holds = self.test(&repetition.test);
            self.assume(holds);
        }
        self.run(&repetition.body);
        // The step and a last test are also reached by `continue`.
        self.guards.truncate(outer);
        self.forget(&repetition.writes);
        self.assume_anything();
        self.value(if repetition.tests_first {
            &repetition.step
        } else {
            &repetition.test
        });
        self.guards.truncate(outer);
        self.forget(&repetition.writes);
        self.jumps -= 1;
        if repetition.returns {
            self.assume_anything();
        }
    }

    /// The loop's counter, if only its step changes that and only its test ends the loop.
    fn counter<'e>(&self, repetition: &'e Loop) -> Option<Counter<'e>> {
        let (Expression::Chain(left, rest), Expression::Assign(step)) =
            (&repetition.test, &repetition.step)
        else {
            return None;
        };
        let (&Expression::Variable(slot), [(comparison, end)]) = (&**left, &**rest) else {
            return None;
        };
        let Value::Integer(start) = self.frame.values[slot] else {
            return None;
        };
        let way = step.operator?;
        let writes = &self.frame.body.writes[repetition.writes.clone()];
        let is_plain = matches!(
            (way, *comparison),
            (s::PLUS, s::LT | s::LE) | (s::MINUS, s::GT | s::GE)
        ) && matches!(step.target, Expression::Variable(stepped) if stepped == slot)
            && writes.iter().filter(|&&written| written == slot).count() == 1
            && start.scalar >= Scalar::Int
            && !repetition.breaks
            && !repetition.returns;
        is_plain.then_some(Counter {
            slot,
            start,
            comparison: *comparison,
            end,
            way,
            stride: &step.value,
        })
    }

    /// Enters any one pass of a counted loop, if its end and stride are known.
    fn count(&mut self, counter: &Counter, repetition: &Loop) -> Option<()> {
        let Counter {
            slot,
            start,
            comparison,
            way,
            ..
        } = *counter;
        let outer = self.guards.len();
        let end = self.value(counter.end);
        self.forget(&repetition.writes);
        self.assume_anything();
        let stride = self.value(counter.stride);
        self.guards.truncate(outer);
        self.forget(&repetition.writes);
        let (Value::Integer(end), Value::Integer(stride)) = (end, stride) else {
            return None;
        };

        let compared = common_type(start.scalar, end.scalar);
        let end = self.terms.cast(end, compared).id;
        // Only where the comparison converts nothing does the last pass's test imply the earlier ones.
        let (own, shared) = (range(start.scalar), range(compared));
        let unchanged = (own.0.max(shared.0), own.1.min(shared.1));
        self.demand(start.id, unchanged);
        if self
            .terms
            .as_number(stride.id)
            .is_none_or(|stride| stride < 1)
        {
            let enters = self.terms.operate(comparison, start.id, end);
            self.assume(enters);
            self.demand(stride.id, (1, u64::MAX.into()));
        }
        let passes = self.terms.fresh(Term::Iteration, (0, u64::MAX.into()));
        let distance = self.terms.operate(s::STAR, passes, stride.id);
        let current = self.terms.operate(way, start.id, distance);
        let name = self
            .library
            .symbols
            .text(self.frame.body.variables[slot].name);
        self.terms.labelled(passes, || {
            if current == passes {
                name.into()
            } else {
                format!("pass({name})")
            }
        });
        let goes_on = self.terms.operate(comparison, current, end);
        self.assume(goes_on);
        let next = self.terms.operate(way, current, stride.id);
        self.demand(next, unchanged);
        let id = self.terms.fit(current, own);
        self.set(slot, Value::Integer(Integer { id, ..start }));
        Some(())
    }

    /// What follows is known only where `id` lies in `range`.
    fn demand(&mut self, id: Id, range: (i128, i128)) {
        if !self.terms.lies_in(id, range) {
            let fitted = self.terms.fit(id, range);
            let guard = self.terms.intern(Term::Defined(fitted), (0, 1));
            self.assume(guard);
        }
    }
}
