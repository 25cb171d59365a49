//! The types of the expressions in a body, as far as they concern memory.
//!
//! The type of a number that an operator or a built-in function computes is not worked out.

use super::scope::{Meaning, Scope};
use super::tree::{Body, Expr, ExprKind, Index, Statement, Variable};
use super::ty::{Shape, Ty};
use crate::integer::operator::BinaryOperator;
use crate::limits;

/// How many steps into an expression are taken before its type counts as unknown. Each level of the
/// tree takes at most two.
const MOST_STEPS: u32 = 2 * limits::NESTING;

#[derive(Clone, Copy)]
pub(crate) struct Typing<'a> {
    variables: &'a [Variable],
    scope: &'a Scope,
    steps_left: u32,
}

impl Body {
    /// The types of its expressions.
    pub(crate) fn typing<'a>(&'a self, scope: &'a Scope) -> Typing<'a> {
        Typing::new(&self.variables, scope)
    }
}

impl<'a> Typing<'a> {
    pub(super) fn new(variables: &'a [Variable], scope: &'a Scope) -> Self {
        Self {
            variables,
            scope,
            steps_left: MOST_STEPS,
        }
    }

    /// The type of `expression`, if a declaration or a cast states it. An array stays an array.
    /// A vector's lanes have no type here.
    pub(crate) fn type_of(mut self, expression: &Expr) -> Option<Ty> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        match &expression.kind {
            ExprKind::Variable(slot) => Some(self.variables[*slot].ty),
            ExprKind::Name(name) => Some(self.scope.variables.get(name)?.0),
            ExprKind::Type(ty)
            | ExprKind::Cast(ty, _)
            | ExprKind::Vector(ty, _)
            | ExprKind::List(Some(ty), _) => Some(**ty),
            ExprKind::Dereference(pointer) => self.pointee(pointer),
            ExprKind::Index(element) => self
                .pointee(&element.array)
                .or_else(|| self.pointee(&element.index)),
            ExprKind::Member(access) => {
                let whole = if access.is_arrow {
                    self.pointee(&access.whole)?
                } else {
                    self.type_of(&access.whole)?
                };
                let (mut member, _) = self.scope.member(whole, access.name)?;
                member.qualifiers.space = whole.qualifiers.space;
                Some(member)
            }
            ExprKind::Call(name, _) => match self.scope.meaning(*name) {
                Meaning::Function(index) => Some(self.scope.results[index]),
                _ => None,
            },
            ExprKind::Assign(assignment) => self.type_of(&assignment.target),
            ExprKind::Choice(choice) => self.type_of(&choice.second).filter(is_record),
            _ => self.type_of(last_of(expression)?).filter(is_record),
        }
    }

    /// What the value of `expression` points to, if it is a pointer or an array.
    pub(crate) fn pointee(mut self, expression: &Expr) -> Option<Ty> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        match &expression.kind {
            ExprKind::AddressOf(place) => Some(self.type_of(place).unwrap_or(Ty::new(Shape::Void))),
            ExprKind::Chain(chain) => {
                if !matches!(
                    chain.links[0].operator,
                    BinaryOperator::Add | BinaryOperator::Sub
                ) {
                    return None;
                }
                let mut target = self.pointee(&chain.first);
                for link in &chain.links {
                    // The difference of two pointers is a number.
                    target = target.xor(self.pointee(&link.operand));
                }
                target
            }
            ExprKind::Choice(choice) => {
                // One of the two may be a null pointer.
                let first = self.pointee(choice.first.as_ref()?);
                let second = self.pointee(&choice.second);
                let typed = first.filter(|target| target.shape != Shape::Void);
                typed.or(second).or(first)
            }
            ExprKind::Comma(_) | ExprKind::Statements(_) => self.pointee(last_of(expression)?),
            _ => {
                let ty = self.type_of(expression)?;
                let is_function = matches!(ty.shape, Shape::Function(_));
                self.scope.target(ty).filter(|_| !is_function)
            }
        }
    }

    pub(crate) fn is_array(self, expression: &Expr) -> bool {
        let ty = self.type_of(expression);
        ty.is_some_and(|ty| matches!(ty.shape, Shape::Array(..)))
    }

    /// What is subscripted, and the subscript. C also allows `index[array]`.
    pub(crate) fn array_and_index(self, element: &Index) -> (&Expr, &Expr) {
        if self.pointee(&element.index).is_some() {
            (&element.index, &element.array)
        } else {
            (&element.array, &element.index)
        }
    }
}

fn is_record(ty: &Ty) -> bool {
    matches!(ty.shape, Shape::Record(_))
}

/// The part that gives a comma expression or a block its value.
fn last_of(expression: &Expr) -> Option<&Expr> {
    match &expression.kind {
        ExprKind::Comma(operands) => operands.last(),
        ExprKind::Statements(statements) => match statements.last()? {
            Statement::Evaluate(last) => Some(last),
            _ => None,
        },
        _ => None,
    }
}
