//! The values and effects of expressions.

use super::value::{Address, Value};
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{FALSE, TRUE, TermId};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::BinaryOperator;
use crate::model::{Number, Scalar};
use crate::parse::tree::{Assignment, Chain, Choice, Expr, ExprKind, Index, MemberAccess, Writes};
use crate::parse::{Meaning, Shape, Ty};
use crate::symbols::{self as sym, Sym};

/// What an expression stands for, before it is read.
enum Place {
    Buffer(Address),
    /// A member of a type that the host supplies. It may be an array, so naming it may not read it.
    HostMember(Address),
    Other(Value),
}

impl Place {
    const UNKNOWN: Self = Self::Other(Value::Unknown);

    /// The place at `address`, if that is known.
    fn at(address: Option<Address>) -> Self {
        address.map_or(Self::UNKNOWN, Self::Buffer)
    }
}

impl Walker<'_, '_> {
    /// Evaluates an expression, and notes the uses in it.
    pub(super) fn value(&mut self, expression: &Expr) -> Value {
        match &expression.kind {
            ExprKind::Variable(slot) => self.frame.values[*slot].clone(),
            ExprKind::Integer(value, scalar) => self.integer(*value, *scalar),
            ExprKind::Name(name) => self.constant(*name),
            ExprKind::Measure(sym::SIZEOF, operand) => self.size_of(operand),
            ExprKind::Measure(..)
            | ExprKind::OffsetOf(_)
            | ExprKind::OtherLiteral
            | ExprKind::Type(_) => Value::Unknown,
            _ => {
                let place = self.place(expression);
                self.read(place)
            }
        }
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
        match self.value(expression) {
            Value::Integer(integer) => self.terms.truth(integer.value),
            _ => self.terms.opaque(),
        }
    }

    fn integer(&mut self, number: i128, scalar: Scalar) -> Value {
        let value = self.terms.number(number);
        Value::Integer(Integer { value, scalar })
    }

    fn constant(&mut self, name: Sym) -> Value {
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

    fn read(&mut self, place: Place) -> Value {
        match place {
            Place::Other(value) => value,
            Place::HostMember(address) => {
                self.uses.lose(address.param);
                Value::Unknown
            }
            Place::Buffer(address) => match self.scope.array_element(address.target) {
                // An array is not read. It becomes a pointer to its first element.
                Some(target) => Value::pointer(Some(Address { target, ..address })),
                None => {
                    self.touch(&address, 1);
                    Value::Unknown
                }
            },
        }
    }

    fn place(&mut self, expression: &Expr) -> Place {
        if !self.descend() {
            return Place::UNKNOWN;
        }
        let place = match &expression.kind {
            ExprKind::Index(element) => self.element(element),
            ExprKind::Dereference(pointer) => self.pointee(pointer),
            ExprKind::Member(access) => self.member(access),
            _ => Place::Other(self.compute(expression)),
        };
        self.depth -= 1;
        place
    }

    fn element(&mut self, element: &Index) -> Place {
        // C also allows `index[array]`.
        match (self.value(&element.array), self.value(&element.index)) {
            (Value::Pointer(address), index) | (index, Value::Pointer(address)) => {
                Place::at(self.moved(&address, Operation::Add, index, 1))
            }
            _ => Place::UNKNOWN,
        }
    }

    fn pointee(&mut self, pointer: &Expr) -> Place {
        match self.value(pointer) {
            Value::Pointer(address) => Place::Buffer(*address),
            _ => Place::UNKNOWN,
        }
    }

    fn member(&mut self, access: &MemberAccess) -> Place {
        let whole = if access.is_arrow {
            self.pointee(&access.whole)
        } else {
            self.place(&access.whole)
        };
        match whole {
            Place::Buffer(address) | Place::HostMember(address) => match address.target.shape {
                Shape::Host(_) => Place::HostMember(address),
                _ => Place::at(self.member_at(address, access.name)),
            },
            Place::Other(whole) => Place::Other(self.member_of(whole, access.name)),
        }
    }

    /// The value of an expression that is not a place in a buffer.
    fn compute(&mut self, expression: &Expr) -> Value {
        match &expression.kind {
            ExprKind::Unary(operator, operand) => match self.value(operand) {
                Value::Integer(operand) => Value::Integer(self.terms.unary(*operator, operand)),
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
            ExprKind::Vector(ty, lanes) => self.vector(**ty, lanes),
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
                self.call(*name, arguments)
            }
            _ => self.value(expression),
        }
    }

    fn values(&mut self, expressions: &[Expr]) -> Vec<Value> {
        let mut values = Vec::with_capacity(expressions.len());
        for expression in expressions {
            values.push(self.value(expression));
        }
        values
    }

    fn address_of(&mut self, operand: &Expr) -> Value {
        match self.place(operand) {
            Place::Buffer(address) => Value::pointer(Some(address)),
            other => {
                let value = self.read(other);
                self.lose(value)
            }
        }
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
            (BinaryOperator::Sub, _, right) => self.lose(right),
            _ => Value::Unknown,
        }
    }

    /// A chain of `&&` or of `||`, in which each operand guards the later ones.
    fn logical(&mut self, chain: &Chain) -> Value {
        let operator = chain.links[0].operator;
        let is_and = operator == BinaryOperator::And;
        let outer_guards = self.guards.len();
        let mut result = if is_and { TRUE } else { FALSE };
        let mut are_all_opaque = true;
        self.frame.open_jumps += 1;
        let later_operands = chain.links.iter().map(|link| &link.operand);
        for (index, operand) in [&chain.first].into_iter().chain(later_operands).enumerate() {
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
            result = self.terms.opaque();
        }
        Value::Integer(Integer::int(result))
    }

    fn choice(&mut self, choice: &Choice) -> Value {
        let holds = self.test(&choice.test);
        let fails = self.terms.not(holds);
        let first = self.guarded_value(holds, choice.first.as_ref(), &choice.writes);
        let second = self.guarded_value(fails, Some(&choice.second), &choice.writes);
        self.forget(&choice.writes);
        self.either(holds, first, second)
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
        let old = match self.place(&assignment.target) {
            // A member that is assigned can't be an array.
            Place::HostMember(address) => self.read(Place::Buffer(address)),
            place => self.read(place),
        };
        if let Some(operator) = assignment.operator {
            new = self.binary(operator, old.clone(), new);
        }
        let ExprKind::Variable(slot) = assignment.target.kind else {
            if let Some(whole) = assignment.variable {
                self.forget_variable(whole);
            }
            return self.lose(new);
        };
        new = self.convert(new, self.frame.body.variables[slot].ty);
        if self.frame.open_jumps > 0 {
            // A jump could take a pointer to a place where we have forgotten the variable.
            self.lose(new.clone());
        }
        self.set(slot, new.clone());
        if assignment.is_postfix { old } else { new }
    }

    fn vector(&mut self, ty: Ty, lanes: &[Expr]) -> Value {
        let values = self.values(lanes);
        let Shape::Vector(scalar, count) = ty.shape else {
            return Value::Unknown;
        };
        if scalar.is_float() || ty.is_unsure || values.len() != usize::from(count) {
            return Value::Unknown;
        }
        let mut lanes = vec![];
        for value in values {
            let Value::Integer(lane) = value else {
                return Value::Unknown;
            };
            lanes.push(self.terms.cast(lane, scalar));
        }
        Value::Lanes(lanes.into())
    }
}
