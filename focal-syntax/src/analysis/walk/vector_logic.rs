//! `&&`, `||` and `?:` on vectors. They evaluate every operand, and give a vector.

use super::value::Value;
use super::vectors::lane_type;
use super::walker::Walker;
use crate::built_in_functions::{conversion, pixel_suffix, transfer};
use crate::model::Scalar;
use crate::parse::tree::{Chain, Expr, ExprKind};
use crate::parse::{Meaning, Shape, Ty};
use crate::symbols::Sym;

/// The built-in functions that make a scalar of vectors.
const REDUCTIONS: [&str; 7] = [
    "all",
    "any",
    "distance",
    "dot",
    "fast_distance",
    "fast_length",
    "length",
];

impl Walker<'_, '_> {
    /// Whether `operand` may make its operator work lane by lane.
    pub(super) fn works_on_lanes(&self, operand: &Expr) -> bool {
        self.insight.follows_data() && self.may_be_vector(operand)
    }

    /// A chain of `&&` or of `||` that may have a vector among its operands.
    pub(super) fn vector_logical(&mut self, chain: &Chain) -> Value {
        let outer_guards = self.guards.len();
        self.value(&chain.first);
        // If they are scalars after all, the later operands may be skipped.
        self.assume_unknown();
        self.frame.open_jumps += 1;
        for link in &chain.links {
            self.forget(&chain.writes);
            self.value(&link.operand);
        }
        self.frame.open_jumps -= 1;
        self.forget(&chain.writes);
        self.guards.truncate(outer_guards);
        Value::Unknown
    }

    fn may_be_vector(&self, expression: &Expr) -> bool {
        let stated = || self.frame.body.typing(self.scope).type_of(expression);
        match &expression.kind {
            ExprKind::Call(name, arguments) => self.may_return_vector(*name, arguments),
            ExprKind::Member(access) => match stated() {
                Some(ty) => is_vector(ty),
                None => !self.is_one_lane(access.name) && self.may_be_vector(&access.whole),
            },
            ExprKind::Unary(..) | ExprKind::Chain(_) | ExprKind::Choice(_) | ExprKind::Comma(_) => {
                let mut operands = expression.operands().into_iter();
                operands.any(|operand| self.may_be_vector(operand))
            }
            ExprKind::Assign(assignment) => self.may_be_vector(&assignment.target),
            _ => stated().is_some_and(is_vector),
        }
    }

    fn is_one_lane(&self, member: Sym) -> bool {
        let any_vector = Ty::new(Shape::Vector(Scalar::Int, 16));
        lane_type(any_vector, self.library.symbols.text(member)).is_some()
    }

    fn may_return_vector(&self, function: Sym, arguments: &[Expr]) -> bool {
        if let Meaning::Function(index) = self.scope.meaning(function) {
            let function = &self.library.functions[index];
            return is_vector(function.result) || function.is_overloaded;
        }
        let name = self.library.symbols.text(function);
        if let Some(conversion) = conversion(name) {
            return conversion.lanes > 1;
        }
        if let Some(transfer) = transfer(name) {
            return transfer.lanes > 1;
        }
        let is_of_image = pixel_suffix(name).is_some() || name == "get_image_dim";
        let has_vector = || arguments.iter().any(|it| self.may_be_vector(it));
        is_of_image || (!REDUCTIONS.contains(&name) && has_vector())
    }
}

fn is_vector(ty: Ty) -> bool {
    matches!(ty.shape, Shape::Vector(..))
}
