//! Expressions and initializers.

use super::{Assignment, Expression, Reader};
use crate::parse::{Meaning, Parsed, Shape, integer_literal, precedence};
use crate::symbols::{self as s, Sym};
use crate::token::{Kind, Token};
use crate::{Number, Scalar};

/// The operator of each compound assignment, in the order of their symbols.
const COMPOUND: [Sym; 10] = [
    s::PLUS,
    s::MINUS,
    s::STAR,
    s::SLASH,
    s::PERCENT,
    s::AMP,
    s::PIPE,
    s::CARET,
    s::SHL,
    s::SHR,
];
/// The subscripts and members that may follow one operand.
const MOST_SUFFIXES: usize = 12;

impl Reader<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expression> {
        let first = self.assignment()?;
        if self.parser.sym() != s::COMMA {
            return Ok(first);
        }
        let mut operands = vec![first];
        while self.parser.eat(s::COMMA) {
            operands.push(self.assignment()?);
        }
        Ok(Expression::Comma(operands))
    }

    pub(super) fn initializer(&mut self) -> Parsed<Expression> {
        if !self.parser.eat(s::LBRACE) {
            return self.assignment();
        }
        let mut items = vec![];
        while !self.parser.eat(s::RBRACE) {
            match self.parser.sym() {
                s::DOT => self.parser.at += 2,
                s::LBRACKET => self.parser.skip_brackets(),
                s::ASSIGN | s::COMMA => self.parser.at += 1,
                _ => items.push(self.nested(Self::initializer)?),
            }
            self.parser.at = self.parser.at.min(self.parser.tokens.len());
        }
        Ok(Expression::List(items))
    }

    fn assignment(&mut self) -> Parsed<Expression> {
        let left = self.binary(1)?;
        let operator = match self.parser.sym() {
            s::QUESTION => return self.choice(left),
            s::ASSIGN => None,
            sym @ s::ADD_ASSIGN..=s::SHR_ASSIGN => Some(COMPOUND[(sym - s::ADD_ASSIGN) as usize]),
            _ => return Ok(left),
        };
        self.parser.at += 1;
        let value = self.nested(Self::assignment)?;
        Ok(self.assign(left, operator, value, false))
    }

    fn choice(&mut self, test: Expression) -> Parsed<Expression> {
        self.parser.at += 1;
        let start = self.body.writes.len();
        let first = self.nested(Self::expression)?;
        self.parser.expect(s::COLON)?;
        let second = self.nested(Self::assignment)?;
        Ok(Expression::Choice(
            Box::new([test, first, second]),
            self.writes_since(start),
        ))
    }

    fn assign(
        &mut self,
        target: Expression,
        operator: Option<Sym>,
        value: Expression,
        is_postfix: bool,
    ) -> Expression {
        let variable = self.root(&target);
        self.body.writes.extend(variable);
        Expression::Assign(Box::new(Assignment {
            target,
            variable,
            operator,
            value,
            is_postfix,
        }))
    }

    fn increment(&mut self, target: Expression, operator: Sym, is_postfix: bool) -> Expression {
        let operator = if operator == s::INC {
            s::PLUS
        } else {
            s::MINUS
        };
        self.assign(
            target,
            Some(operator),
            Expression::Integer(1, Scalar::Int),
            is_postfix,
        )
    }

    /// Operands joined by operators that bind at least as tightly as `least`.
    fn binary(&mut self, least: u8) -> Parsed<Expression> {
        let mut left = self.nested(Self::unary)?;
        loop {
            let (operator, start) = (self.parser.sym(), self.body.writes.len());
            let level = precedence(operator);
            if level < least {
                return Ok(left);
            }
            let mut rest = vec![];
            self.parser.descend()?;
            while precedence(self.parser.sym()) == level {
                rest.push((self.parser.next().sym, self.binary(level + 1)?));
            }
            self.parser.nesting -= 1;
            left = if matches!(operator, s::AND | s::OR) {
                let operands = [left]
                    .into_iter()
                    .chain(rest.into_iter().map(|operand| operand.1));
                Expression::Logical(operator, operands.collect(), self.writes_since(start))
            } else {
                Expression::Chain(Box::new(left), rest)
            };
        }
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let token = self.parser.next();
        let operand = match token.sym {
            s::PLUS | s::MINUS | s::TILDE | s::NOT | s::STAR | s::AMP | s::INC | s::DEC => {
                return self.prefixed(token.sym);
            }
            s::SIZEOF..=s::ALIGNOF__ => return self.measure(token.sym),
            s::LPAREN if self.starts_type(self.parser.peek()) => self.cast()?,
            s::LPAREN => {
                let inner = self.expression()?;
                self.parser.expect(s::RPAREN)?;
                inner
            }
            _ => self.atom(token)?,
        };
        self.suffixed(operand)
    }

    fn prefixed(&mut self, operator: Sym) -> Parsed<Expression> {
        let operand = self.nested(Self::unary)?;
        if matches!(operator, s::INC | s::DEC) {
            return Ok(self.increment(operand, operator, false));
        }
        if let (s::AMP, Some(slot)) = (operator, self.root(&operand)) {
            self.body.variables[slot].is_private = false;
        }
        Ok(Expression::Unary(operator, Box::new(operand)))
    }

    /// `sizeof` or its kin, whose operand is not evaluated.
    fn measure(&mut self, operator: Sym) -> Parsed<Expression> {
        if self.parser.sym() != s::LPAREN || !self.starts_type(self.parser.ahead(1)) {
            return self.nested(Self::unary).map(|_| Expression::Unknown);
        }
        let ty = self.parser.type_of()?;
        let is_known = operator == s::SIZEOF
            && !ty.is_unsure
            && matches!(ty.shape, Shape::Scalar(_) | Shape::Vector(..));
        Ok(match self.parser.scope.layout(ty, 0) {
            Ok((size, _)) if is_known => Expression::Integer(size.into(), Scalar::ULong),
            _ => Expression::Unknown,
        })
    }

    /// A cast or a literal of a type, after its `(`.
    fn cast(&mut self) -> Parsed<Expression> {
        let ty = self.parser.type_name()?;
        self.parser.expect(s::RPAREN)?;
        match (self.parser.sym(), ty.shape) {
            (s::LBRACE, _) => self.initializer(),
            (s::LPAREN, Shape::Vector(..)) if !self.starts_type(self.parser.ahead(1)) => {
                Ok(Expression::Vector(Box::new(ty), self.arguments()?))
            }
            _ => Ok(Expression::Cast(
                Box::new(ty),
                Box::new(self.nested(Self::unary)?),
            )),
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        self.parser.at += 1;
        let mut arguments = vec![];
        while !self.parser.eat(s::RPAREN) {
            if !arguments.is_empty() {
                self.parser.expect(s::COMMA)?;
            }
            arguments.push(self.assignment()?);
        }
        Ok(arguments)
    }

    fn atom(&mut self, token: Token) -> Parsed<Expression> {
        Ok(match (token.kind, token.sym) {
            (Kind::Name, s::TRUE | s::FALSE) => {
                Expression::Integer((token.sym == s::TRUE).into(), Scalar::Int)
            }
            (Kind::Name, name) if token.is_identifier() && !matches!(name, s::ASM..=s::ASM__) => {
                if let Some(slot) = self.bindings[name as usize] {
                    Expression::Variable(slot)
                } else if self.parser.sym() == s::LPAREN {
                    Expression::Call(name, self.arguments()?)
                } else if let Meaning::Constant {
                    value,
                    is_unsure: false,
                } = self.parser.scope.meaning(name)
                    && let Number::Int(number) = value.number
                {
                    Expression::Integer(number, value.scalar)
                } else {
                    Expression::Unknown
                }
            }
            (Kind::Number, digits) => match integer_literal(self.parser.symbols.text(digits)) {
                Some((value, scalar)) => Expression::Integer(value, scalar),
                None => Expression::Unknown,
            },
            (Kind::Char | Kind::Str, _) => {
                while self.parser.peek().kind == Kind::Str {
                    self.parser.at += 1;
                }
                Expression::Unknown
            }
            _ => return Err(self.parser.unexpected("an expression")),
        })
    }

    fn suffixed(&mut self, mut operand: Expression) -> Parsed<Expression> {
        let mut count = 0;
        while let suffix @ (s::LBRACKET | s::DOT | s::ARROW | s::INC | s::DEC) = self.parser.sym() {
            count += 1;
            if count > MOST_SUFFIXES {
                return Err(self.parser.unexpected("an operator"));
            }
            self.parser.at += 1;
            operand = match suffix {
                s::LBRACKET => {
                    let index = self.expression()?;
                    self.parser.expect(s::RBRACKET)?;
                    Expression::Index(Box::new([operand, index]))
                }
                s::DOT => Expression::Member(Box::new(operand), self.parser.next().sym),
                s::ARROW => {
                    let whole = Expression::Unary(s::STAR, Box::new(operand));
                    Expression::Member(Box::new(whole), self.parser.next().sym)
                }
                _ => self.increment(operand, suffix, true),
            };
        }
        Ok(operand)
    }
}
