//! The effects of statements, and which work-items get past them.

use super::value::Value;
use super::walker::Walker;
use crate::analysis::term::{FALSE, LAUNCH, TRUE, TermId};
use crate::analysis::uses::MOST_GUARDS;
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::parse::tree::{Expr, ExprKind, If, Statement, Switch};
use crate::parse::{Shape, Ty};

impl Walker<'_, '_> {
    pub(super) fn run_all(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.run(statement);
        }
    }

    pub(super) fn run(&mut self, statement: &Statement) {
        if !self.is_reached() {
            return self.sites.add_unreached(statement);
        }
        if !self.descend() {
            return;
        }
        match statement {
            Statement::Block(statements) => self.run_all(statements),
            Statement::Evaluate(expression) => _ = self.value(expression),
            Statement::Declare(slot, initializer) => {
                let ty = self.frame.body.variables[*slot].ty;
                let value = initializer
                    .as_ref()
                    .map_or(Value::Unknown, |it| self.initial(it, ty));
                self.set(*slot, value);
            }
            Statement::If(branch) => self.branch(branch),
            Statement::Loop(repetition) => self.repeat(repetition),
            Statement::Switch(switch) => self.switch(switch),
            Statement::Jump => self.assume(FALSE),
            Statement::Assembly(_) => self.gave_up = true,
            Statement::Return(result, _) => self.leave(result.as_ref()),
        }
        self.depth -= 1;
    }

    fn leave(&mut self, result: Option<&Expr>) {
        let value = self.optional_value(result);
        let exit = if self.frame.open_jumps > 0 && self.insight.follows_loops() {
            // Both may depend on a pass of a loop, whose guards the caller doesn't have.
            (self.terms.opaque(), self.if_settled(value))
        } else {
            (self.guards_since(self.frame.first_guard), value)
        };
        self.frame.returns.push(exit);
        self.assume(FALSE);
    }

    /// The value that `initializer` gives a variable of type `ty`.
    fn initial(&mut self, initializer: &Expr, ty: Ty) -> Value {
        if let ExprKind::List(None, items) = &initializer.kind
            && matches!(ty.shape, Shape::Vector(_, count) if usize::from(count) == items.len())
            && self.insight.follows_data()
        {
            let lanes = self.values(items);
            return self.vector(ty, lanes);
        }
        let value = self.value(initializer);
        self.convert(value, ty)
    }

    /// `value`, if it is a number that the launch alone decides.
    fn if_settled(&mut self, value: Value) -> Value {
        match value {
            Value::Integer(integer) if self.terms[integer.value].leaves & !LAUNCH == 0 => value,
            other => self.lose(other),
        }
    }

    /// The guards from `start` on, as one condition.
    fn guards_since(&mut self, start: usize) -> TermId {
        match &self.guards[start..] {
            [.., FALSE] => FALSE,
            guards if guards.len() > MOST_GUARDS => self.terms.opaque(),
            guards => self.terms.all(guards),
        }
    }

    /// Runs a statement under `guard`. Returns the further condition under which a work-item
    /// reaches its end.
    fn arm(&mut self, guard: TermId, statement: &Statement) -> TermId {
        let outer_guards = self.guards.len();
        self.assume(guard);
        let inner_guards = self.guards.len();
        self.run(statement);
        let ends = self.guards_since(inner_guards);
        self.guards.truncate(outer_guards);
        ends
    }

    fn branch(&mut self, branch: &If) {
        let holds = self.test(&branch.test);
        let fails = self.terms.not(holds);
        let mut slots = self.frame.body.writes[branch.writes.clone()].to_vec();
        slots.sort_unstable();
        slots.dedup();

        // Both arms start from the same values. `saved` holds them, and then the first arm's.
        let values = &self.frame.values;
        let mut saved: Vec<Value> = slots.iter().map(|&slot| values[slot].clone()).collect();
        let first_ends = self.arm(holds, &branch.first);
        for (&slot, value) in slots.iter().zip(&mut saved) {
            std::mem::swap(&mut self.frame.values[slot], value);
        }
        let second_ends = self.arm(fails, &branch.second);

        let took_first = if first_ends == FALSE {
            FALSE
        } else if second_ends == FALSE {
            TRUE
        } else {
            holds
        };
        for (slot, first) in slots.into_iter().zip(saved) {
            let second = self.frame.values[slot].clone();
            self.frame.values[slot] = self.merge(took_first, first, second);
        }
        if first_ends != TRUE || second_ends != TRUE {
            let through_first = self.terms.all(&[holds, first_ends]);
            let through_second = self.terms.all(&[fails, second_ends]);
            let goes_on = self
                .terms
                .operate(Operation::Max, through_first, through_second);
            self.assume(goes_on);
        }
    }

    /// Runs each case, without knowing which work-items reach it.
    fn switch(&mut self, switch: &Switch) {
        self.value(&switch.test);
        self.forget(&switch.writes);
        self.frame.open_jumps += 1;
        for (case, writes) in &switch.cases {
            let is_chosen = self.terms.opaque();
            self.arm(is_chosen, case);
            self.forget(writes);
            if self.insight.follows_data() {
                self.forget_declared(case);
            }
        }
        self.frame.open_jumps -= 1;
        if switch.may_jump_out {
            self.assume_unknown();
        }
    }

    /// A jump to a later case skips the initializers of this one, whose variables stay in scope.
    fn forget_declared(&mut self, case: &Statement) {
        match case {
            Statement::Declare(slot, _) => self.forget_variable(*slot),
            Statement::Block(statements) => {
                for statement in statements {
                    self.forget_declared(statement);
                }
            }
            _ => {}
        }
    }
}
