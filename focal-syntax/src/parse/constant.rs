//! Evaluates constant expressions: in declarations, in `#if`, and in the macros that become Rust
//! constants.

use super::dialect::Dialect;
use super::literal::{character_literal, float_literal};
use super::parser::Parser;
use super::scope::{Meaning, Scope};
use super::tree::{Chain, Choice, Expr, ExprKind, Link};
use super::ty::{Parsed, Ty};
use super::value::Value;
use crate::integer::operator::BinaryOperator;
use crate::integer::types::common_type;
use crate::model::{Number, Scalar};
use crate::source::Fault;
use crate::symbols::Symbols;
use crate::token::{Kind, Pos, Token};

/// Evaluates the condition of the `#if` at `pos`, in which no macro or name is left.
pub(crate) fn condition(tokens: &[Token], pos: Pos, symbols: &Symbols) -> Parsed<bool> {
    let mut scope = Scope::default();
    match Parser::new(tokens, symbols, &mut scope, Dialect::Condition).whole_constant() {
        Ok(value) => Ok(value.is_true()),
        // An empty condition has no token that could give the fault a place.
        Err(fault) => Err(Fault::new(fault.pos.max(pos), fault.message)),
    }
}

impl Parser<'_> {
    /// Evaluates all the tokens as one expression.
    pub(crate) fn whole_constant(&mut self) -> Parsed<Value> {
        let expression = self.single_expression()?;
        let value = self.evaluate(&expression, true)?;
        if self.at < self.tokens.len() {
            return Err(self.unexpected("an operator"));
        }
        Ok(value)
    }

    /// Reads and evaluates a constant.
    pub(super) fn constant(&mut self) -> Parsed<Value> {
        self.in_dialect(Dialect::Constant, |parser| {
            let expression = parser.single_expression()?;
            parser.evaluate(&expression, true)
        })
    }

    /// Reads and evaluates a constant that must be an integer.
    pub(super) fn integer(&mut self) -> Parsed<i128> {
        let start = self.at;
        let value = self.constant()?;
        self.require_integer(value, start)
    }

    /// The integer in `value`, whose expression begins at token `start`.
    pub(super) fn require_integer(&self, value: Value, start: usize) -> Parsed<i128> {
        match value.number {
            Number::Int(value) => Ok(value),
            Number::Float(_) => Err(Fault::new(self.token(start).pos, "this must be an integer")),
        }
    }

    /// The value of `expression`. Unless `is_used`, only its type matters, and it may divide by
    /// zero.
    pub(super) fn evaluate(&mut self, expression: &Expr, is_used: bool) -> Parsed<Value> {
        let start = expression.tokens.start;
        let value = match &expression.kind {
            ExprKind::Integer(value, scalar) => {
                Value::int(*value, self.literal_type(*scalar, start))
            }
            ExprKind::OtherLiteral => self.other_literal(start)?,
            ExprKind::Name(name) => {
                let Meaning::Constant { value, is_unsure } = self.scope.meaning(*name) else {
                    return Err(self.not_an_operand(start));
                };
                self.used_unsure_name |= is_unsure;
                value
            }
            ExprKind::Unary(operator, operand) => {
                let result = self.evaluate(operand, is_used)?.unary(*operator);
                result.map_err(|reason| Fault::new(self.tokens[start].pos, reason))?
            }
            ExprKind::Cast(ty, operand) => {
                let scalar = self.constant_cast_target(**ty, start)?;
                self.evaluate(operand, is_used)?.convert(scalar)
            }
            ExprKind::Chain(chain) => self.evaluate_chain(chain, is_used)?,
            ExprKind::Choice(choice) => self.evaluate_choice(choice, is_used)?,
            ExprKind::Comma(operands) => {
                let [others @ .., last] = &operands[..] else {
                    return Err(self.not_an_operand(start));
                };
                for operand in others {
                    self.evaluate(operand, is_used)?;
                }
                self.evaluate(last, is_used)?
            }
            ExprKind::Measure(operator, operand) => self.measure(*operator, start, operand)?,
            ExprKind::OffsetOf(part) => self.offset_of(part)?,
            _ => return Err(self.not_an_operand(start)),
        };
        Ok(self.widen(value))
    }

    /// In `#if`, every integer has 64 bits.
    fn widen(&self, value: Value) -> Value {
        match self.dialect {
            Dialect::Condition if !matches!(value.scalar, Scalar::Long | Scalar::ULong) => {
                value.convert(Scalar::Long)
            }
            _ => value,
        }
    }

    /// The type of the integer literal at token `index`, which has the type `scalar` outside `#if`.
    fn literal_type(&self, scalar: Scalar, index: usize) -> Scalar {
        if !matches!(self.dialect, Dialect::Condition) {
            return scalar;
        }
        let text = self.symbols.text(self.tokens[index].sym);
        match scalar {
            Scalar::ULong => Scalar::ULong,
            Scalar::UInt if text.contains(['u', 'U']) => Scalar::ULong,
            _ => Scalar::Long,
        }
    }

    fn other_literal(&self, index: usize) -> Parsed<Value> {
        let token = self.tokens[index];
        let text = self.symbols.text(token.sym);
        let value = match token.kind {
            Kind::Char => character_literal(text).map(|value| Value::int(value, Scalar::Int)),
            Kind::Number if !matches!(self.dialect, Dialect::Condition) => {
                float_literal(text).map(|(value, scalar)| Value::float(value, scalar))
            }
            _ => None,
        };
        value.ok_or_else(|| self.not_an_operand(index))
    }

    /// The scalar that the cast to `ty` at token `start` gives.
    pub(super) fn constant_cast_target(&self, ty: Ty, start: usize) -> Parsed<Scalar> {
        match self.scope.scalar(ty) {
            Some(Scalar::Half) | None => {
                let pos = self.tokens[start].pos;
                Err(Fault::new(pos, "a constant can't be cast to this type"))
            }
            Some(scalar) => Ok(scalar),
        }
    }

    /// Evaluates a chain, whose first operand may be a chain again, as in `1 * 2 + 3 < 4`.
    ///
    /// The limit on nesting doesn't count those, so they are followed in a loop.
    fn evaluate_chain(&mut self, mut chain: &Chain, is_used: bool) -> Parsed<Value> {
        let mut outer_chains = vec![];
        while let ExprKind::Chain(inner) = &chain.first.kind {
            outer_chains.push(chain);
            chain = inner;
        }
        let mut value = self.evaluate(&chain.first, is_used)?;
        loop {
            for link in &chain.links {
                value = self.evaluate_link(value, link, is_used)?;
            }
            match outer_chains.pop() {
                Some(outer) => chain = outer,
                None => return Ok(value),
            }
        }
    }

    fn evaluate_link(&mut self, left: Value, link: &Link, is_used: bool) -> Parsed<Value> {
        let is_decided = match link.operator {
            BinaryOperator::And => !left.is_true(),
            BinaryOperator::Or => left.is_true(),
            _ => false,
        };
        let right = self.evaluate(&link.operand, is_used && !is_decided)?;
        match left.binary(link.operator, right) {
            Ok(value) => Ok(self.widen(value)),
            Err(reason) if is_used => Err(Fault::new(self.tokens[link.operator_at].pos, reason)),
            Err(_) => {
                let scalar = common_type(left.scalar, right.scalar);
                Ok(Value::int(0, Scalar::Int).convert(scalar))
            }
        }
    }

    fn evaluate_choice(&mut self, choice: &Choice, is_used: bool) -> Parsed<Value> {
        let test = self.evaluate(&choice.test, is_used)?;
        let holds = test.is_true();
        let first = match &choice.first {
            Some(first) => self.evaluate(first, is_used && holds)?,
            None => test,
        };
        let second = self.evaluate(&choice.second, is_used && !holds)?;
        let chosen = if holds { first } else { second };
        Ok(chosen.convert(common_type(first.scalar, second.scalar)))
    }
}
