//! The values and effects of expressions.

use std::rc::Rc;

use super::Walker;
use super::memory::Address;
use super::value::Value;
use crate::Scalar;
use crate::analysis::arithmetic::Integer;
use crate::analysis::body::{Assignment, Expression, Writes};
use crate::analysis::term::{FALSE, Id, TRUE};
use crate::integer::operation::Operation;
use crate::parse::{Shape, Ty};
use crate::symbols::{self as s, Sym};

/// What an expression stands for, before it is read.
enum Place {
    Buffer(Address),
    /// A member of a type that the host supplies. It may be an array, which is not read by being named.
    HostMember(Address),
    Other(Value),
}

impl From<Option<Address>> for Place {
    fn from(address: Option<Address>) -> Self {
        address.map_or(Self::Other(Value::Unknown), Self::Buffer)
    }
}

fn condition(id: Id) -> Value {
    Value::Integer(Integer {
        id,
        scalar: Scalar::Int,
    })
}

fn pointer(address: Option<Address>) -> Value {
    address.map_or(Value::Unknown, |address| Value::Pointer(Rc::new(address)))
}

impl Walker<'_, '_> {
    pub(super) fn value(&mut self, expression: &Expression) -> Value {
        match expression {
            Expression::Unknown => Value::Unknown,
            Expression::Variable(slot) => self.frame.values[*slot].clone(),
            _ => {
                let place = self.place(expression);
                self.read(place)
            }
        }
    }

    /// Whether an expression is not 0, as a condition.
    pub(super) fn test(&mut self, expression: &Expression) -> Id {
        let value = self.value(expression);
        self.truth(&value)
    }

    fn read(&mut self, place: Place) -> Value {
        match place {
            Place::Other(value) => value,
            Place::HostMember(address) => self.lose(pointer(Some(address))),
            Place::Buffer(address) if let Shape::Array(..) = address.target.shape => pointer(
                self.scope
                    .target(address.target)
                    .map(|target| Address { target, ..address }),
            ),
            Place::Buffer(address) => {
                self.touch(&address, 1);
                Value::Unknown
            }
        }
    }

    fn place(&mut self, expression: &Expression) -> Place {
        if !self.descend() {
            return Place::Other(Value::Unknown);
        }
        let place = match expression {
            Expression::Index(operands) => self.element(operands),
            Expression::Unary(s::STAR, operand) => match self.value(operand) {
                Value::Pointer(address) => Place::Buffer(*address),
                _ => Place::Other(Value::Unknown),
            },
            Expression::Member(whole, member) => match self.place(whole) {
                Place::Buffer(address) | Place::HostMember(address)
                    if let Shape::Host(_) = address.target.shape =>
                {
                    Place::HostMember(address)
                }
                Place::Buffer(address) | Place::HostMember(address) => {
                    self.member_at(address, *member).into()
                }
                Place::Other(whole) => Place::Other(self.member_of(whole, *member)),
            },
            _ => Place::Other(self.compute(expression)),
        };
        self.depth -= 1;
        place
    }

    fn element(&mut self, [array, index]: &[Expression; 2]) -> Place {
        match (self.value(array), self.value(index)) {
            (Value::Pointer(address), index) | (index, Value::Pointer(address)) => {
                self.moved(&address, Operation::Add, index, 1).into()
            }
            _ => Place::Other(Value::Unknown),
        }
    }

    fn compute(&mut self, expression: &Expression) -> Value {
        match expression {
            Expression::Integer(value, scalar) => Value::Integer(Integer {
                id: self.terms.number(*value),
                scalar: *scalar,
            }),
            Expression::Unary(operator, operand) => self.unary(*operator, operand),
            Expression::Chain(first, rest) => {
                let mut left = self.value(first);
                for (operator, right) in rest {
                    let right = self.value(right);
                    left = self.binary(*operator, left, right);
                }
                left
            }
            Expression::Logical(operator, operands, writes) => {
                self.logical(*operator, operands, writes)
            }
            Expression::Choice(operands, writes) => self.choice(operands, writes),
            Expression::Assign(assignment) => self.assign(assignment),
            Expression::Cast(ty, operand) => {
                let value = self.value(operand);
                self.convert(value, **ty)
            }
            Expression::Vector(ty, lanes) => self.vector(**ty, lanes),
            Expression::List(items) => items.iter().fold(Value::Unknown, |_, item| {
                let value = self.value(item);
                self.lose(value)
            }),
            Expression::Comma(operands) => operands
                .iter()
                .fold(Value::Unknown, |_, next| self.value(next)),
            Expression::Call(name, arguments) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.value(argument))
                    .collect();
                self.call(*name, arguments)
            }
            _ => self.value(expression),
        }
    }

    fn unary(&mut self, operator: Sym, operand: &Expression) -> Value {
        if operator == s::AMP {
            return match self.place(operand) {
                Place::Buffer(address) => pointer(Some(address)),
                other => {
                    let value = self.read(other);
                    self.lose(value)
                }
            };
        }
        let Value::Integer(operand) = self.value(operand) else {
            return Value::Unknown;
        };
        let (operator, left) = match operator {
            s::NOT => {
                let holds = self.terms.truth(operand.id);
                return condition(self.terms.not(holds));
            }
            s::TILDE => (s::MINUS, -1),
            _ => (operator, 0),
        };
        let left = Integer {
            id: self.terms.number(left),
            scalar: Scalar::Int,
        };
        Value::Integer(self.terms.apply(operator, left, operand))
    }

    fn binary(&mut self, operator: Sym, left: Value, right: Value) -> Value {
        match (operator, left, right) {
            (_, Value::Integer(a), Value::Integer(b)) => {
                Value::Integer(self.terms.apply(operator, a, b))
            }
            (s::PLUS, Value::Pointer(address), count)
            | (s::PLUS, count, Value::Pointer(address)) => {
                pointer(self.moved(&address, Operation::Add, count, 1))
            }
            (s::MINUS, Value::Pointer(address), count) => {
                pointer(self.moved(&address, Operation::Sub, count, 1))
            }
            (s::MINUS, _, right) => self.lose(right),
            _ => Value::Unknown,
        }
    }

    fn logical(&mut self, operator: Sym, operands: &[Expression], writes: &Writes) -> Value {
        let (joint, mut result) = if operator == s::AND {
            (Operation::Min, TRUE)
        } else {
            (Operation::Max, FALSE)
        };
        let (outer, mut is_opaque) = (self.guards.len(), true);
        self.jumps += 1;
        for (at, operand) in operands.iter().enumerate() {
            if at == 1 {
                self.forget(writes);
            }
            let holds = self.test(operand);
            let next = if operator == s::AND {
                holds
            } else {
                self.terms.not(holds)
            };
            result = self.terms.binary(joint, result, holds);
            is_opaque &= self.terms[holds].is_opaque;
            self.assume(next);
        }
        self.jumps -= 1;
        self.forget(writes);
        self.guards.truncate(outer);
        // As one guard, it and its opposite cancel where both arms of an `if` make the same use.
        condition(if is_opaque {
            self.terms.opaque()
        } else {
            result
        })
    }

    fn choice(&mut self, [test, first, second]: &[Expression; 3], writes: &Writes) -> Value {
        let (holds, outer) = (self.test(test), self.guards.len());
        let [first, second] =
            [(holds, first), (self.terms.not(holds), second)].map(|(guard, operand)| {
                self.forget(writes);
                self.assume(guard);
                let value = self.value(operand);
                self.guards.truncate(outer);
                value
            });
        self.forget(writes);
        self.either(holds, first, second)
    }

    fn assign(&mut self, assignment: &Assignment) -> Value {
        let mut new = self.value(&assignment.value);
        let old = match self.place(&assignment.target) {
            Place::HostMember(address) => self.read(Place::Buffer(address)),
            place => self.read(place),
        };
        if let Some(operator) = assignment.operator {
            new = self.binary(operator, old.clone(), new);
        }
        let Expression::Variable(slot) = assignment.target else {
            assignment
                .variable
                .into_iter()
                .for_each(|slot| self.forget_variable(slot));
            return self.lose(new);
        };
        new = self.convert(new, self.frame.body.variables[slot].ty);
        if self.jumps > 0 {
            // A jump could carry it to where it is not followed.
            self.lose(new.clone());
        }
        self.set(slot, new.clone());
        if assignment.is_postfix { old } else { new }
    }

    fn vector(&mut self, ty: Ty, lanes: &[Expression]) -> Value {
        let values: Vec<Value> = lanes.iter().map(|lane| self.value(lane)).collect();
        let Shape::Vector(scalar, count) = ty.shape else {
            return Value::Unknown;
        };
        if scalar.is_float() || ty.is_unsure || values.len() != usize::from(count) {
            return Value::Unknown;
        }
        let lane = |value: Value| match value {
            Value::Integer(value) => Some(self.terms.cast(value, scalar)),
            _ => None,
        };
        values
            .into_iter()
            .map(lane)
            .collect::<Option<_>>()
            .map_or(Value::Unknown, Value::Lanes)
    }
}
