//! `sizeof`, `typeof`, `offsetof` and their kin, which look only at the type of their operand.

use std::ops::Range;

use super::dialect::Dialect;
use super::literal::characters;
use super::parser::{Parser, Role};
use super::scope::Meaning;
use super::tree::{Expr, ExprKind, Index, MemberAccess};
use super::ty::{Parsed, Shape, Ty};
use super::typing::Typing;
use super::value::Value;
use crate::model::Scalar;
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::Kind;

/// What an expression stands for: its type, and its offset in the outermost object that it names.
struct Part {
    ty: Ty,
    offset: i128,
}

impl Parser<'_> {
    /// Reads a type in parentheses or an expression, and gives its type.
    pub(super) fn type_of_operand(&mut self) -> Parsed<Ty> {
        let start = self.at;
        let plain = self.type_of_plain_operand();
        if plain.is_ok() || !self.locals.exist() {
            return plain;
        }
        self.at = start;
        self.locals.is_irregular = true;
        let operand = self.in_dialect(Dialect::Body, Self::unevaluated_operand)?;
        let typing = Typing::new(&self.locals.variables, self.scope);
        let pos = self.token(start).pos;
        Ok(match (typing.type_of(&operand), typing.pointee(&operand)) {
            (Some(ty), _) => ty,
            (None, Some(target)) => self.scope.derive(target, pos, Shape::Pointer),
            (None, None) => self.scope.broken(Fault::new(pos, "this type is computed")),
        })
    }

    /// The same, for a type, a whole variable, or an expression that could stand at file scope.
    fn type_of_plain_operand(&mut self) -> Parsed<Ty> {
        self.in_dialect(Dialect::Unevaluated, |parser| {
            let operand = parser.unevaluated_operand()?;
            match operand.kind {
                // Only a whole variable is followed. A member's type doesn't show whether the type
                // that holds it depends on the device.
                ExprKind::Variable(slot) => Ok(parser.locals.variables[slot].ty),
                _ => Ok(parser.locate(&operand)?.ty),
            }
        })
    }

    /// The value of the `sizeof`, `vec_step` or `_Alignof` at token `operator_at`.
    pub(super) fn measure(
        &mut self,
        operator: Sym,
        operator_at: usize,
        operand: &Expr,
    ) -> Parsed<Value> {
        let ty = self.locate(operand)?.ty;
        let layout = self.scope.layout(ty, self.tokens[operator_at].pos)?;
        // A device may lay out a record or an array in another way.
        let is_compound = matches!(ty.shape, Shape::Record(_) | Shape::Array(..));
        self.used_unsure_name |= ty.is_unsure || is_compound;
        Ok(match operator {
            sym::SIZEOF => Value::int(layout.size.into(), Scalar::ULong),
            sym::VEC_STEP => match ty.shape {
                Shape::Vector(lane, _) => {
                    Value::int((layout.size / lane.size()).into(), Scalar::Int)
                }
                _ => Value::int(1, Scalar::Int),
            },
            _ => Value::int(layout.align.into(), Scalar::ULong),
        })
    }

    pub(super) fn offset_of(&mut self, part: &Expr) -> Parsed<Value> {
        let offset = self.locate(part)?.offset;
        // A device may lay out the record in another way.
        self.used_unsure_name = true;
        Ok(Value::int(offset, Scalar::ULong))
    }

    /// The type of the string literals at `tokens`, which C joins.
    pub(super) fn string_type(&mut self, tokens: Range<usize>) -> Ty {
        let pos = self.tokens[tokens.start].pos;
        let mut length = 1;
        for token in &self.tokens[tokens] {
            length += characters(self.symbols.text(token.sym)).len() as u64;
        }
        let array = |element| Shape::Array(element, Some(length));
        self.scope.derive(Ty::scalar(Scalar::Char), pos, array)
    }

    fn locate(&mut self, expression: &Expr) -> Parsed<Part> {
        let first = self.token(expression.tokens.start);
        let ty = match &expression.kind {
            ExprKind::Index(element) => return self.locate_element(element),
            ExprKind::Member(access) => return self.locate_member(access),
            ExprKind::Type(ty) => **ty,
            ExprKind::Name(name) => match self.scope.meaning(*name) {
                Meaning::Object(ty) => ty,
                _ => Ty::scalar(self.evaluate(expression, false)?.scalar),
            },
            ExprKind::OtherLiteral if first.kind == Kind::Str => {
                self.string_type(expression.tokens.clone())
            }
            ExprKind::Cast(ty, operand) => {
                self.locate(operand)?;
                **ty
            }
            ExprKind::Dereference(pointer) => {
                let pointer = self.locate(pointer)?.ty;
                let target = self.scope.target(pointer);
                target.ok_or_else(|| Fault::new(first.pos, "this needs a pointer"))?
            }
            _ => Ty::scalar(self.evaluate(expression, false)?.scalar),
        };
        Ok(Part { ty, offset: 0 })
    }

    fn locate_element(&mut self, element: &Index) -> Parsed<Part> {
        let array = self.locate(&element.array)?;
        let ty = self.target_of(array.ty, element.operator_at)?;
        let index = self.evaluate(&element.index, true)?;
        let index = self.require_integer(index, element.operator_at + 1)?;
        let pos = self.tokens[element.operator_at].pos;
        let distance = index * i128::from(self.scope.layout(ty, pos)?.size);
        Ok(Part {
            ty,
            offset: array.offset.wrapping_add(distance),
        })
    }

    fn locate_member(&mut self, access: &MemberAccess) -> Parsed<Part> {
        let whole = self.locate(&access.whole)?;
        let record = if access.is_arrow {
            self.target_of(whole.ty, access.operator_at)?
        } else {
            whole.ty
        };
        let name = self.token(access.operator_at + 1);
        match self.scope.member(record, name.sym) {
            Some((ty, offset)) if name.is_name() => Ok(Part {
                ty,
                offset: whole.offset.wrapping_add(offset.into()),
            }),
            _ => Err(self.unknown(name, Role::Member)),
        }
    }

    /// What the `[` or `->` at token `operator_at` reaches from a value of type `ty`.
    fn target_of(&self, ty: Ty, operator_at: usize) -> Parsed<Ty> {
        let pos = self.tokens[operator_at].pos;
        let target = self.scope.target(ty);
        target.ok_or_else(|| Fault::new(pos, "this needs a pointer or an array"))
    }
}
