//! The statements and declarations in a function's body.

use super::dialect::Dialect;
use super::locals::Bindings;
use super::parser::Parser;
use super::scope::{Meaning, Scope};
use super::tree::{Body, Expr, ExprKind, If, Loop, Statement, Switch};
use super::ty::{Parsed, Shape};
use super::unit::Function;
use crate::source::Fault;
use crate::symbols::{self as sym, Sym, Symbols};
use crate::token::{DEVICE, GAP, Token};

const EMPTY: Statement = Statement::Block(Vec::new());

/// The jumps that were met in the innermost loop or switch.
#[derive(Clone, Copy, Default)]
struct Jumps {
    has_break: bool,
    has_continue: bool,
    has_return: bool,
}

struct BodyParser<'a, 'p> {
    parser: &'p mut Parser<'a>,
    jumps: Jumps,
}

/// Reads the body of `function`. `bindings` names no variable, before or after.
pub(crate) fn read_body(
    function: &Function,
    tokens: &[Token],
    symbols: &Symbols,
    scope: &mut Scope,
    bindings: &mut Bindings,
) -> Body {
    // Only the tokens before the first one that depends on the device are read.
    let mut end = function.name_at;
    while end < function.body.end && tokens[end].flags & (DEVICE | GAP) == 0 {
        end += 1;
    }
    let mut body = Body::default();
    let in_doubt = || Fault::new(tokens[end].pos, "a device's macros decide what stands here");
    if end <= function.body.start {
        body.fault = Some(in_doubt());
        return body;
    }
    if function.is_old_style {
        let message = "its parameters are declared after their list";
        body.fault = Some(Fault::new(tokens[function.name_at].pos, message));
        return body;
    }
    let mut parser = Parser::new(&tokens[..end], symbols, scope, Dialect::Body);
    parser.locals.bindings = std::mem::take(bindings);
    parser.locals.is_irregular = function.is_overloaded;
    body.fault = BodyParser::new(&mut parser)
        .function(function, &mut body)
        .err();
    if end < function.body.end {
        body.fault = Some(in_doubt());
    }
    let mut locals = parser.locals;
    body.is_whole = body.fault.is_none() && !locals.is_irregular;
    locals.leave_scope(0, scope);
    *bindings = locals.bindings;
    body.variables = locals.variables;
    body.writes = locals.writes;
    body
}

impl Parser<'_> {
    /// A block in parentheses.
    pub(super) fn statement_expression(&mut self) -> Parsed<Expr> {
        let start = self.at;
        self.at += 1;
        self.locals.is_irregular = true;
        let statements = BodyParser::new(self).in_new_scope(BodyParser::block)?;
        self.expect(sym::RPAREN)?;
        Ok(self.node(start, ExprKind::Statements(statements)))
    }
}

impl<'a, 'p> BodyParser<'a, 'p> {
    fn new(parser: &'p mut Parser<'a>) -> Self {
        Self {
            parser,
            jumps: Jumps::default(),
        }
    }

    fn function(&mut self, function: &Function, body: &mut Body) -> Parsed<()> {
        let parameters = match &function.kernel_parameters {
            Some(parameters) => parameters.clone()?,
            None => self.parser.parameters(function.open)?,
        };
        body.parameter_count = parameters.len();
        for parameter in parameters {
            let locals = &mut self.parser.locals;
            locals.declare(parameter.name, parameter.ty, parameter.tokens.start, false);
        }
        self.parser.at = function.body.start + 1;
        // The closing brace is not among the tokens if it depends on the device.
        while self.parser.at + 1 != function.body.end || self.parser.sym() == sym::NONE {
            let statement = self.statement()?;
            if self.parser.locals.is_irregular {
                body.rest.push(statement);
            } else {
                body.statements.push(statement);
            }
        }
        Ok(())
    }

    fn statement(&mut self) -> Parsed<Statement> {
        self.parser.descend()?;
        self.skip_labels()?;
        // An attribute here is a hint, such as to unroll a loop.
        while matches!(self.parser.sym(), sym::ATTRIBUTE_ | sym::ATTRIBUTE__) {
            self.parser.at += 1;
            self.parser.skip_brackets();
        }
        let statement = match self.parser.sym() {
            sym::LBRACE => self.in_new_scope(Self::block).map(Statement::Block),
            sym::IF => self.branch(),
            sym::FOR | sym::WHILE | sym::DO => self.in_new_scope(Self::repetition),
            sym::SWITCH => self.in_new_scope(Self::switch),
            sym::BREAK | sym::CONTINUE | sym::RETURN => self.jump(),
            sym::GOTO => self.go_to(),
            sym::ASM..=sym::ASM__ if self.is_at_assembly() => self.assembly(),
            _ => self.declaration_or_expression(),
        };
        self.parser.ascend();
        statement
    }

    /// Skips the labels of a statement. Those directly in a switch's block are read with it.
    fn skip_labels(&mut self) -> Parsed<()> {
        let parser = &mut *self.parser;
        loop {
            let is_name = parser.peek().is_identifier() || parser.sym() == sym::DEFAULT;
            if parser.eat(sym::CASE) {
                parser.expression()?;
            } else if is_name && parser.ahead(1).sym == sym::COLON {
                parser.at += 1;
            } else {
                return Ok(());
            }
            parser.expect(sym::COLON)?;
            parser.locals.is_irregular = true;
        }
    }

    fn go_to(&mut self) -> Parsed<Statement> {
        self.parser.next();
        self.parser.next();
        self.parser.expect(sym::SEMI)?;
        self.parser.locals.is_irregular = true;
        Ok(Statement::Jump)
    }

    /// `asm` may also be the name of a variable.
    fn is_at_assembly(&self) -> bool {
        self.parser.locals.find(self.parser.sym()).is_none()
    }

    fn assembly(&mut self) -> Parsed<Statement> {
        let start = self.parser.at;
        while self.parser.peek().is_name() {
            self.parser.at += 1;
        }
        self.parser.skip_brackets();
        self.parser.expect(sym::SEMI)?;
        self.parser.locals.is_irregular = true;
        Ok(Statement::Assembly(start))
    }

    fn in_new_scope<T>(&mut self, read: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.parser.locals.scope_len();
        let statement = read(self);
        self.parser.locals.leave_scope(outer, self.parser.scope);
        statement
    }

    fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.parser.at += 1;
        let mut statements = vec![];
        while !self.parser.eat(sym::RBRACE) {
            statements.push(self.statement()?);
        }
        Ok(statements)
    }

    /// An expression, which may be left out, and the token `end`.
    fn expression_until(&mut self, end: Sym) -> Parsed<Option<Expr>> {
        if self.parser.eat(end) {
            return Ok(None);
        }
        let expression = self.parser.expression()?;
        self.parser.expect(end)?;
        Ok(Some(expression))
    }

    /// `keyword`, and the expression in parentheses after it.
    fn test_after(&mut self, keyword: Sym) -> Parsed<Expr> {
        self.parser.expect(keyword)?;
        self.parser.expect(sym::LPAREN)?;
        let test = self.parser.expression()?;
        self.parser.expect(sym::RPAREN)?;
        Ok(test)
    }

    fn declaration_or_expression(&mut self) -> Parsed<Statement> {
        if !self.parser.skip_static_assertion() && self.parser.starts_type(self.parser.peek()) {
            return self.declaration();
        }
        Ok(match self.expression_until(sym::SEMI)? {
            Some(expression) => Statement::Evaluate(expression),
            None => EMPTY,
        })
    }

    fn declaration(&mut self) -> Parsed<Statement> {
        let parser = &mut *self.parser;
        let specifiers = parser.specifiers()?;
        let mut declarations = vec![];
        while parser.sym() != sym::SEMI {
            parser.used_unsure_name = false;
            let declarator = parser.declarator(&specifiers)?;
            let name = declarator.name;
            let mut ty = parser.with_attributes(declarator.ty, &declarator.attributes);
            ty.is_unsure |= parser.used_unsure_name && matches!(ty.shape, Shape::Array(..));
            if specifiers.is_typedef {
                let meaning = Meaning::Typedef(ty);
                parser.locals.declare_meaning(name, meaning, parser.scope);
            } else if let Shape::Function(_) = ty.shape {
                let meaning = parser.scope.meaning(name);
                parser.locals.declare_meaning(name, meaning, parser.scope);
            } else {
                let declared_at = parser.at;
                let has_initializer = parser.eat(sym::ASSIGN);
                if has_initializer {
                    ty = parser.with_initializer_length(ty);
                    parser.at = declared_at + 1;
                }
                let locals = &mut parser.locals;
                let slot = locals.declare(name, ty, declared_at, specifiers.is_static);
                let initializer = has_initializer.then(|| parser.initializer());
                declarations.push(Statement::Declare(slot, initializer.transpose()?));
            }
            if !parser.eat(sym::COMMA) {
                break;
            }
        }
        parser.expect(sym::SEMI)?;
        Ok(Statement::Block(declarations))
    }

    fn branch(&mut self) -> Parsed<Statement> {
        let test = self.test_after(sym::IF)?;
        let first_write = self.parser.locals.writes.len();
        let first = self.statement()?;
        let second = if self.parser.eat(sym::ELSE) {
            self.statement()?
        } else {
            EMPTY
        };
        Ok(Statement::If(Box::new(If {
            test,
            first,
            second,
            writes: self.parser.locals.writes_since(first_write),
        })))
    }

    fn jump(&mut self) -> Parsed<Statement> {
        let keyword_at = self.parser.at;
        let keyword = self.parser.next().sym;
        let value = self.expression_until(sym::SEMI)?;
        match keyword {
            sym::BREAK => self.jumps.has_break = true,
            sym::CONTINUE => self.jumps.has_continue = true,
            _ => {
                self.jumps.has_return = true;
                return Ok(Statement::Return(value, keyword_at));
            }
        }
        Ok(Statement::Jump)
    }

    /// A `for`, `while` or `do`.
    fn repetition(&mut self) -> Parsed<Statement> {
        let keyword = self.parser.sym();
        let mut setup = EMPTY;
        if self.parser.eat(sym::FOR) {
            self.parser.expect(sym::LPAREN)?;
            setup = self.declaration_or_expression()?;
        }
        let first_write = self.parser.locals.writes.len();
        let outer_jumps = std::mem::take(&mut self.jumps);
        let test_at = self.parser.at;
        let mut test = None;
        let mut step = None;
        match keyword {
            sym::FOR => {
                test = self.expression_until(sym::SEMI)?;
                step = self.expression_until(sym::RPAREN)?;
            }
            sym::WHILE => test = Some(self.test_after(sym::WHILE)?),
            _ => self.parser.expect(sym::DO)?,
        }
        let body = self.statement()?;
        if keyword == sym::DO {
            test = Some(self.test_after(sym::WHILE)?);
            self.parser.expect(sym::SEMI)?;
        }
        let jumps = std::mem::replace(&mut self.jumps, outer_jumps);
        self.jumps.has_return |= jumps.has_return;
        let repetition = Statement::Loop(Box::new(Loop {
            test,
            test_at,
            step,
            body,
            tests_first: keyword != sym::DO,
            writes: self.parser.locals.writes_since(first_write),
            has_break: jumps.has_break,
            has_continue: jumps.has_continue,
            has_return: jumps.has_return,
        }));
        Ok(Statement::Block(vec![setup, repetition]))
    }

    fn switch(&mut self) -> Parsed<Statement> {
        let test = self.test_after(sym::SWITCH)?;
        if !self.parser.eat(sym::LBRACE) {
            self.parser.locals.is_irregular = true;
            let only_case = self.statement()?;
            return Ok(Statement::Block(vec![Statement::Evaluate(test), only_case]));
        }
        let first_write = self.parser.locals.writes.len();
        let outer_jumps = std::mem::take(&mut self.jumps);
        let mut cases = vec![];
        loop {
            let first_write = self.parser.locals.writes.len();
            let mut statements = vec![];
            while !matches!(self.parser.sym(), sym::CASE | sym::DEFAULT | sym::RBRACE) {
                statements.push(self.statement()?);
            }
            let writes = self.parser.locals.writes_since(first_write);
            cases.push((Statement::Block(statements), writes));
            if self.parser.next().sym == sym::RBRACE {
                break;
            }
            self.expression_until(sym::COLON)?;
        }
        let jumps = std::mem::replace(&mut self.jumps, outer_jumps);
        self.jumps.has_continue |= jumps.has_continue;
        self.jumps.has_return |= jumps.has_return;
        Ok(Statement::Switch(Box::new(Switch {
            test,
            cases,
            writes: self.parser.locals.writes_since(first_write),
            may_jump_out: jumps.has_continue || jumps.has_return,
        })))
    }
}
