//! Loops. The body is run once, and that run stands for every pass.
//!
//! The variables that a loop assigns are unknown in it. If it has a counter, those that each pass
//! steps in the same way are known too. After a loop, nothing says that its test has failed,
//! because a guard on the device may end it early.

use super::counter::{Counter, Motion, Test, moves_towards_end};
use super::stepping::Start;
use super::steps::{Step, is_plain, steps_of};
use super::value::Value;
use super::walker::Walker;
use crate::integer::operator::BinaryOperator;
use crate::model::Scalar;
use crate::parse::tree::{Expr, ExprKind, Loop, Slot};

/// What is known of a counted loop's variables outside its body.
#[derive(Default)]
struct Known {
    /// The values that the last clause of a `for` finds.
    in_heading: Vec<(Slot, Value)>,
    after: Vec<(Slot, Value)>,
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
        let known = match &repetition.test {
            Some(test) => self.enter(repetition, test, &starts),
            None => Known::default(),
        };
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
        for (slot, value) in known.after {
            self.set(slot, value);
        }
        self.frame.open_jumps -= 1;
        if repetition.has_return {
            self.assume_unknown();
        }
    }

    fn starts<'e>(&mut self, repetition: &'e Loop) -> Vec<Start<'e>> {
        let mut steps = steps_of(repetition, &self.frame.body);
        if !self.insight.follows_loops() {
            steps.retain(|step| Some(step.stepped.slot) == basic_counter(repetition));
        }
        steps
            .into_iter()
            .filter_map(|step| self.start_of(step))
            .collect()
    }

    /// Sets the variables and the guards to those at the start of any one pass.
    fn enter(&mut self, repetition: &Loop, test: &Expr, starts: &[Start]) -> Known {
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
                known = self.count(repetition, part, starts, has_other_ends);
                if known.is_some() {
                    continue;
                }
            }
            if repetition.tests_first {
                let holds = self.test(part);
                self.assume(holds);
            }
        }
        known.unwrap_or_default()
    }

    /// Enters a pass, if `test` is that of a counter.
    fn count(
        &mut self,
        repetition: &Loop,
        test: &Expr,
        starts: &[Start],
        has_other_ends: bool,
    ) -> Option<Known> {
        let (own, counter) = self.counter(repetition, test, starts)?;
        // The first pass of a `do` is certain. That matters more than a counter which is not.
        let has_data = [counter.start, counter.end]
            .iter()
            .any(|it| self.terms[it.value].is_opaque);
        if !repetition.tests_first && (has_other_ends || has_data) {
            return None;
        }
        let slot = own.step.stepped.slot;
        let mut moving = vec![];
        for same in starts.chunk_by(|first, second| first.step.stepped == second.step.stepped) {
            let motions: Option<Vec<Motion>> = match same {
                [only] if only.step.stepped.slot == slot => Some(vec![counter.motion]),
                _ if !same.iter().all(|it| is_plain(it.step.stride, self.scope)) => None,
                _ => same.iter().map(|it| self.motion_of(&it.step)).collect(),
            };
            moving.extend(motions.map(|motions| (same, motions)));
        }
        // Evaluating a stride may have given one of the loop's variables a value.
        self.forget(&repetition.writes);
        let name = self.frame.body.variables[slot].name;
        let pass = self.enter_pass(&counter, self.library.symbols.text(name))?;
        if has_other_ends {
            // The loop may have ended in an earlier pass.
            self.assume_unknown();
        }

        let is_simple = repetition.tests_first && !has_other_ends && self.insight.follows_loops();
        let made = is_simple.then(|| self.passes_made(&counter)).flatten();
        let mut known = Known::default();
        for (same, motions) in moving {
            let start = &same[0];
            let own_slot = start.step.stepped.slot;
            let value = if own_slot == slot {
                Some(Value::Integer(pass.counter))
            } else {
                self.stepped(start, &motions, &counter, pass.number)
            };
            let value = start.variable_with(value.unwrap_or(Value::Unknown));
            self.set(own_slot, value.clone());
            if own_slot != slot && same.iter().all(|it| it.step.is_in_heading) {
                known.in_heading.push((own_slot, value));
            }
            if let Some(after) = made.and_then(|made| self.stepped(start, &motions, &counter, made))
            {
                known.after.push((own_slot, start.variable_with(after)));
            }
        }
        Some(known)
    }

    /// The counter that `test` compares, if there is one.
    fn counter<'s>(
        &mut self,
        repetition: &Loop,
        test: &Expr,
        starts: &'s [Start<'s>],
    ) -> Option<(&'s Start<'s>, Counter)> {
        let steps_on = |it| starts.iter().filter(move |start| start.step.stepped == it);
        let test = Test::of(test, |stepped| steps_on(stepped).count() == 1)?;
        let own = steps_on(test.stepped).next()?;
        let start = own.value.as_integer()?;
        // The end of a `do` is evaluated here out of turn, and so is a stride.
        let is_end_plain = test.end.is_none_or(|end| is_plain(end, self.scope));
        let is_in_turn = (repetition.tests_first || is_end_plain)
            && (own.step.is_in_heading || is_plain(own.step.stride, self.scope));
        if !is_in_turn || !moves_towards_end(own.step.operator, test.comparison) {
            return None;
        }
        let end = match test.end {
            Some(end) => self.value(end),
            None => self.integer(0, Scalar::Int),
        };
        self.forget(&repetition.writes);
        let motion = self.motion_of(&own.step);
        self.forget(&repetition.writes);
        let counter = Counter {
            start,
            motion: motion?,
            comparison: test.comparison,
            end: end.as_integer()?,
            lead: test.lead,
            tests_first: repetition.tests_first,
        };
        Some((own, counter))
    }

    /// Evaluates the stride of `step`, while the loop's variables are unknown.
    fn motion_of(&mut self, step: &Step) -> Option<Motion> {
        let outer_guards = self.guards.len();
        // The stride is not evaluated if the loop makes no pass.
        self.assume_unknown();
        let stride = self.value(step.stride);
        self.guards.truncate(outer_guards);
        self.motion(step, stride.as_integer()?)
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
