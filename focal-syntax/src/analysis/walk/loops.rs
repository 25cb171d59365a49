//! Loops. The body is run once, and that run stands for every pass.
//!
//! The variables that a loop assigns are unknown in it. If it has a counter, those that each pass
//! steps in the same way are known too. After a loop, nothing says that its test has failed,
//! because a guard on the device may end it early.

use super::counter::{Counter, Motion, Pass, Test, moves_towards_end};
use super::steps::{Step, steps_of};
use super::value::Value;
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{Term, TermId, ZERO};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::BinaryOperator;
use crate::integer::types::{common_type, range};
use crate::model::Scalar;
use crate::parse::tree::{Expr, ExprKind, Loop, Slot};

/// A loop's steps, each with the value that its variable has before the loop.
type Starts<'e> = [(Step<'e>, Value)];

/// What is known of a counted loop's variables.
#[derive(Default)]
struct Known {
    /// The values that the last clause of a `for` finds in its variables.
    in_heading: Vec<(Slot, Value)>,
    /// The counter's value after the loop.
    after: Option<(Slot, Value)>,
}

impl Walker<'_, '_> {
    pub(super) fn repeat(&mut self, repetition: &Loop) {
        if is_run_once(repetition) && self.insight.follows_loops() {
            return self.run(&repetition.body);
        }
        let writes = &repetition.writes;
        let outer_guards = self.guards.len();
        let starts = self.starts(repetition);
        self.forget(writes);
        self.frame.open_jumps += 1;
        let mut known = Known::default();
        if let Some(test) = repetition.test.as_ref().filter(|_| repetition.tests_first) {
            known = self.enter(repetition, test, &starts);
        }
        let pass_guards = if known.in_heading.is_empty() {
            outer_guards
        } else {
            self.guards.len()
        };
        self.run(&repetition.body);

        // A `continue` also reaches what follows the body, so the body's guards don't hold there.
        self.guards.truncate(pass_guards);
        self.forget(writes);
        self.assume_unknown();
        for (slot, value) in known.in_heading {
            self.set(slot, value);
        }
        let after_body = if repetition.tests_first {
            &repetition.step
        } else {
            &repetition.test
        };
        self.optional_value(after_body.as_ref());

        self.guards.truncate(outer_guards);
        self.forget(writes);
        if let Some((slot, value)) = known.after {
            self.set(slot, value);
        }
        self.frame.open_jumps -= 1;
        if repetition.has_return {
            self.assume_unknown();
        }
    }

    fn starts<'e>(&mut self, repetition: &'e Loop) -> Vec<(Step<'e>, Value)> {
        let mut steps = steps_of(repetition, &self.frame.body);
        if !self.insight.follows_loops() {
            steps.retain(|step| Some(step.slot) == basic_counter(repetition));
        }
        let mut starts = vec![];
        for step in steps {
            let is_followed = self.frame.body.variables[step.slot].is_private;
            match self.get(step.slot) {
                Value::Integer(start) if start.scalar < Scalar::Int => {}
                start @ (Value::Integer(_) | Value::Pointer(_)) if is_followed => {
                    starts.push((step, start));
                }
                _ => {}
            }
        }
        starts
    }

    /// Sets the variables and the guards to those at the start of any one pass.
    fn enter(&mut self, repetition: &Loop, test: &Expr, starts: &Starts) -> Known {
        let parts = match &test.kind {
            ExprKind::Chain(chain)
                if chain.links[0].operator == BinaryOperator::And
                    && self.insight.follows_loops() =>
            {
                test.operands()
            }
            _ => vec![test],
        };
        let has_other_ends = parts.len() > 1 || repetition.has_break || repetition.has_return;
        let mut known = None;
        for part in parts {
            if known.is_none() {
                known = self.count(repetition, part, starts);
                if known.is_some() {
                    continue;
                }
            } else {
                // This part may have ended the loop in an earlier pass.
                self.assume_unknown();
            }
            let holds = self.test(part);
            self.assume(holds);
        }
        if known.is_some() && has_other_ends {
            self.assume_unknown();
        }
        known.unwrap_or_default()
    }

    /// Enters a pass, if `test` is that of a counter.
    fn count(&mut self, repetition: &Loop, test: &Expr, starts: &Starts) -> Option<Known> {
        let steps_on = |slot| starts.iter().filter(move |(step, _)| step.slot == slot);
        let test = Test::of(test, |slot| steps_on(slot).count() == 1)?;
        let (step, start) = steps_on(test.slot).next()?;
        let start = start.as_integer()?;
        if !moves_towards_end(step.operator, test.comparison) {
            return None;
        }
        let end = match test.end {
            Some(end) => self.value(end),
            None => self.integer(0, Scalar::Int),
        };
        self.forget(&repetition.writes);
        let motion = self.motion_of(step, repetition);
        let counter = Counter {
            start,
            motion: motion?,
            comparison: test.comparison,
            end: end.as_integer()?,
            lead: test.lead,
        };
        let mut others = vec![];
        for (step, start) in starts.iter().filter(|(step, _)| step.slot != test.slot) {
            others.push((step, start, self.motion_of(step, repetition)));
        }
        let name = self.frame.body.variables[test.slot].name;
        let pass = self.enter_pass(&counter, self.library.symbols.text(name))?;
        self.set(test.slot, Value::Integer(pass.counter));

        let mut known = Known::default();
        for own in others.chunk_by(|first, second| first.0.slot == second.0.slot) {
            let (step, start, _) = own[0];
            let motions: Option<Vec<Motion>> = own.iter().map(|other| other.2).collect();
            let stepped = motions.and_then(|all| self.stepped(start, step, &all, &counter, &pass));
            let value = stepped.unwrap_or(Value::Unknown);
            self.set(step.slot, value.clone());
            if own.iter().all(|other| other.0.is_in_heading) {
                known.in_heading.push((step.slot, value));
            }
        }
        known.after = self.passed_values(&counter).map(|value| (test.slot, value));
        Some(known)
    }

    /// Evaluates the stride of `step` where the loop's variables are unknown.
    fn motion_of(&mut self, step: &Step, repetition: &Loop) -> Option<Motion> {
        let outer_guards = self.guards.len();
        // The stride is not evaluated if the loop makes no pass.
        self.assume_unknown();
        let stride = self.value(step.stride);
        self.guards.truncate(outer_guards);
        if !matches!(
            step.stride.kind,
            ExprKind::Integer(..) | ExprKind::Variable(_)
        ) {
            self.forget(&repetition.writes);
        }
        self.motion(step, stride.as_integer()?)
    }

    /// The value in `pass` of a variable that each earlier pass has changed by `motions`.
    fn stepped(
        &mut self,
        start: &Value,
        step: &Step,
        motions: &[Motion],
        counter: &Counter,
        pass: &Pass,
    ) -> Option<Value> {
        if let ([Motion::Shifting(operation, bits)], Value::Integer(start)) = (motions, start) {
            // Only a counter that shifts too keeps the number of passes small. A division differs
            // from a shift where it rounds a negative number.
            let may_round_up =
                step.operator == BinaryOperator::Div && self.terms[start.value].range.low < 0;
            if may_round_up || !matches!(counter.motion, Motion::Shifting(..)) {
                return None;
            }
            let bits = self.terms.number(*bits);
            let count = self.terms.operate(Operation::Mul, pass.number, bits);
            let exact = self.terms.operate(*operation, start.value, count);
            let value = self.terms.convert(exact, start.scalar);
            return Some(Value::Integer(Integer { value, ..*start }));
        }
        let mut each_pass = ZERO;
        let mut may_wrap = false;
        for motion in motions {
            let Motion::Linear(operation, stride) = *motion else {
                return None;
            };
            let scalar = start
                .as_integer()
                .map_or(Scalar::Long, |start| start.scalar);
            may_wrap |= !scalar.is_signed() || common_type(scalar, stride.scalar) != scalar;
            let stride = self.terms.convert(stride.value, Scalar::Long);
            each_pass = self.terms.operate(operation, each_pass, stride);
        }
        let distance = self.terms.operate(Operation::Mul, pass.number, each_pass);
        self.advanced(start, distance, may_wrap)
    }

    fn advanced(&mut self, start: &Value, distance: TermId, may_wrap: bool) -> Option<Value> {
        if let Value::Pointer(address) = start {
            let count = Value::Integer(Integer {
                value: distance,
                scalar: Scalar::Long,
            });
            return Some(Value::pointer(self.moved(
                address,
                Operation::Add,
                count,
                1,
            )));
        }
        let Integer { value, scalar } = start.as_integer()?;
        let exact = self.terms.operate(Operation::Add, value, distance);
        let value = if may_wrap {
            self.terms.convert(exact, scalar)
        } else {
            self.terms.fit(exact, range(scalar))
        };
        Some(Value::Integer(Integer { value, scalar }))
    }

    /// Any of the values that a counter which counts up by a constant goes through.
    fn passed_values(&mut self, counter: &Counter) -> Option<Value> {
        let Motion::Linear(Operation::Add, stride) = counter.motion else {
            return None;
        };
        let Integer {
            value: start,
            scalar,
        } = counter.start;
        let stride = self
            .terms
            .as_number(stride.value)
            .filter(|&stride| stride > 0)?;
        let overshoot = match counter.comparison {
            BinaryOperator::Less => stride - 1 - counter.lead,
            BinaryOperator::LessOrEqual => stride - counter.lead,
            _ => return None,
        };
        let is_plain = counter.end.scalar == scalar && !self.terms[counter.end.value].is_opaque;
        if !is_plain || !self.insight.follows_loops() {
            return None;
        }
        // The test adds its lead to the last value too, and that must not overflow either.
        let lead = self.terms.number(counter.lead);
        let overshoot = self.terms.number(overshoot + counter.lead);
        let led = self
            .terms
            .operate(Operation::Add, counter.end.value, overshoot);
        let led = self.terms.fit(led, range(scalar));
        let last = self.terms.operate(Operation::Sub, led, lead);
        let any = self.terms.fresh(Term::Opaque, range(scalar));
        let lowered = self.terms.operate(Operation::Min, any, last);
        let value = self.terms.operate(Operation::Max, lowered, start);
        Some(Value::Integer(Integer { value, scalar }))
    }
}

/// Whether it is `do … while (0)`, with no jump that would end it.
fn is_run_once(repetition: &Loop) -> bool {
    let test = repetition.test.as_ref().map(|test| &test.kind);
    matches!(test, Some(ExprKind::Integer(0, _)))
        && !repetition.tests_first
        && !repetition.has_break
        && !repetition.has_continue
}

/// The `i` of `for (…; i < end; i += stride)` or the like, if only the test ends the loop.
fn basic_counter(repetition: &Loop) -> Option<Slot> {
    if let Some(ExprKind::Chain(test)) = repetition.test.as_ref().map(|test| &test.kind)
        && let Some(ExprKind::Assign(step)) = repetition.step.as_ref().map(|step| &step.kind)
        && let (ExprKind::Variable(tested), ExprKind::Variable(stepped)) =
            (&test.first.kind, &step.target.kind)
        && tested == stepped
        && test.links[0].operator != BinaryOperator::NotEqual
        && matches!(
            step.operator,
            Some(BinaryOperator::Add | BinaryOperator::Sub)
        )
        && !repetition.has_break
        && !repetition.has_return
    {
        return Some(*tested);
    }
    None
}
