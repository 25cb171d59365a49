//! Expressions whose values are wanted, but not the bounds of those.

use super::rewriter::Rewriter;
use super::text::Edit;
use crate::parse::Shape;
use crate::parse::tree::{Expr, ExprKind};

impl Rewriter<'_> {
    /// The text that takes the place of an expression.
    pub(super) fn value(&mut self, expression: &Expr) -> String {
        let rewritten = self.nested(expression, |this| this.rewrite_value(expression));
        rewritten.unwrap_or_else(|| self.original(expression))
    }

    fn rewrite_value(&mut self, expression: &Expr) -> String {
        match &expression.kind {
            ExprKind::Index(_) | ExprKind::Member(_) | ExprKind::Dereference(_) => {
                if self.typing().is_array(expression) {
                    self.unaccessed(expression, None)
                } else {
                    self.read(expression)
                }
            }
            ExprKind::AddressOf(place) => {
                self.with_operands(expression, |this, _| this.unaccessed(place, None))
            }
            ExprKind::Assign(assignment) => self.assign(expression, assignment, None),
            ExprKind::Call(name, arguments) => self.call(expression, *name, arguments, None),
            ExprKind::Cast(ty, _) if !matches!(ty.shape, Shape::Pointer(_)) => {
                self.with_operands(expression, Self::escaping)
            }
            ExprKind::List(..) => self.with_operands(expression, Self::escaping),
            ExprKind::Statements(statements) => self.block_value(expression, statements, None),
            _ => self.with_operands(expression, Self::value),
        }
    }

    /// An expression in which `rewrite` replaces each operand.
    pub(super) fn with_operands(
        &mut self,
        expression: &Expr,
        mut rewrite: impl FnMut(&mut Self, &Expr) -> String,
    ) -> String {
        let mut edits: Vec<Edit> = vec![];
        for operand in expression.operands() {
            edits.push((operand.tokens.clone(), rewrite(self, operand)));
        }
        self.file.text.edited(expression.tokens.clone(), edits)
    }
}
