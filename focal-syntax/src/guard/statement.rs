//! The changes that guards make to statements.

use super::rewriter::Rewriter;
use super::text::Edit;
use crate::integer::operator::BinaryOperator;
use crate::parse::Shape;
use crate::parse::tree::{Assignment, Expr, ExprKind, Loop, Slot, Statement};
use crate::symbols as sym;

impl Rewriter<'_> {
    /// A block in parentheses. `bounds` are wanted for its value.
    pub(super) fn block_value(
        &mut self,
        whole: &Expr,
        statements: &[Statement],
        bounds: Option<&str>,
    ) -> String {
        let mut edits = vec![];
        for (position, statement) in statements.iter().enumerate() {
            match statement {
                Statement::Evaluate(last) if position + 1 == statements.len() => {
                    edits.push((last.tokens.clone(), self.pointer_or_value(last, bounds)));
                }
                _ => self.statement(statement, &mut edits),
            }
        }
        self.file.text.edited(whole.tokens.clone(), edits)
    }

    pub(super) fn statement(&mut self, statement: &Statement, edits: &mut Vec<Edit>) {
        match statement {
            Statement::Block(statements) => {
                for statement in statements {
                    self.statement(statement, edits);
                }
            }
            Statement::Evaluate(expression) => self.evaluate(expression, edits),
            Statement::Declare(slot, initializer) => {
                self.declaration(*slot, initializer.as_ref(), edits)
            }
            Statement::If(branch) => {
                self.evaluate(&branch.test, edits);
                self.statement(&branch.first, edits);
                self.statement(&branch.second, edits);
            }
            Statement::Loop(repetition) => self.repetition(repetition, edits),
            Statement::Switch(switch) => {
                self.evaluate(&switch.test, edits);
                for (case, _) in &switch.cases {
                    self.statement(case, edits);
                }
            }
            Statement::Jump => {}
            Statement::Return(result, keyword_at) => self.exit(result.as_ref(), *keyword_at, edits),
            Statement::Assembly(at) => self.gap(*at, "inline assembly"),
        }
    }

    fn evaluate(&mut self, expression: &Expr, edits: &mut Vec<Edit>) {
        edits.push((expression.tokens.clone(), self.value(expression)));
    }

    fn declaration(&mut self, slot: Slot, initializer: Option<&Expr>, edits: &mut Vec<Edit>) {
        let variable = &self.body().variables[slot];
        let is_shared = variable.ty.is_local() || variable.is_static;
        if is_shared && (variable.has_decayed || variable.has_address_taken) {
            // Another work-item may store a pointer into it, or a constant initializer may.
            let tokens = &self.file.text.tokens[variable.declared_at..];
            let length = tokens
                .iter()
                .position(|token| token.sym == sym::SEMI)
                .unwrap_or(0);
            let after = variable.declared_at + length + 1;
            let bounds = self.bounds_of_variable(slot);
            edits.push((
                after..after,
                format!("__focal_remember(__focal_g, {bounds});"),
            ));
        }
        // A static variable's initializer must stay a constant.
        let Some(initializer) = initializer.filter(|_| !variable.is_static) else {
            return;
        };
        let text = match self.shadow(slot) {
            Some(shadow) => self.pointer(initializer, &shadow),
            None => self.escaping(initializer),
        };
        edits.push((initializer.tokens.clone(), text));
    }

    fn exit(&mut self, result: Option<&Expr>, keyword_at: usize, edits: &mut Vec<Edit>) {
        let keyword = keyword_at..keyword_at + 1;
        let is_kernel = self.function == self.kernel;
        let Some(result) = result else {
            edits.extend(is_kernel.then(|| (keyword, "goto __focal_end".to_owned())));
            return;
        };
        let returns_pointer = matches!(
            self.file.functions[self.function].result.shape,
            Shape::Pointer(_)
        );
        let mut text =
            self.pointer_or_value(result, returns_pointer.then_some("__focal_passed[0]"));
        if is_kernel {
            edits.push((keyword, String::new()));
            text = format!("({{ {text}; goto __focal_end; }})");
        }
        edits.push((result.tokens.clone(), text));
    }

    /// After a fault, a loop that only its data can end has a limited number of rounds left.
    fn repetition(&mut self, repetition: &Loop, edits: &mut Vec<Edit>) {
        self.has_loops = true;
        let synchronizations_before = self.synchronizations;
        let test = repetition
            .test
            .as_ref()
            .map(|test| (test.tokens.clone(), self.value(test)));
        if let Some(step) = &repetition.step {
            self.evaluate(step, edits);
        }
        self.statement(&repetition.body, edits);

        let may_leave = self.synchronizations == synchronizations_before;
        if !may_leave || self.is_counted(repetition) {
            return edits.extend(test);
        }
        edits.push(match test {
            Some((tokens, test)) => (tokens, format!("(!!({test}) & __FOCAL_GOES_ON)")),
            None => (
                repetition.test_at..repetition.test_at,
                "__FOCAL_GOES_ON".to_owned(),
            ),
        });
    }

    /// Whether the loop ends whatever its reads give, as `for (…; i < n; i += 2)` does.
    fn is_counted(&self, repetition: &Loop) -> bool {
        let Some(test) = &repetition.test else {
            return false;
        };
        if matches!(test.kind, ExprKind::Integer(0, _)) {
            return true;
        }
        let (ExprKind::Chain(comparison), Some(step)) = (&test.kind, &repetition.step) else {
            return false;
        };
        let ExprKind::Variable(counter) = comparison.first.kind else {
            return false;
        };
        let moves_counter = |step: &Expr| match &step.kind {
            ExprKind::Assign(step) => step.variable == Some(counter) && self.is_steady(step),
            _ => false,
        };
        moves_counter(step) || step.operands().into_iter().any(moves_counter)
    }

    /// Whether `step` adds or subtracts a number that can't have come from memory.
    fn is_steady(&self, step: &Assignment) -> bool {
        let mut parts = vec![&step.value];
        while let Some(part) = parts.pop() {
            let is_fixed = match part.kind {
                ExprKind::Integer(..) | ExprKind::Chain(_) | ExprKind::Cast(..) => true,
                ExprKind::Call(name, _) => {
                    self.file.overloads(name).is_empty() && self.file.name(name).starts_with("get_")
                }
                _ => self.fixed_parameter(part).is_some(),
            };
            if !is_fixed {
                return false;
            }
            parts.extend(part.operands());
        }
        matches!(
            step.operator,
            Some(BinaryOperator::Add | BinaryOperator::Sub)
        )
    }
}
