//! The operands of binary operators: literals, names, calls and casts, with their prefixes and
//! suffixes.

use super::dialect::Dialect;
use super::literal::integer_literal;
use super::parser::{Parser, Role};
use super::scope::Meaning;
use super::tree::{Assignment, Expr, ExprKind, Index, MemberAccess};
use super::ty::{Parsed, Shape, Ty};
use crate::integer::operator::{BinaryOperator, UnaryOperator};
use crate::model::Scalar;
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::{Kind, Token};

/// The most suffixes that may follow one operand in a body. Each makes the tree one level deeper.
const MOST_SUFFIXES: usize = 12;

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Parsed<Expr> {
        self.descend()?;
        let operand = if self.dialect.has_prefix(self.sym()) {
            self.prefixed()
        } else {
            self.unprefixed()
        };
        self.ascend();
        if let Ok(operand) = &operand {
            self.locals.note_value(operand, self.scope);
        }
        operand
    }

    fn unprefixed(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let primary = if self.sym() != sym::LPAREN {
            self.atom()
        } else if self.is_at_type_in_parentheses() {
            self.cast()
        } else {
            self.parenthesized()
        };
        if !self.dialect.has_suffix(self.sym()) {
            return primary;
        }
        self.suffixed(start, primary?)
    }

    fn parenthesized(&mut self) -> Parsed<Expr> {
        if self.ahead(1).sym == sym::LBRACE && matches!(self.dialect, Dialect::Body) {
            return self.statement_expression();
        }
        self.at += 1;
        let inner = self.expression()?;
        self.expect(sym::RPAREN)?;
        Ok(inner)
    }

    fn prefixed(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let operator = self.next().sym;
        self.locals.is_irregular |= matches!(operator, sym::EXTENSION | sym::OFFSETOF);
        let kind = match operator {
            sym::EXTENSION if matches!(self.dialect, Dialect::Body) => return self.operand(),
            sym::SIZEOF..=sym::ALIGNOF__ => {
                ExprKind::Measure(operator, Box::new(self.unevaluated_operand()?))
            }
            sym::OFFSETOF => ExprKind::OffsetOf(Box::new(self.offset_of_operand()?)),
            _ => {
                let operand = self.operand()?;
                self.with_prefix(operator, start, operand)
            }
        };
        Ok(self.node(start, kind))
    }

    fn with_prefix(&mut self, operator: Sym, operator_at: usize, operand: Expr) -> ExprKind {
        let operator = match operator {
            sym::INC | sym::DEC => return self.increment(operator_at, operand),
            sym::STAR => return ExprKind::Dereference(Box::new(operand)),
            sym::AMP => {
                self.locals.note_address(&operand);
                return ExprKind::AddressOf(Box::new(operand));
            }
            sym::MINUS => UnaryOperator::Minus,
            sym::TILDE => UnaryOperator::Complement,
            sym::NOT => UnaryOperator::Not,
            // `+` or `__extension__`.
            _ => UnaryOperator::Plus,
        };
        ExprKind::Unary(operator, Box::new(operand))
    }

    /// The `++` or `--` at token `operator_at`, which is before or after `target`.
    fn increment(&mut self, operator_at: usize, target: Expr) -> ExprKind {
        let operator = match self.tokens[operator_at].sym {
            sym::INC => BinaryOperator::Add,
            _ => BinaryOperator::Sub,
        };
        let one = Expr {
            kind: ExprKind::Integer(1, Scalar::Int),
            tokens: operator_at..operator_at + 1,
        };
        ExprKind::Assign(Box::new(Assignment {
            variable: self.locals.note_write(&target),
            is_postfix: operator_at > target.tokens.start,
            target,
            operator: Some(operator),
            value: one,
        }))
    }

    /// The operand of `sizeof`, `typeof` or the like: a type in parentheses, or an expression.
    pub(super) fn unevaluated_operand(&mut self) -> Parsed<Expr> {
        if self.is_at_type_in_parentheses() {
            self.at += 1;
            let operand = self.type_operand()?;
            self.expect(sym::RPAREN)?;
            return Ok(operand);
        }
        match self.dialect {
            Dialect::Body => self.operand(),
            _ => self.in_dialect(Dialect::Unevaluated, Self::operand),
        }
    }

    /// `(type, member)`, in which members and subscripts may follow `member`.
    fn offset_of_operand(&mut self) -> Parsed<Expr> {
        self.expect(sym::LPAREN)?;
        let start = self.at;
        let record = self.type_operand()?;
        self.expect(sym::COMMA)?;
        let member = self.member_access(record);
        let member = self.node(start, member);
        let part = self.in_dialect(Dialect::Unevaluated, |parser| {
            parser.suffixed(start, member)
        })?;
        self.expect(sym::RPAREN)?;
        Ok(part)
    }

    fn type_operand(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let ty = self.type_name()?;
        Ok(self.node(start, ExprKind::Type(Box::new(ty))))
    }

    pub(super) fn is_at_type_in_parentheses(&self) -> bool {
        self.sym() == sym::LPAREN && self.dialect.has_keywords() && self.starts_type(self.ahead(1))
    }

    /// A cast, a vector literal or a compound literal.
    fn cast(&mut self) -> Parsed<Expr> {
        let start = self.at;
        self.at += 1;
        let ty = self.type_name()?;
        self.expect(sym::RPAREN)?;
        match self.dialect {
            Dialect::Body if self.sym() == sym::LBRACE => {
                let items = self.list_items()?;
                return Ok(self.node(start, ExprKind::List(Some(Box::new(ty)), items)));
            }
            Dialect::Body if self.is_at_vector_lanes(ty) => {
                let lanes = self.arguments()?;
                return Ok(self.node(start, ExprKind::Vector(Box::new(ty), lanes)));
            }
            // A vector literal is best explained by its type, and not by its first comma.
            Dialect::Constant => _ = self.constant_cast_target(ty, start)?,
            _ => {}
        }
        let operand = self.operand()?;
        Ok(self.node(start, ExprKind::Cast(Box::new(ty), Box::new(operand))))
    }

    fn is_at_vector_lanes(&self, ty: Ty) -> bool {
        matches!(ty.shape, Shape::Vector(..))
            && self.sym() == sym::LPAREN
            && !self.is_at_type_in_parentheses()
    }

    /// A list of expressions in parentheses.
    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        self.at += 1;
        let mut arguments = vec![];
        if self.eat(sym::RPAREN) {
            return Ok(arguments);
        }
        loop {
            arguments.push(self.single_expression()?);
            if !self.eat(sym::COMMA) {
                break;
            }
        }
        // The user sees this fault only for a contract's `min` or `max`, which take two arguments.
        if arguments.len() == 1 && self.sym() != sym::RPAREN {
            return Err(self.unexpected("`,`"));
        }
        self.expect(sym::RPAREN)?;
        Ok(arguments)
    }

    /// A literal, a name or a call.
    fn atom(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let token = self.next();
        let kind = match token.kind {
            Kind::Name => self.name(token, start)?,
            Kind::Number => match integer_literal(self.symbols.text(token.sym)) {
                Some((value, scalar)) => ExprKind::Integer(value, scalar),
                None => self.skip_other_literal(token, start)?,
            },
            Kind::Char | Kind::Str => self.skip_other_literal(token, start)?,
            _ => return Err(self.not_an_operand(start)),
        };
        Ok(Expr {
            kind,
            tokens: start..self.at,
        })
    }

    /// Steps over the rest of a literal that is no integer. Its `first` token was just read.
    fn skip_other_literal(&mut self, first: Token, start: usize) -> Parsed<ExprKind> {
        if !self.dialect.has_other_literals() {
            return Err(self.not_an_operand(start));
        }
        while matches!(first.kind, Kind::Str) && matches!(self.peek().kind, Kind::Str) {
            self.at += 1;
        }
        Ok(ExprKind::OtherLiteral)
    }

    /// What the name at token `start`, which was just read, stands for.
    fn name(&mut self, name: Token, start: usize) -> Parsed<ExprKind> {
        if let Some(slot) = self.locals.find(name.sym) {
            return Ok(ExprKind::Variable(slot));
        }
        if let Some((value, scalar)) = self.locals.enumerator(name.sym, self.scope) {
            return Ok(ExprKind::Integer(value, scalar));
        }
        match name.sym {
            sym::TRUE | sym::FALSE if self.dialect.has_keywords() => {
                let value = i128::from(name.sym == sym::TRUE);
                Ok(ExprKind::Integer(value, Scalar::Int))
            }
            // An unknown name is refused here, since it often causes a syntax error after it.
            _ if self.dialect.is_constant() => match self.scope.meaning(name.sym) {
                Meaning::Constant { .. } => Ok(ExprKind::Name(name.sym)),
                Meaning::Object(_) if matches!(self.dialect, Dialect::Unevaluated) => {
                    Ok(ExprKind::Name(name.sym))
                }
                Meaning::None => Err(self.unknown(name, Role::Name)),
                _ => Err(self.not_an_operand(start)),
            },
            _ if self.dialect.has_keywords() && is_reserved(name.sym) => {
                Err(self.not_an_operand(start))
            }
            _ if self.sym() == sym::LPAREN => Ok(ExprKind::Call(name.sym, self.arguments()?)),
            _ => Ok(ExprKind::Name(name.sym)),
        }
    }

    /// The fault of token `index`, which can't be an operand in this dialect.
    pub(super) fn not_an_operand(&self, index: usize) -> Fault {
        let token = self.token(index);
        let text = self.symbols.text(token.sym);
        let message = match self.dialect {
            Dialect::Body => return self.unexpected_at(index, "an expression"),
            Dialect::Contract => return self.unexpected_at(index, "an integer, a name or `(`"),
            _ if token.kind == Kind::End => "the expression ends too soon".into(),
            Dialect::Condition => format!("`{text}` is not an integer"),
            Dialect::Constant | Dialect::Unevaluated => format!("`{text}` is not a constant"),
        };
        Fault::new(token.pos, message)
    }

    /// `operand`, which began at token `start`, with the suffixes that come next.
    fn suffixed(&mut self, start: usize, mut operand: Expr) -> Parsed<Expr> {
        let mut count = 0;
        while self.dialect.has_suffix(self.sym()) {
            count += 1;
            match self.dialect {
                Dialect::Body if count > MOST_SUFFIXES => {
                    return Err(self.unexpected("an operator"));
                }
                Dialect::Body => {}
                // Here all the suffixes count towards the limit on nesting.
                _ => self.descend()?,
            }
            let operator_at = self.at;
            let kind = match self.next().sym {
                sym::LBRACKET => self.subscript(operand)?,
                sym::DOT | sym::ARROW => self.member_access(operand),
                _ => self.increment(operator_at, operand),
            };
            operand = self.node(start, kind);
        }
        Ok(operand)
    }

    /// An element of `array`. The `[` was just read.
    fn subscript(&mut self, array: Expr) -> Parsed<ExprKind> {
        let operator_at = self.at - 1;
        let index = self.expression()?;
        self.expect(sym::RBRACKET)?;
        Ok(ExprKind::Index(Box::new(Index {
            array,
            operator_at,
            index,
        })))
    }

    /// A member of `whole`. The token before its name was just read.
    fn member_access(&mut self, whole: Expr) -> ExprKind {
        let operator_at = self.at - 1;
        let is_arrow = self.tokens[operator_at].sym == sym::ARROW;
        if is_arrow {
            self.locals.note_value(&whole, self.scope);
        }
        ExprKind::Member(Box::new(MemberAccess {
            whole,
            is_arrow,
            operator_at,
            name: self.next().sym,
        }))
    }
}

/// Whether `name` is a keyword, or begins inline assembly.
fn is_reserved(name: Sym) -> bool {
    sym::is_keyword(name) || matches!(name, sym::ASM..=sym::ASM__)
}
