//! Finds the variables that each pass of a loop changes in the same way.

use crate::integer::operator::BinaryOperator;
use crate::parse::tree::{Assignment, Body, Expr, ExprKind, Loop, Slot, Statement};
use crate::parse::{Meaning, Scope};
use crate::symbols::Sym;

/// The most steps of one loop that are followed.
const MOST_STEPS: usize = 64;

/// A variable, or the lane of it that has this name.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stepped {
    pub(super) slot: Slot,
    pub(super) lane: Option<Sym>,
}

impl Stepped {
    pub(super) fn of(expression: &Expr) -> Option<Self> {
        let (whole, lane) = match &expression.kind {
            ExprKind::Member(access) if !access.is_arrow => (&access.whole, Some(access.name)),
            _ => (expression, None),
        };
        match whole.kind {
            ExprKind::Variable(slot) => Some(Self { slot, lane }),
            _ => None,
        }
    }
}

/// An assignment such as `i += stride` or `i = i / stride`, which every whole pass makes.
#[derive(Clone, Copy)]
pub(super) struct Step<'e> {
    pub(super) stepped: Stepped,
    pub(super) operator: BinaryOperator,
    pub(super) stride: &'e Expr,
    /// Whether it is in the last clause of a `for`, and not in the body.
    pub(super) is_in_heading: bool,
}

/// The steps of the variables that nothing else in the loop assigns, in the order of the variables.
pub(super) fn steps_of<'e>(repetition: &'e Loop, body: &Body) -> Vec<Step<'e>> {
    let writes = &body.writes[repetition.writes.clone()];
    let mut steps = vec![];
    if let Some(last_clause) = &repetition.step {
        add_from_expression(last_clause, true, &mut steps);
    }
    if steps.len() < writes.len() && !repetition.has_continue {
        add_from_statement(&repetition.body, &mut steps);
    }
    steps.truncate(MOST_STEPS);
    steps.sort_by_key(|step| step.stepped.slot);
    let mut complete = vec![];
    for own in steps.chunk_by(|first, second| first.stepped == second.stepped) {
        if writes
            .iter()
            .filter(|&&slot| slot == own[0].stepped.slot)
            .count()
            == own.len()
        {
            complete.extend(own);
        }
    }
    complete
}

/// Whether `stride` uses no memory and changes nothing, so that it can be evaluated out of turn.
pub(super) fn is_plain(stride: &Expr, scope: &Scope) -> bool {
    let is_own_part_plain = match &stride.kind {
        ExprKind::Variable(_) | ExprKind::Integer(..) => return true,
        ExprKind::Index(_) | ExprKind::Dereference(_) | ExprKind::Assign(_) => false,
        ExprKind::Member(access) => !access.is_arrow,
        ExprKind::Call(name, arguments) => {
            let is_number = |argument: &Expr| matches!(argument.kind, ExprKind::Integer(..));
            matches!(scope.meaning(*name), Meaning::None) && arguments.iter().all(is_number)
        }
        _ => true,
    };
    is_own_part_plain && stride.operands().iter().all(|part| is_plain(part, scope))
}

fn add_from_statement<'e>(statement: &'e Statement, steps: &mut Vec<Step<'e>>) {
    match statement {
        Statement::Block(statements) => {
            for statement in statements {
                add_from_statement(statement, steps);
            }
        }
        Statement::Evaluate(expression) | Statement::Declare(_, Some(expression)) => {
            add_from_expression(expression, false, steps);
        }
        _ => {}
    }
}

fn add_from_expression<'e>(expression: &'e Expr, is_in_heading: bool, steps: &mut Vec<Step<'e>>) {
    match &expression.kind {
        // Only the first operand of these is always evaluated.
        ExprKind::Choice(_) | ExprKind::Variable(_) | ExprKind::Integer(..) => return,
        ExprKind::Chain(chain) if chain.links[0].operator.is_logical() => return,
        ExprKind::Assign(assignment) => steps.extend(as_step(assignment, is_in_heading)),
        _ => {}
    }
    for operand in expression.operands() {
        add_from_expression(operand, is_in_heading, steps);
    }
}

fn as_step(assignment: &Assignment, is_in_heading: bool) -> Option<Step<'_>> {
    let stepped = Stepped::of(&assignment.target)?;
    let (operator, stride) = match (assignment.operator, &assignment.value.kind) {
        (Some(operator), _) => (operator, &assignment.value),
        (None, ExprKind::Chain(chain)) => match &chain.links[..] {
            [link] if Stepped::of(&chain.first) == Some(stepped) => (link.operator, &link.operand),
            _ => return None,
        },
        _ => return None,
    };
    Some(Step {
        stepped,
        operator,
        stride,
        is_in_heading,
    })
}
