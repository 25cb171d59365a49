//! The values of the variables that a counted loop steps, in a pass and after the loop.

use super::counter::{Counter, Motion};
use super::steps::{Step, Stepped};
use super::value::Value;
use super::vectors::lane_named;
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{Term, TermId, ZERO};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::BinaryOperator;
use crate::integer::span::Span;
use crate::integer::types::{common_type, range};
use crate::model::Scalar;

/// A step, and what its variable holds before the loop.
pub(super) struct Start<'e> {
    pub(super) step: Step<'e>,
    /// The value of what is stepped.
    pub(super) value: Value,
    /// If that is a lane, its number and the whole vector.
    vector: Option<(usize, Vec<Integer>)>,
}

impl Start<'_> {
    /// What the variable holds when the part that is stepped has `value`.
    pub(super) fn variable_with(&self, value: Value) -> Value {
        let Some((lane, lanes)) = &self.vector else {
            return value;
        };
        let Some(value) = value.as_integer() else {
            return Value::Unknown;
        };
        let mut lanes = lanes.clone();
        lanes[*lane] = value;
        Value::Lanes(lanes.into())
    }
}

impl Walker<'_, '_> {
    /// It is None if the variable can't be followed through the loop.
    pub(super) fn start_of<'e>(&mut self, step: Step<'e>) -> Option<Start<'e>> {
        let Stepped { slot, lane } = step.stepped;
        if !self.frame.body.variables[slot].is_private {
            return None;
        }
        let (value, vector) = match (self.get(slot), lane) {
            (Value::Lanes(lanes), Some(name)) => {
                let lane = lane_named(self.library.symbols.text(name))?;
                let value = Value::Integer(*lanes.get(lane)?);
                (value, Some((lane, lanes.to_vec())))
            }
            (value @ (Value::Integer(_) | Value::Pointer(_)), None) => (value, None),
            _ => return None,
        };
        let is_narrow = value.as_integer().is_some_and(|it| it.scalar < Scalar::Int);
        (!is_narrow).then_some(Start {
            step,
            value,
            vector,
        })
    }

    /// The value of something that each of `passes` passes has changed by `motions`.
    pub(super) fn stepped(
        &mut self,
        start: &Start,
        motions: &[Motion],
        counter: &Counter,
        passes: TermId,
    ) -> Option<Value> {
        let first = start.value.as_integer();
        if let ([Motion::Shifting(operation, bits)], Some(first)) = (motions, first) {
            // Only a counter that shifts too keeps the number of passes small. A division differs
            // from a shift where it rounds a negative number.
            let may_round_up =
                start.step.operator == BinaryOperator::Div && self.terms[first.value].range.low < 0;
            if may_round_up || !matches!(counter.motion, Motion::Shifting(..)) {
                return None;
            }
            let bits = self.terms.number(*bits);
            let count = self.terms.operate(Operation::Mul, passes, bits);
            let exact = self.terms.operate(*operation, first.value, count);
            let value = self.terms.convert(exact, first.scalar);
            return Some(Value::Integer(Integer { value, ..first }));
        }
        let scalar = first.map_or(Scalar::Long, |first| first.scalar);
        let mut each_pass = ZERO;
        let mut may_wrap = !scalar.is_signed();
        for motion in motions {
            let Motion::Linear(operation, stride) = *motion else {
                return None;
            };
            may_wrap |= common_type(scalar, stride.scalar) != scalar;
            let stride = self.terms.convert(stride.value, Scalar::Long);
            each_pass = self.terms.operate(operation, each_pass, stride);
        }
        let distance = self.terms.operate(Operation::Mul, passes, each_pass);
        if let Value::Pointer(address) = &start.value {
            let value = distance;
            let count = Value::Integer(Integer { value, scalar });
            return Some(Value::pointer(self.moved(
                address,
                Operation::Add,
                count,
                1,
            )));
        }
        let exact = self.terms.operate(Operation::Add, first?.value, distance);
        let value = if may_wrap {
            self.terms.convert(exact, scalar)
        } else {
            self.terms.fit(exact, range(scalar))
        };
        Some(Value::Integer(Integer { value, scalar }))
    }

    /// Any number of passes that the loop may make, if it counts up by a constant. The number may
    /// be smaller than the test allows.
    pub(super) fn passes_made(&mut self, counter: &Counter) -> Option<TermId> {
        let Motion::Linear(Operation::Add, stride) = counter.motion else {
            return None;
        };
        let Integer { value, scalar } = counter.start;
        let step = self.terms.as_number(stride.value).filter(|&it| it > 0)?;
        let overshoot = match counter.comparison {
            BinaryOperator::Less => step - 1,
            BinaryOperator::LessOrEqual => step,
            _ => return None,
        };
        let is_opaque = self.terms[value].is_opaque || self.terms[counter.end.value].is_opaque;
        if is_opaque || counter.end.scalar != scalar {
            return None;
        }
        let terms = &mut *self.terms;
        // Neither the first nor the last value that is tested may overflow.
        let lead = terms.number(counter.lead);
        let first = terms.operate(Operation::Add, value, lead);
        let first = terms.fit(first, range(scalar));
        let overshoot = terms.number(overshoot);
        let last = terms.operate(Operation::Add, counter.end.value, overshoot);
        let last = terms.fit(last, range(scalar));

        let distance = terms.operate(Operation::Sub, last, first);
        let distance = terms.operate(Operation::Max, distance, ZERO);
        let most = terms.operate(Operation::Div, distance, stride.value);
        let any = terms.fresh(Term::Opaque, Span::COUNTS);
        Some(terms.operate(Operation::Min, any, most))
    }
}
