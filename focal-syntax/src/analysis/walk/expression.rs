//! The values and effects of expressions.

use super::place::Place;
use super::value::Value;
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{FALSE, TRUE, Term, TermId, ZERO};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::{BinaryOperator, UnaryOperator};
use crate::integer::span::Span;
use crate::model::{Number, Scalar};
use crate::parse::tree::{Assignment, Chain, Choice, Expr, ExprKind, Writes};
use crate::parse::{Meaning, Shape};
use crate::symbols::{self as sym, Sym};

impl Walker<'_, '_> {
    /// Evaluates an expression, and notes the uses in it.
    pub(super) fn value(&mut self, expression: &Expr) -> Value {
        match &expression.kind {
            ExprKind::Variable(slot) => match self.frame.body.variables[*slot].ty.shape {
                Shape::Array(..) => self.read_named(expression),
                _ => self.get(*slot),
            },
            ExprKind::Integer(value, scalar) => self.integer(*value, *scalar),
            ExprKind::Name(name) => match self.constant(*name) {
                Value::Unknown => self.read_named(expression),
                known => known,
            },
            ExprKind::Measure(sym::SIZEOF, operand) => self.size_of(operand),
            ExprKind::Measure(..)
            | ExprKind::OffsetOf(_)
            | ExprKind::OtherLiteral
            | ExprKind::Type(_) => Value::Unknown,
            _ => {
                let place = self.place(expression);
                self.read(place, expression)
            }
        }
    }

    fn read_named(&mut self, name: &Expr) -> Value {
        let place = self.named(name);
        self.read(place, name)
    }

    /// Evaluates an expression that may be left out.
    pub(super) fn optional_value(&mut self, expression: Option<&Expr>) -> Value {
        match expression {
            Some(expression) => self.value(expression),
            None => Value::Unknown,
        }
    }

    /// The condition that an expression is not 0.
    pub(super) fn test(&mut self, expression: &Expr) -> TermId {
        let value = self.value(expression);
        self.truth(&value).unwrap_or_else(|| self.terms.opaque())
    }

    /// The condition that `value` is neither 0 nor null, if that is known.
    fn truth(&mut self, value: &Value) -> Option<TermId> {
        match value {
            Value::Integer(integer) => Some(self.terms.truth(integer.value)),
            Value::Pointer(address) => self.is_not_null(address),
            Value::Null => Some(FALSE),
            _ => None,
        }
    }

    pub(super) fn integer(&mut self, number: i128, scalar: Scalar) -> Value {
        let value = self.terms.number(number);
        Value::Integer(Integer { value, scalar })
    }

    pub(super) fn constant(&mut self, name: Sym) -> Value {
        if let Meaning::Constant { value, is_unsure } = self.scope.meaning(name)
            && let Number::Int(number) = value.number
            && !is_unsure
        {
            return self.integer(number, value.scalar);
        }
        Value::Unknown
    }

    /// The size of a scalar or vector type. A device may lay out other types in another way.
    fn size_of(&mut self, operand: &Expr) -> Value {
        if let ExprKind::Type(ty) = &operand.kind
            && matches!(ty.shape, Shape::Scalar(_) | Shape::Vector(..))
            && !ty.is_unsure
            && let Ok(layout) = self.scope.layout(**ty, 0)
        {
            return self.integer(layout.size.into(), Scalar::ULong);
        }
        Value::Unknown
    }

    /// The value of an expression that is not a place.
    pub(super) fn compute(&mut self, expression: &Expr) -> Value {
        match &expression.kind {
            ExprKind::Unary(operator, operand) => match self.value(operand) {
                Value::Integer(operand) => Value::Integer(self.terms.unary(*operator, operand)),
                pointer if *operator == UnaryOperator::Not => {
                    self.compare_to_null(BinaryOperator::Equal, &pointer)
                }
                _ => Value::Unknown,
            },
            ExprKind::AddressOf(operand) => self.address_of(operand),
            ExprKind::Chain(chain) if chain.links[0].operator.is_logical() => self.logical(chain),
            ExprKind::Chain(chain) => self.chain(chain),
            ExprKind::Choice(choice) => self.choice(choice),
            ExprKind::Assign(assignment) => self.assign(assignment),
            ExprKind::Cast(ty, operand) => {
                let value = self.value(operand);
                self.convert(value, **ty)
            }
            ExprKind::Vector(ty, lanes) => {
                let lanes = self.values(lanes);
                self.vector(**ty, lanes)
            }
            ExprKind::List(_, items) => {
                for item in items {
                    let value = self.value(item);
                    self.lose(value);
                }
                Value::Unknown
            }
            ExprKind::Comma(operands) => self.values(operands).pop().unwrap_or(Value::Unknown),
            ExprKind::Call(name, arguments) => {
                let arguments = self.values(arguments);
                self.call(*name, arguments, expression)
            }
            ExprKind::Statements(_) => {
                self.gave_up = true;
                Value::Unknown
            }
            _ => self.value(expression),
        }
    }

    pub(super) fn values(&mut self, expressions: &[Expr]) -> Vec<Value> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.value(expression));
        }
        values
    }

    fn chain(&mut self, chain: &Chain) -> Value {
        let mut left = self.value(&chain.first);
        for link in &chain.links {
            let right = self.value(&link.operand);
            left = self.binary(link.operator, left, right);
        }
        left
    }

    fn binary(&mut self, operator: BinaryOperator, left: Value, right: Value) -> Value {
        match (operator, left, right) {
            (_, Value::Integer(left), Value::Integer(right)) => {
                Value::Integer(self.terms.binary(operator, left, right))
            }
            (BinaryOperator::Add, Value::Pointer(address), count)
            | (BinaryOperator::Add, count, Value::Pointer(address)) => {
                Value::pointer(self.moved(&address, Operation::Add, count, 1))
            }
            (BinaryOperator::Sub, Value::Pointer(address), count) => {
                Value::pointer(self.moved(&address, Operation::Sub, count, 1))
            }
            (BinaryOperator::Sub, _, right @ Value::Pointer(_)) => self.lose(right),
            (BinaryOperator::Equal | BinaryOperator::NotEqual, left, right) => {
                match (is_null(&left), is_null(&right)) {
                    (true, _) => self.compare_to_null(operator, &right),
                    (_, true) => self.compare_to_null(operator, &left),
                    _ => Value::Unknown,
                }
            }
            (_, left, right) => self.lane_by_lane(operator, &left, &right),
        }
    }

    fn compare_to_null(&mut self, operator: BinaryOperator, pointer: &Value) -> Value {
        let Some(is_not_null) = self.truth(pointer) else {
            return Value::Unknown;
        };
        Value::Integer(Integer::int(match operator {
            BinaryOperator::Equal => self.terms.not(is_not_null),
            _ => is_not_null,
        }))
    }

    /// A chain of `&&` or of `||`, in which each operand guards the later ones.
    fn logical(&mut self, chain: &Chain) -> Value {
        let later_operands = || chain.links.iter().map(|link| &link.operand);
        let operands = || [&chain.first].into_iter().chain(later_operands());
        if operands().any(|operand| self.works_on_lanes(operand)) {
            return self.vector_logical(chain);
        }
        let operator = chain.links[0].operator;
        let is_and = operator == BinaryOperator::And;
        let outer_guards = self.guards.len();
        let mut result = if is_and { TRUE } else { FALSE };
        let mut are_all_opaque = true;
        self.frame.open_jumps += 1;
        for (index, operand) in operands().enumerate() {
            // From the second operand on, an assignment may be skipped.
            if index == 1 {
                self.forget(&chain.writes);
            }
            let holds = self.test(operand);
            let goes_on = if is_and { holds } else { self.terms.not(holds) };
            result = self.terms.exact(operator, result, holds);
            are_all_opaque &= self.terms[holds].is_opaque;
            self.assume(goes_on);
        }
        self.frame.open_jumps -= 1;
        self.forget(&chain.writes);
        self.guards.truncate(outer_guards);
        if are_all_opaque {
            // If both arms of an `if` make the same use, one opaque guard cancels with its
            // opposite. Several guards would not.
            result = if self.insight.follows_data() {
                self.terms.intern(Term::Whole(result), Span::CONDITION)
            } else {
                self.terms.opaque()
            };
        }
        Value::Integer(Integer::int(result))
    }

    fn choice(&mut self, choice: &Choice) -> Value {
        let holds = self.test(&choice.test);
        let fails = self.terms.not(holds);
        let first = self.guarded_value(holds, choice.first.as_ref(), &choice.writes);
        let second = self.guarded_value(fails, Some(&choice.second), &choice.writes);
        self.forget(&choice.writes);
        let chosen = self.either(holds, first, second);
        if self.works_on_lanes(&choice.test) {
            return self.lose(chosen);
        }
        chosen
    }

    /// The value of one arm of a choice, whose arms make the assignments `writes`.
    fn guarded_value(&mut self, guard: TermId, arm: Option<&Expr>, writes: &Writes) -> Value {
        let outer_guards = self.guards.len();
        self.forget(writes);
        self.assume(guard);
        let value = self.optional_value(arm);
        self.guards.truncate(outer_guards);
        value
    }

    fn assign(&mut self, assignment: &Assignment) -> Value {
        let mut new = self.value(&assignment.value);
        let target = &assignment.target;
        let old = match self.place(target) {
            // A member that is assigned can't be an array.
            Place::HostMember(location) => self.read(Place::Memory(location), target),
            // A plain assignment doesn't read its variable.
            Place::Named(_) if assignment.operator.is_none() => Value::Unknown,
            place => self.read(place, target),
        };
        if let Some(operator) = assignment.operator {
            new = self.binary(operator, old.clone(), new);
        }
        let ExprKind::Variable(slot) = assignment.target.kind else {
            if let Some(whole) = assignment.variable {
                self.assign_part(whole, target, &new);
            }
            return self.lose(new);
        };
        new = self.convert(new, self.frame.body.variables[slot].ty);
        if self.frame.open_jumps > 0 {
            // A jump could take a pointer to a place where we have forgotten the variable.
            self.let_stray(slot, &new);
        }
        self.set(slot, new.clone());
        if assignment.is_postfix { old } else { new }
    }
}

fn is_null(value: &Value) -> bool {
    matches!(
        value,
        Value::Null | Value::Integer(Integer { value: ZERO, .. })
    )
}
