//! The effects of statements, and which work-items get past them.

use super::Walker;
use super::value::Value;
use crate::analysis::body::{Expression, Statement, Writes};
use crate::analysis::term::{FALSE, Id, TRUE};
use crate::integer::operation::Operation;

impl Walker<'_, '_> {
    pub(super) fn run(&mut self, statement: &Statement) {
        if !self.is_reached() || !self.descend() {
            return;
        }
        match statement {
            Statement::Block(statements) => {
                statements.iter().for_each(|statement| self.run(statement))
            }
            Statement::Evaluate(expression) => _ = self.value(expression),
            Statement::Declare(slot, value) => {
                let value = self.value(value);
                let value = self.convert(value, self.frame.body.variables[*slot].ty);
                self.set(*slot, value);
            }
            Statement::If(test, arms, writes) => self.branch(test, arms, writes),
            Statement::Loop(repetition) => self.repeat(repetition),
            Statement::Switch(test, cases, writes, leaves) => {
                self.switch(test, cases, writes, *leaves)
            }
            Statement::Jump => self.assume(FALSE),
            Statement::Return(value) => {
                let value = self.value(value);
                let condition = self.guards_since(self.frame.first_guard);
                self.frame.returns.push((condition, value));
                self.assume(FALSE);
            }
        }
        self.depth -= 1;
    }

    /// The guards from `start` on, as one condition.
    fn guards_since(&mut self, start: usize) -> Id {
        match &self.guards[start..] {
            [.., FALSE] => FALSE,
            guards if guards.len() > crate::analysis::uses::MOST_GUARDS => self.terms.opaque(),
            guards => self.terms.all(guards),
        }
    }

    /// Runs a statement under `guard`, and gives the further condition under which its end is reached.
    fn arm(&mut self, guard: Id, statement: &Statement) -> Id {
        let outer = self.guards.len();
        self.assume(guard);
        let inner = self.guards.len();
        self.run(statement);
        let ends = self.guards_since(inner);
        self.guards.truncate(outer);
        ends
    }

    fn branch(&mut self, test: &Expression, [first, second]: &[Statement; 2], writes: &Writes) {
        let holds = self.test(test);
        let fails = self.terms.not(holds);
        let mut slots = self.frame.body.writes[writes.clone()].to_vec();
        slots.sort_unstable();
        slots.dedup();
        let mut others: Vec<Value> = slots
            .iter()
            .map(|&slot| self.frame.values[slot].clone())
            .collect();
        let first_ends = self.arm(holds, first);
        for (&slot, other) in slots.iter().zip(&mut others) {
            std::mem::swap(&mut self.frame.values[slot], other);
        }
        let second_ends = self.arm(fails, second);
        let took_first = match (first_ends, second_ends) {
            (FALSE, _) => FALSE,
            (_, FALSE) => TRUE,
            _ => holds,
        };
        for (slot, first) in slots.into_iter().zip(others) {
            self.frame.values[slot] =
                self.merge(took_first, first, self.frame.values[slot].clone());
        }
        if (first_ends, second_ends) != (TRUE, TRUE) {
            let ways = (
                self.terms.all(&[holds, first_ends]),
                self.terms.all(&[fails, second_ends]),
            );
            let goes_on = self.terms.binary(Operation::Max, ways.0, ways.1);
            self.assume(goes_on);
        }
    }

    fn switch(
        &mut self,
        test: &Expression,
        cases: &[(Statement, Writes)],
        writes: &Writes,
        leaves: bool,
    ) {
        self.value(test);
        self.forget(writes);
        self.jumps += 1;
        for (case, writes) in cases {
            let is_chosen = self.terms.opaque();
            self.arm(is_chosen, case);
            self.forget(writes);
        }
        self.jumps -= 1;
        if leaves {
            self.assume_anything();
        }
    }
}
