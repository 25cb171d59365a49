//! Statements and declarations. A `goto`, a label, `asm` or a local type's name ends what can be read.

use super::{Expression, Jumps, Loop, Reader, Statement};
use crate::parse::{Parsed, Shape};
use crate::symbols::{self as s, Sym};

const NOTHING: Statement = Statement::Block(Vec::new());

impl Reader<'_> {
    pub(super) fn statement(&mut self) -> Parsed<Statement> {
        self.nested(Self::any_statement)
    }

    fn any_statement(&mut self) -> Parsed<Statement> {
        // Such as a hint to unroll a loop.
        while matches!(self.parser.sym(), s::ATTRIBUTE_ | s::ATTRIBUTE__) {
            self.parser.at += 1;
            self.parser.skip_brackets();
        }
        match self.parser.sym() {
            s::LBRACE => self.scoped(Self::block),
            s::IF => self.branch(),
            s::FOR | s::WHILE | s::DO => self.scoped(Self::repetition),
            s::SWITCH => self.scoped(Self::switch),
            s::BREAK | s::CONTINUE | s::RETURN => self.jump(),
            _ => self.simple(),
        }
    }

    fn scoped(&mut self, work: fn(&mut Self) -> Parsed<Statement>) -> Parsed<Statement> {
        let outer = self.hidden.len();
        let statement = work(self);
        self.leave_scope(outer);
        statement
    }

    fn block(&mut self) -> Parsed<Statement> {
        self.parser.at += 1;
        let mut statements = vec![];
        while !self.parser.eat(s::RBRACE) {
            statements.push(self.statement()?);
        }
        Ok(Statement::Block(statements))
    }

    /// An expression and the token that ends it. One that is left out counts as true.
    fn expression_until(&mut self, end: Sym) -> Parsed<Expression> {
        if self.parser.eat(end) {
            return Ok(Expression::Integer(1, crate::Scalar::Int));
        }
        let expression = self.expression()?;
        self.parser.expect(end).map(|()| expression)
    }

    /// A keyword, and the expression in parentheses after it.
    fn heading(&mut self, keyword: Sym) -> Parsed<Expression> {
        self.parser.expect(keyword)?;
        self.parser.expect(s::LPAREN)?;
        self.expression_until(s::RPAREN)
    }

    /// A declaration or an expression, with its `;`.
    fn simple(&mut self) -> Parsed<Statement> {
        if self.parser.static_assertion() || !self.starts_type(self.parser.peek()) {
            return self.expression_until(s::SEMI).map(Statement::Evaluate);
        }
        let specifiers = self.parser.specifiers()?;
        let mut declarations = vec![];
        loop {
            let declarator = self.parser.declarator(&specifiers)?;
            if specifiers.is_typedef || matches!(declarator.ty.shape, Shape::Function(_)) {
                return Err(self.parser.unexpected("a variable"));
            }
            let ty = self
                .parser
                .attributed(declarator.ty, &declarator.attributes);
            let slot = self.declare(declarator.name, ty);
            self.body.variables[slot].is_private &= !specifiers.is_static;
            let value = if self.parser.eat(s::ASSIGN) {
                self.initializer()?
            } else {
                Expression::Unknown
            };
            declarations.push(Statement::Declare(slot, value));
            if !self.parser.eat(s::COMMA) {
                return self
                    .parser
                    .expect(s::SEMI)
                    .map(|()| Statement::Block(declarations));
            }
        }
    }

    fn branch(&mut self) -> Parsed<Statement> {
        let test = self.heading(s::IF)?;
        let start = self.body.writes.len();
        let first = self.statement()?;
        let second = if self.parser.eat(s::ELSE) {
            self.statement()?
        } else {
            NOTHING
        };
        Ok(Statement::If(
            test,
            Box::new([first, second]),
            self.writes_since(start),
        ))
    }

    fn jump(&mut self) -> Parsed<Statement> {
        let keyword = self.parser.next().sym;
        let value = self.expression_until(s::SEMI)?;
        self.jumps.breaks |= keyword == s::BREAK;
        self.jumps.continues |= keyword == s::CONTINUE;
        self.jumps.returns |= keyword == s::RETURN;
        Ok(if keyword == s::RETURN {
            Statement::Return(value)
        } else {
            Statement::Jump
        })
    }

    fn repetition(&mut self) -> Parsed<Statement> {
        let keyword = self.parser.sym();
        let (mut first, mut test, mut step) = (NOTHING, Expression::Unknown, Expression::Unknown);
        if self.parser.eat(s::FOR) {
            self.parser.expect(s::LPAREN)?;
            first = self.simple()?;
        }
        let (start, outer) = (self.body.writes.len(), std::mem::take(&mut self.jumps));
        match keyword {
            s::FOR => {
                (test, step) = (
                    self.expression_until(s::SEMI)?,
                    self.expression_until(s::RPAREN)?,
                )
            }
            s::WHILE => test = self.heading(s::WHILE)?,
            _ => self.parser.at += 1,
        }
        let body = self.statement()?;
        if keyword == s::DO {
            test = self.heading(s::WHILE)?;
            self.parser.expect(s::SEMI)?;
        }
        let Jumps {
            breaks, returns, ..
        } = self.jumps;
        self.jumps = Jumps {
            returns: returns || outer.returns,
            ..outer
        };
        let (tests_first, writes) = (keyword != s::DO, self.writes_since(start));
        let repetition = Box::new(Loop {
            test,
            step,
            body,
            tests_first,
            writes,
            breaks,
            returns,
        });
        Ok(Statement::Block(vec![first, Statement::Loop(repetition)]))
    }

    fn switch(&mut self) -> Parsed<Statement> {
        let test = self.heading(s::SWITCH)?;
        self.parser.expect(s::LBRACE)?;
        let (start, outer) = (self.body.writes.len(), std::mem::take(&mut self.jumps));
        let (mut cases, mut statements, mut label) = (vec![], vec![], start);
        while !self.parser.eat(s::RBRACE) {
            if matches!(self.parser.sym(), s::CASE | s::DEFAULT) {
                self.parser.at += 1;
                self.expression_until(s::COLON)?;
                cases.push((
                    Statement::Block(std::mem::take(&mut statements)),
                    self.writes_since(label),
                ));
                label = self.body.writes.len();
            } else {
                statements.push(self.statement()?);
            }
        }
        cases.push((Statement::Block(statements), self.writes_since(label)));
        let Jumps {
            continues, returns, ..
        } = self.jumps;
        self.jumps = Jumps {
            continues: continues || outer.continues,
            returns: returns || outer.returns,
            ..outer
        };
        Ok(Statement::Switch(
            test,
            cases,
            self.writes_since(start),
            continues || returns,
        ))
    }
}
