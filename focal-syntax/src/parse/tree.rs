//! Expressions, statements and function bodies, as the parser gives them.

use std::ops::Range;

use super::ty::Ty;
use crate::integer::operator::{BinaryOperator, UnaryOperator};
use crate::model::Scalar;
use crate::source::Fault;
use crate::symbols::Sym;

/// An index into [`Body::variables`].
pub(crate) type Slot = usize;
/// The part of [`Body::writes`] that one expression or statement is responsible for.
pub(crate) type Writes = Range<usize>;

pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    /// The indices of its tokens, without any parentheses around the whole of it.
    pub(crate) tokens: Range<usize>,
}

impl Expr {
    /// The operands that are evaluated with it, in the order of the source.
    pub(crate) fn operands(&self) -> Vec<&Self> {
        match &self.kind {
            ExprKind::Unary(_, operand)
            | ExprKind::Dereference(operand)
            | ExprKind::AddressOf(operand)
            | ExprKind::Cast(_, operand) => vec![operand],
            ExprKind::Chain(chain) => {
                let later = chain.links.iter().map(|link| &link.operand);
                [&chain.first].into_iter().chain(later).collect()
            }
            ExprKind::Choice(choice) => {
                let test_and_first = [&choice.test].into_iter().chain(&choice.first);
                test_and_first.chain([&choice.second]).collect()
            }
            ExprKind::Assign(assignment) => {
                let mut both = vec![&assignment.target, &assignment.value];
                both.sort_by_key(|operand| operand.tokens.start);
                both
            }
            ExprKind::Vector(_, list)
            | ExprKind::List(_, list)
            | ExprKind::Comma(list)
            | ExprKind::Call(_, list) => list.iter().collect(),
            ExprKind::Index(element) => vec![&element.array, &element.index],
            ExprKind::Member(access) => vec![&access.whole],
            _ => vec![],
        }
    }
}

pub(crate) enum ExprKind {
    /// An integer literal, `true` or `false`.
    Integer(i128, Scalar),
    /// A floating, character or string literal. Its value is read from its tokens when needed.
    OtherLiteral,
    /// A parameter or a local variable.
    Variable(Slot),
    /// Any other name.
    Name(Sym),
    /// A type, as the operand of [`Self::Measure`] or at the root of [`Self::OffsetOf`].
    Type(Box<Ty>),
    Unary(UnaryOperator, Box<Expr>),
    Dereference(Box<Expr>),
    AddressOf(Box<Expr>),
    /// `sizeof`, `vec_step` or `_Alignof`, whose operand is not evaluated.
    Measure(Sym, Box<Expr>),
    /// `__builtin_offsetof`. Its operand is a member or an element of a [`Self::Type`].
    OffsetOf(Box<Expr>),
    Cast(Box<Ty>, Box<Expr>),
    Chain(Box<Chain>),
    Choice(Box<Choice>),
    Assign(Box<Assignment>),
    /// A vector literal.
    Vector(Box<Ty>, Vec<Expr>),
    /// An initializer in braces, or with its type, a compound literal.
    List(Option<Box<Ty>>, Vec<Expr>),
    /// A block in parentheses, whose value is that of its last statement. It is irregular.
    Statements(Vec<Statement>),
    Comma(Vec<Expr>),
    Call(Sym, Vec<Expr>),
    Index(Box<Index>),
    Member(Box<MemberAccess>),
}

/// Operands joined by binary operators of one precedence, which apply from the left.
///
/// It is a list so that a long sum doesn't make a deep tree.
pub(crate) struct Chain {
    pub(crate) first: Expr,
    /// There is at least one.
    pub(crate) links: Vec<Link>,
    /// The assignments in `links`, which `&&` and `||` may skip.
    pub(crate) writes: Writes,
}

/// An operator of a [`Chain`], and the operand on its right.
pub(crate) struct Link {
    pub(crate) operator: BinaryOperator,
    /// The index of the operator's token.
    pub(crate) operator_at: usize,
    pub(crate) operand: Expr,
}

/// `test ? first : second`
pub(crate) struct Choice {
    pub(crate) test: Expr,
    /// A constant may leave it out. It is then the value of `test`.
    pub(crate) first: Option<Expr>,
    pub(crate) second: Expr,
    /// The assignments in `first` and `second`.
    pub(crate) writes: Writes,
}

/// An assignment of any kind. `++` and `--` add and subtract a `value` of 1.
pub(crate) struct Assignment {
    pub(crate) target: Expr,
    /// The variable that the target is, or is a part of.
    pub(crate) variable: Option<Slot>,
    /// How the old value and `value` are combined, unless it is a plain `=`.
    pub(crate) operator: Option<BinaryOperator>,
    pub(crate) value: Expr,
    pub(crate) is_postfix: bool,
}

/// `array[index]`
pub(crate) struct Index {
    pub(crate) array: Expr,
    /// The index of the `[` token.
    pub(crate) operator_at: usize,
    pub(crate) index: Expr,
}

/// `whole.name` or `whole->name`
pub(crate) struct MemberAccess {
    pub(crate) whole: Expr,
    pub(crate) is_arrow: bool,
    /// The index of the token before the name.
    pub(crate) operator_at: usize,
    pub(crate) name: Sym,
}

pub(crate) enum Statement {
    Block(Vec<Statement>),
    Evaluate(Expr),
    /// A variable, and its initializer.
    Declare(Slot, Option<Expr>),
    If(Box<If>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    /// `break`, `continue` or, in an irregular statement, `goto`.
    Jump,
    /// Its value, and the index of its keyword.
    Return(Option<Expr>, usize),
    /// Inline assembly, with the index of its first token. It is irregular.
    Assembly(usize),
}

pub(crate) struct If {
    pub(crate) test: Expr,
    pub(crate) first: Statement,
    /// An empty block if there is no `else`.
    pub(crate) second: Statement,
    /// The assignments in `first` and `second`.
    pub(crate) writes: Writes,
}

/// A `for`, `while` or `do`. The first clause of a `for` is a statement before it.
pub(crate) struct Loop {
    pub(crate) test: Option<Expr>,
    /// If it has no test, the index of the token before which one would stand.
    pub(crate) test_at: usize,
    pub(crate) step: Option<Expr>,
    pub(crate) body: Statement,
    /// False for a `do`.
    pub(crate) tests_first: bool,
    pub(crate) writes: Writes,
    pub(crate) has_break: bool,
    pub(crate) has_continue: bool,
    pub(crate) has_return: bool,
}

pub(crate) struct Switch {
    pub(crate) test: Expr,
    /// The statements from each label to the next one.
    pub(crate) cases: Vec<(Statement, Writes)>,
    pub(crate) writes: Writes,
    /// Whether a `return` or `continue` in it skips the statement after it.
    pub(crate) may_jump_out: bool,
}

/// A function's body, up to the first statement that can't be read or that a device's macros could
/// change.
///
/// A statement is *irregular* if its tree doesn't show how it runs or what its names mean. That is
/// so if it holds a `goto`, a label, assembly, or a local typedef or enum, for example.
#[derive(Default)]
pub(crate) struct Body {
    /// The parameters, then the local variables.
    pub(crate) variables: Vec<Variable>,
    pub(crate) parameter_count: usize,
    /// The statements before the first irregular one.
    pub(crate) statements: Vec<Statement>,
    /// The statements from there on. They hold every expression, but no label.
    pub(crate) rest: Vec<Statement>,
    /// The variable of each assignment, in the order of the source.
    pub(crate) writes: Vec<Slot>,
    /// Whether `statements` are all that any device runs.
    pub(crate) is_whole: bool,
    /// Why `statements` and `rest` together may not be.
    pub(crate) fault: Option<Fault>,
}

pub(crate) struct Variable {
    pub(crate) name: Sym,
    pub(crate) ty: Ty,
    /// The index of a token in its declaration, outside any brackets unless it is a parameter.
    pub(crate) declared_at: usize,
    /// Whether it is a work-item's own, and `&` is never applied to it.
    pub(crate) is_private: bool,
    pub(crate) has_address_taken: bool,
    /// Whether it is initialized before the launch.
    pub(crate) is_static: bool,
    /// Whether an array that it is or holds becomes a pointer. Unless it does, only the assignments
    /// that name a private variable can change it.
    pub(crate) has_decayed: bool,
}
