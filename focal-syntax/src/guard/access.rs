//! Reads and assignments. A stray read gives zero, and a stray write is dropped.

use super::place::{SEAL, only_if};
use super::pointer::{declare_bounds, with_bounds};
use super::rewriter::Rewriter;
use crate::model::guards::Verb;
use crate::parse::Shape;
use crate::parse::tree::{Assignment, Expr, ExprKind};
use crate::symbols as sym;

impl Rewriter<'_> {
    pub(super) fn read(&mut self, access: &Expr) -> String {
        if !self.needs_guard(access) {
            return self.unaccessed(access, None);
        }
        let place = self.place(access, Verb::Read);
        let ty = self.type_text(access);
        let value = self.temporary();
        let condition = place.condition();
        let text = &place.text;
        let known = self.typing().type_of(access);
        let result = if known.is_some_and(|ty| matches!(ty.shape, Shape::Record(_))) {
            // A struct with a `const` member can't be assigned.
            let zero = self.temporary();
            format!("{ty} {zero} = {{}}; {ty} {value} = {condition} ? {text} : {zero}; {SEAL}")
        } else {
            format!(
                "{ty} {value} = 0; {}",
                only_if(&condition, &format!("{value} = {text}"))
            )
        };
        format!(
            "({{ {}{}{result} {value}; }})",
            place.declarations, place.evaluation
        )
    }

    /// An assignment of any kind. `bounds` are wanted for its value.
    pub(super) fn assign(
        &mut self,
        whole: &Expr,
        assignment: &Assignment,
        bounds: Option<&str>,
    ) -> String {
        if let ExprKind::Variable(slot) = assignment.target.kind
            && let Some(shadow) = self.shadow(slot)
        {
            return self.assign_pointer_variable(whole, assignment, &shadow, bounds);
        }
        let text = if self.needs_guard(&assignment.target) {
            self.guarded_assignment(assignment)
        } else {
            self.with_operands(whole, |this, operand| {
                if std::ptr::eq(operand, &assignment.target) {
                    this.unaccessed(operand, None)
                } else {
                    this.escaping(operand)
                }
            })
        };
        self.anywhere(bounds, text)
    }

    fn assign_pointer_variable(
        &mut self,
        whole: &Expr,
        assignment: &Assignment,
        shadow: &str,
        bounds: Option<&str>,
    ) -> String {
        if assignment.operator.is_some() {
            return with_bounds(bounds, shadow, self.with_operands(whole, Self::value));
        }
        // The new value may be computed through the old one, which still needs its own bounds.
        let new_bounds = self.temporary();
        let declaration = declare_bounds(&new_bounds);
        let name = self.original(&assignment.target);
        let value = self.pointer(&assignment.value, &new_bounds);
        let result = with_bounds(bounds, shadow, name.clone());
        format!("({{ {declaration} {name} = ({value}); {shadow} = {new_bounds}; {result}; }})")
    }

    /// Each form evaluates its operands in the order in which clang does for the plain one.
    fn guarded_assignment(&mut self, assignment: &Assignment) -> String {
        let target = &assignment.target;
        let place = self.place(target, Verb::Write);
        let ty = self.type_text(target);
        let value = self.temporary();
        let condition = place.condition();
        let declarations = &place.declarations;
        let evaluation = &place.evaluation;
        let text = &place.text;

        let Some(operator) = assignment.operator else {
            let given = self.escaping(&assignment.value);
            let store = only_if(&condition, &format!("{text} = {value}"));
            return format!(
                "({{ {ty} {value} = ({given}); {declarations}{evaluation}{store} {value}; }})"
            );
        };
        if let Some(step) = self.step_of(assignment) {
            let stepped = if assignment.is_postfix {
                format!("{text}{step}")
            } else {
                format!("{step}{text}")
            };
            let change = only_if(&condition, &format!("{value} = {stepped}"));
            return format!(
                "({{ {declarations}{evaluation}{ty} {value} = 0; {change} {value}; }})"
            );
        }
        // The operator stays in one expression with its operand, so that `+= a * b` rounds as before.
        let operator = operator.text();
        let given = self.value(&assignment.value);
        let is_inside = self.temporary();
        let load = only_if(&is_inside, &format!("{value} = {text}"));
        let store = only_if(&is_inside, &format!("{text} = {value}"));
        format!(
            "({{ {declarations}bool {is_inside}; {ty} {value} = 0; \
             *({{ {evaluation}{is_inside} = {condition}; {load} &{value}; }}) {operator}= ({given}); \
             {store} {value}; }})"
        )
    }

    /// `++` or `--`, if the assignment is one of those.
    fn step_of(&self, assignment: &Assignment) -> Option<&str> {
        let written = &assignment.value.tokens;
        let token = self.file.text.tokens[written.start].sym;
        let is_step = written.len() == 1 && matches!(token, sym::INC | sym::DEC);
        is_step.then(|| self.file.name(token))
    }
}
