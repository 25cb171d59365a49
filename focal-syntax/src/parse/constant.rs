//! Constant expressions, in declarations, in `#if` and in the macros that become Rust constants.

use super::literal::{character_literal, characters, float_literal, integer_literal};
use super::scope::{Meaning, Scope};
use super::ty::{Shape, Ty};
use super::value::{Value, common_type, precedence};
use super::{Parsed, Parser};
use crate::source::Fault;
use crate::symbols::{self as s, Symbols};
use crate::token::{DEVICE, Kind, Pos, Token};
use crate::{Number, Scalar};

/// Evaluates the expanded operands of the `#if` at `pos`.
pub(crate) fn condition(tokens: &[Token], pos: Pos, symbols: &Symbols) -> Parsed<bool> {
    let mut scope = Scope::default();
    let mut parser = Parser {
        is_condition: true,
        ..Parser::new(tokens, symbols, &mut scope)
    };
    let value = parser.whole_constant().map_err(|fault| Fault {
        pos: fault.pos.max(pos),
        ..fault
    })?;
    Ok(value.is_true())
}

impl Parser<'_> {
    /// Evaluates all the tokens as one expression.
    pub(crate) fn whole_constant(&mut self) -> Parsed<Value> {
        let value = self.constant(true)?;
        if self.at < self.tokens.len() {
            Err(self.unexpected("an operator"))
        } else {
            Ok(value)
        }
    }

    pub(super) fn integer(&mut self) -> Parsed<i128> {
        let pos = self.peek().pos;
        match self.constant(true)?.number {
            Number::Int(value) => Ok(value),
            Number::Float(_) => Err(Fault::new(pos, "this must be an integer")),
        }
    }

    /// A conditional expression. One that is not `live` is only read for its type, and may divide by zero.
    pub(super) fn constant(&mut self, live: bool) -> Parsed<Value> {
        let test = self.binary(1, live)?;
        if !self.eat(s::QUESTION) {
            return Ok(test);
        }
        let holds = test.is_true();
        let first = if self.sym() == s::COLON {
            test
        } else {
            self.nested(|p| p.constant(live && holds))?
        };
        self.expect(s::COLON)?;
        let second = self.nested(|parser| parser.constant(live && !holds))?;
        Ok(if holds { first } else { second }.convert(common_type(first.scalar, second.scalar)))
    }

    fn binary(&mut self, least: u8, live: bool) -> Parsed<Value> {
        let mut left = self.unary(live)?;
        while precedence(self.sym()) >= least {
            let operator = self.next();
            let is_logical = matches!(operator.sym, s::AND | s::OR);
            let is_decided = is_logical && left.is_true() == (operator.sym == s::OR);
            let right = self.nested(|parser| {
                parser.binary(precedence(operator.sym) + 1, live && !is_decided)
            })?;
            left = match left.apply(operator.sym, right) {
                _ if is_logical => Value::int(
                    if is_decided { left } else { right }.is_true().into(),
                    Scalar::Int,
                ),
                Ok(value) => value,
                Err(reason) if live => return Err(Fault::new(operator.pos, reason)),
                Err(_) => {
                    Value::int(0, Scalar::Int).convert(common_type(left.scalar, right.scalar))
                }
            };
            left = self.widen(left);
        }
        Ok(left)
    }

    /// In `#if`, every integer is 64 bits wide.
    fn widen(&self, value: Value) -> Value {
        if self.is_condition {
            value.convert(value.scalar.max(Scalar::Long))
        } else {
            value
        }
    }

    fn unary(&mut self, live: bool) -> Parsed<Value> {
        let value = self.nested(|parser| parser.operand(live))?;
        Ok(self.widen(value))
    }

    fn operand(&mut self, live: bool) -> Parsed<Value> {
        let token = self.next();
        let fault = |reason: &str| Fault::new(token.pos, reason);
        let int = |value| Value::int(value, Scalar::Int);
        match token.sym {
            s::PLUS | s::EXTENSION => self.unary(live)?.apply(s::STAR, int(1)).map_err(fault),
            s::MINUS => self.unary(live)?.apply(s::STAR, int(-1)).map_err(fault),
            s::TILDE => self.unary(live)?.apply(s::CARET, int(-1)).map_err(fault),
            s::NOT => Ok(int((!self.unary(live)?.is_true()).into())),
            s::TRUE | s::FALSE => Ok(int((token.sym == s::TRUE).into())),
            s::LPAREN if self.starts_type(self.peek()) => {
                let ty = self.type_name()?;
                self.expect(s::RPAREN)?;
                match self
                    .scope
                    .scalar(ty)
                    .filter(|&scalar| scalar != Scalar::Half)
                {
                    Some(scalar) => Ok(self.unary(live)?.convert(scalar)),
                    None => Err(fault("a constant can't be cast to this type")),
                }
            }
            s::LPAREN => {
                let mut value = self.constant(live)?;
                while self.is_condition && self.eat(s::COMMA) {
                    value = self.constant(live)?;
                }
                self.expect(s::RPAREN).map(|()| value)
            }
            s::SIZEOF..=s::ALIGNOF__ => self.measure(token),
            s::OFFSETOF => self.offset_of(),
            _ => self.atom(token),
        }
    }

    fn atom(&mut self, token: Token) -> Parsed<Value> {
        let text = self.symbols.text(token.sym);
        let value = match (token.kind, self.scope.meaning(token.sym)) {
            (Kind::Number, _) => match integer_literal(text) {
                Some((value, Scalar::UInt)) if self.is_condition && text.contains(['u', 'U']) => {
                    Some(Value::int(value, Scalar::ULong))
                }
                Some((value, scalar)) => Some(Value::int(value, scalar)),
                None if self.is_condition => None,
                None => float_literal(text).map(|(value, scalar)| Value::float(value, scalar)),
            },
            (Kind::Char, _) => character_literal(text).map(|value| Value::int(value, Scalar::Int)),
            (Kind::Name, Meaning::Constant { value, is_unsure }) => {
                self.doubt |= if is_unsure { DEVICE } else { 0 };
                Some(value)
            }
            (Kind::Name, Meaning::None) => return Err(self.unknown(token, "name")),
            (Kind::End, _) => return Err(Fault::new(token.pos, "the expression ends too soon")),
            _ => None,
        };
        let what = if self.is_condition {
            "an integer"
        } else {
            "a constant"
        };
        value.ok_or_else(|| Fault::new(token.pos, format!("`{text}` is not {what}")))
    }

    /// `sizeof`, `vec_step` or `_Alignof`.
    fn measure(&mut self, operator: Token) -> Parsed<Value> {
        let ty = match self.sym() == s::LPAREN && self.starts_type(self.ahead(1)) {
            true => self.type_of()?,
            false => self.object()?,
        };
        let (size, align) = self.scope.layout(ty, operator.pos)?;
        // A device may lay such a type out otherwise.
        self.doubt |= if ty.is_unsure || matches!(ty.shape, Shape::Record(_) | Shape::Array(..)) {
            DEVICE
        } else {
            0
        };
        Ok(match (operator.sym, ty.shape) {
            (s::SIZEOF, _) => Value::int(size.into(), Scalar::ULong),
            (s::VEC_STEP, Shape::Vector(scalar, _)) => {
                Value::int((size / scalar.size()).into(), Scalar::Int)
            }
            (s::VEC_STEP, _) => Value::int(1, Scalar::Int),
            _ => Value::int(align.into(), Scalar::ULong),
        })
    }

    /// The type of a parenthesised type or expression.
    pub(crate) fn type_of(&mut self) -> Parsed<Ty> {
        if !self.starts_type(self.ahead(1)) {
            return self.object();
        }
        self.expect(s::LPAREN)?;
        let ty = self.type_name()?;
        self.expect(s::RPAREN).map(|()| ty)
    }

    /// The type of an expression that is not evaluated: a constant, or a part of a variable or of a cast pointer.
    fn object(&mut self) -> Parsed<Ty> {
        self.nested(|parser| {
            let (token, start) = (parser.peek(), parser.at);
            let ty = match (token.sym, parser.scope.meaning(token.sym)) {
                (s::STAR, _) => {
                    parser.at += 1;
                    let pointer = parser.object()?;
                    return parser
                        .scope
                        .target(pointer)
                        .ok_or_else(|| Fault::new(token.pos, "this needs a pointer"));
                }
                (s::LPAREN, _) if parser.starts_type(parser.ahead(1)) => {
                    let ty = parser.type_of()?;
                    return parser.object().map(|_| ty);
                }
                (s::LPAREN, _) => {
                    parser.at += 1;
                    let mut ty = parser.object()?;
                    if parser.sym() != s::RPAREN {
                        parser.at = start + 1;
                        ty = Ty::scalar(parser.constant(false)?.scalar);
                    }
                    parser.expect(s::RPAREN).map(|()| ty)?
                }
                (_, Meaning::Object(ty)) => {
                    parser.at += 1;
                    ty
                }
                _ if token.kind == Kind::Str => parser.string(),
                _ => Ty::scalar(parser.unary(false)?.scalar),
            };
            parser.designators(ty).map(|(ty, _)| ty)
        })
    }

    /// The type of the string literals at hand, which C joins.
    pub(super) fn string(&mut self) -> Ty {
        let (pos, mut length) = (self.peek().pos, 1);
        while self.peek().kind == Kind::Str {
            length += characters(self.symbols.text(self.next().sym)).len() as u64;
        }
        self.scope.derive(Ty::scalar(Scalar::Char), pos, |element| {
            Shape::Array(element, Some(length))
        })
    }

    /// Follows `.member`, `->member` and `[index]` from `ty`, adding up their offsets.
    fn designators(&mut self, mut ty: Ty) -> Parsed<(Ty, i128)> {
        let mut offset = 0_i128;
        while matches!(self.sym(), s::DOT | s::ARROW | s::LBRACKET) {
            let operator = self.next();
            if operator.sym != s::DOT {
                ty = self
                    .scope
                    .target(ty)
                    .ok_or_else(|| Fault::new(operator.pos, "this needs a pointer or an array"))?;
            }
            let step;
            (ty, step) = if operator.sym == s::LBRACKET {
                let index = self.integer()?;
                self.expect(s::RBRACKET)?;
                (
                    ty,
                    index * i128::from(self.scope.layout(ty, operator.pos)?.0),
                )
            } else {
                self.member(ty)?
            };
            offset = offset.wrapping_add(step);
        }
        Ok((ty, offset))
    }

    fn member(&mut self, record: Ty) -> Parsed<(Ty, i128)> {
        let name = self.next();
        let found = self
            .scope
            .member(record, name.sym)
            .filter(|_| name.is_name());
        found
            .map(|(ty, offset)| (ty, offset.into()))
            .ok_or_else(|| self.unknown(name, "member"))
    }

    fn offset_of(&mut self) -> Parsed<Value> {
        self.expect(s::LPAREN)?;
        let record = self.type_name()?;
        self.expect(s::COMMA)?;
        let (ty, first) = self.member(record)?;
        let (_, rest) = self.designators(ty)?;
        self.doubt |= DEVICE;
        self.expect(s::RPAREN)
            .map(|()| Value::int(first.wrapping_add(rest), Scalar::ULong))
    }
}
