//! Expressions, from the comma operator down to the binary operators. Their operands are read in
//! `operand`.
//!
//! This is the only parser of expressions. The parser's `Dialect` says which of them are allowed.

use super::dialect::Dialect;
use super::parser::Parser;
use super::tree::{Assignment, Chain, Choice, Expr, ExprKind, Link};
use super::ty::Parsed;
use crate::integer::operator::BinaryOperator;
use crate::symbols as sym;

impl Parser<'_> {
    /// A whole expression, with any comma operators.
    pub(crate) fn expression(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let first = self.single_expression()?;
        if self.sym() != sym::COMMA || !self.dialect.has_comma() {
            return Ok(first);
        }
        let mut operands = vec![first];
        while self.eat(sym::COMMA) {
            operands.push(self.single_expression()?);
        }
        Ok(self.node(start, ExprKind::Comma(operands)))
    }

    /// An expression that ends at a comma, as an argument does.
    pub(super) fn single_expression(&mut self) -> Parsed<Expr> {
        let start = self.at;
        let left = self.binary(0)?;
        match self.sym() {
            sym::QUESTION if self.dialect.has_choice() => self.choice(start, left),
            sym::ASSIGN | sym::ADD_ASSIGN..=sym::SHR_ASSIGN if self.dialect.has_assignment() => {
                self.assignment(start, left)
            }
            _ => Ok(left),
        }
    }

    /// An expression, or a list in braces.
    pub(super) fn initializer(&mut self) -> Parsed<Expr> {
        let start = self.at;
        if self.sym() != sym::LBRACE {
            return self.single_expression();
        }
        let items = self.list_items()?;
        Ok(self.node(start, ExprKind::List(None, items)))
    }

    /// The items in the braces that come next. Their designators are skipped.
    pub(super) fn list_items(&mut self) -> Parsed<Vec<Expr>> {
        self.at += 1;
        let mut items = vec![];
        while !self.eat(sym::RBRACE) {
            match self.sym() {
                sym::DOT => self.at = self.tokens.len().min(self.at + 2),
                sym::LBRACKET => self.skip_brackets(),
                sym::ASSIGN | sym::COMMA => self.at += 1,
                _ => items.push(self.nested(Self::initializer)?),
            }
        }
        Ok(items)
    }

    /// The expression that began at token `start` and has just ended.
    pub(super) fn node(&self, start: usize, kind: ExprKind) -> Expr {
        Expr {
            kind,
            tokens: start..self.at,
        }
    }

    fn assignment(&mut self, start: usize, target: Expr) -> Parsed<Expr> {
        let operator = BinaryOperator::from_assignment(self.next().sym);
        let value = self.nested(Self::single_expression)?;
        let assignment = Assignment {
            variable: self.locals.note_write(&target),
            target,
            operator,
            value,
            is_postfix: false,
        };
        Ok(self.node(start, ExprKind::Assign(Box::new(assignment))))
    }

    fn choice(&mut self, start: usize, test: Expr) -> Parsed<Expr> {
        self.at += 1;
        let first_write = self.locals.writes.len();
        let first = match self.dialect {
            Dialect::Body => Some(self.nested(Self::expression)?),
            _ if self.sym() == sym::COLON => None,
            _ => Some(self.nested(Self::single_expression)?),
        };
        self.expect(sym::COLON)?;
        let second = self.nested(Self::single_expression)?;
        let choice = Choice {
            test,
            first,
            second,
            writes: self.locals.writes_since(first_write),
        };
        Ok(self.node(start, ExprKind::Choice(Box::new(choice))))
    }

    /// Operands joined by binary operators whose precedence is above `floor`.
    fn binary(&mut self, floor: u8) -> Parsed<Expr> {
        let start = self.at;
        let mut left = self.operand()?;
        while let Some(operator) = BinaryOperator::from_sym(self.sym())
            && operator.precedence() > floor
        {
            let first_write = self.locals.writes.len();
            let chain = Chain {
                first: left,
                links: self.links(operator.precedence())?,
                writes: self.locals.writes_since(first_write),
            };
            left = self.node(start, ExprKind::Chain(Box::new(chain)));
        }
        Ok(left)
    }

    /// The operators with `precedence` that come next, each with its right operand.
    fn links(&mut self, precedence: u8) -> Parsed<Vec<Link>> {
        let mut links = vec![];
        while let Some(operator) = BinaryOperator::from_sym(self.sym())
            && operator.precedence() == precedence
        {
            let operator_at = self.at;
            self.at += 1;
            links.push(Link {
                operator,
                operator_at,
                operand: self.nested(|parser| parser.binary(precedence))?,
            });
        }
        Ok(links)
    }
}
