//! A function's body as a tree, with each local name resolved.
//!
//! A body is read up to the first statement that we can't follow, or that a device's macros could change.

mod expression;
mod statement;

use std::ops::Range;

use crate::parse::{Function, Parsed, Parser, Scope, Shape, Ty};
use crate::symbols::{Sym, Symbols};
use crate::token::{DEVICE, GAP, Token};
use crate::{Scalar, Space};

/// An index into [`Body::variables`].
pub(super) type Slot = usize;
/// A stretch of [`Body::writes`].
pub(super) type Writes = Range<usize>;

#[derive(Default)]
pub(super) struct Body {
    /// The parameters, then the local variables.
    pub(super) variables: Vec<Variable>,
    pub(super) parameter_count: usize,
    pub(super) statements: Vec<Statement>,
    /// The variable of each assignment, in the order of the source.
    pub(super) writes: Vec<Slot>,
    /// Whether the statements are all that any device runs.
    pub(super) is_whole: bool,
}

pub(super) struct Variable {
    pub(super) name: Sym,
    pub(super) ty: Ty,
    /// Whether only assignments that name it can change it.
    pub(super) is_private: bool,
}

pub(super) enum Statement {
    Block(Vec<Statement>),
    Evaluate(Expression),
    Declare(Slot, Expression),
    If(Expression, Box<[Statement; 2]>, Writes),
    Loop(Box<Loop>),
    /// The statements after each label, and whether one of them returns or continues.
    Switch(Expression, Vec<(Statement, Writes)>, Writes, bool),
    /// `break` or `continue`.
    Jump,
    Return(Expression),
}

pub(super) struct Loop {
    pub(super) test: Expression,
    pub(super) step: Expression,
    pub(super) body: Statement,
    pub(super) tests_first: bool,
    pub(super) writes: Writes,
    pub(super) breaks: bool,
    pub(super) returns: bool,
}

pub(super) enum Expression {
    /// A value that is no integer, or is not known, and has no effect.
    Unknown,
    Integer(i128, Scalar),
    Variable(Slot),
    Unary(Sym, Box<Expression>),
    /// Binary operators, applied from the left.
    Chain(Box<Expression>, Vec<(Sym, Expression)>),
    /// `&&` or `||`, and its operands.
    Logical(Sym, Vec<Expression>, Writes),
    Choice(Box<[Expression; 3]>, Writes),
    Assign(Box<Assignment>),
    Cast(Box<Ty>, Box<Expression>),
    /// A vector literal.
    Vector(Box<Ty>, Vec<Expression>),
    /// An initializer in braces.
    List(Vec<Expression>),
    Comma(Vec<Expression>),
    Call(Sym, Vec<Expression>),
    Index(Box<[Expression; 2]>),
    Member(Box<Expression>, Sym),
}

pub(super) struct Assignment {
    pub(super) target: Expression,
    /// The variable that the target is, or is a part of.
    pub(super) variable: Option<Slot>,
    /// The binary operator of a compound assignment, `++` or `--`.
    pub(super) operator: Option<Sym>,
    pub(super) value: Expression,
    pub(super) is_postfix: bool,
}

/// The jumps that leave the statement at hand.
#[derive(Clone, Copy, Default)]
struct Jumps {
    breaks: bool,
    continues: bool,
    returns: bool,
}

struct Reader<'a> {
    parser: Parser<'a>,
    body: Body,
    /// By symbol, the variable that it names here.
    bindings: &'a mut [Option<Slot>],
    /// What each name in scope stood for before.
    hidden: Vec<(Sym, Option<Slot>)>,
    jumps: Jumps,
}

/// Reads `function`. `bindings` has an empty entry for each symbol, and is left so.
pub(super) fn read(
    function: &Function,
    tokens: &[Token],
    symbols: &Symbols,
    scope: &mut Scope,
    bindings: &mut [Option<Slot>],
) -> Body {
    let mut end = function.name_at;
    while end < function.body.end && tokens[end].flags & (DEVICE | GAP) == 0 {
        end += 1;
    }
    if end <= function.body.start || function.is_old_style || function.is_overloaded {
        return Body::default();
    }
    let mut parser = Parser::new(&tokens[..end], symbols, scope);
    parser.is_local = true;
    let mut reader = Reader {
        parser,
        body: Body::default(),
        bindings,
        hidden: vec![],
        jumps: Jumps::default(),
    };
    reader.body.is_whole = reader.function(function).is_ok();
    reader.leave_scope(0);
    reader.body
}

impl Reader<'_> {
    fn function(&mut self, function: &Function) -> Parsed<()> {
        for parameter in function
            .kernel
            .clone()
            .unwrap_or_else(|| self.parser.parameters(function.open))?
        {
            self.declare(parameter.name, parameter.ty);
            self.body.parameter_count += 1;
        }
        self.parser.at = function.body.start + 1;
        while self.parser.at + 1 != function.body.end || self.parser.sym() == 0 {
            let statement = self.statement()?;
            self.body.statements.push(statement);
        }
        Ok(())
    }

    fn declare(&mut self, name: Sym, ty: Ty) -> Slot {
        let slot = self.body.variables.len();
        let is_shared = matches!(ty.qualifiers.space, Some(Space::Local | Space::Global));
        self.body.variables.push(Variable {
            name,
            ty,
            is_private: !is_shared,
        });
        self.hidden
            .push((name, self.bindings[name as usize].replace(slot)));
        slot
    }

    /// Forgets all but the first `count` declarations in scope.
    fn leave_scope(&mut self, count: usize) {
        for (name, earlier) in self.hidden.drain(count..).rev() {
            self.bindings[name as usize] = earlier;
        }
    }

    fn starts_type(&self, token: Token) -> bool {
        token.is_name()
            && self.bindings[token.sym as usize].is_none()
            && self.parser.starts_type(token)
    }

    /// The variable that an lvalue is, or is a part of.
    fn root(&self, expression: &Expression) -> Option<Slot> {
        match expression {
            Expression::Variable(slot) => Some(*slot),
            Expression::Member(whole, _) => self.root(whole),
            Expression::Index(operands) => self
                .root(&operands[0])
                .filter(|&slot| !matches!(self.body.variables[slot].ty.shape, Shape::Pointer(_))),
            _ => None,
        }
    }

    fn writes_since(&self, start: usize) -> Writes {
        start..self.body.writes.len()
    }

    /// Runs `work` one level deeper, so that no input can overflow the stack.
    fn nested<T>(&mut self, work: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.parser.descend()?;
        let result = work(self);
        self.parser.nesting -= 1;
        result
    }
}
