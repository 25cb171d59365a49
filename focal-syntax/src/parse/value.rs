//! Constants of any arithmetic type. The rules for integers are those of `integer::arithmetic`.

use crate::integer::arithmetic::{Arithmetic, Numbers, Typed};
use crate::integer::operator::{BinaryOperator, UnaryOperator};
use crate::integer::types::{common_type, wrap};
use crate::model::{Number, Scalar};

/// A constant and its type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub(crate) number: Number,
    pub(crate) scalar: Scalar,
}

/// The result of an operator, or the reason why there is none.
type Computed = Result<Value, &'static str>;

const NEEDS_INTEGERS: &str = "this operator needs integers";

impl Value {
    pub(super) fn int(value: i128, scalar: Scalar) -> Self {
        Self {
            number: Number::Int(wrap(value, scalar)),
            scalar,
        }
    }

    pub(super) fn float(value: f64, scalar: Scalar) -> Self {
        let rounded = match scalar {
            Scalar::Double => value,
            _ => (value as f32).into(),
        };
        Self {
            number: Number::Float(rounded),
            scalar,
        }
    }

    fn condition(holds: bool) -> Self {
        Self::int(holds.into(), Scalar::Int)
    }

    pub(super) fn is_true(self) -> bool {
        match self.number {
            Number::Int(value) => value != 0,
            Number::Float(value) => value != 0.0,
        }
    }

    pub(super) fn convert(self, scalar: Scalar) -> Self {
        match (self.number, scalar) {
            (_, Scalar::Bool) => Self::int(self.is_true().into(), scalar),
            // Going through `f64` could round it twice.
            (Number::Int(value), Scalar::Float) => Self::float((value as f32).into(), scalar),
            (Number::Int(value), _) if scalar.is_float() => Self::float(value as f64, scalar),
            (Number::Int(value), _) => Self::int(value, scalar),
            (Number::Float(value), _) if scalar.is_float() => Self::float(value, scalar),
            (Number::Float(value), _) => Self::int(value as i128, scalar),
        }
    }

    pub(super) fn unary(self, operator: UnaryOperator) -> Computed {
        let value = match self.number {
            Number::Int(value) => return from_typed(Numbers.unary(operator, self.typed(value))),
            Number::Float(value) => value,
        };
        match operator {
            UnaryOperator::Plus => Ok(self),
            UnaryOperator::Minus => Ok(Self::float(-value, self.scalar)),
            UnaryOperator::Not => Ok(Self::condition(!self.is_true())),
            UnaryOperator::Complement => Err(NEEDS_INTEGERS),
        }
    }

    pub(super) fn binary(self, operator: BinaryOperator, other: Self) -> Computed {
        if let Number::Int(left) = self.number
            && let Number::Int(right) = other.number
        {
            return from_typed(Numbers.binary(operator, self.typed(left), other.typed(right)));
        }
        let scalar = common_type(self.scalar, other.scalar);
        let left = self.convert(scalar).to_f64();
        let right = other.convert(scalar).to_f64();
        Ok(match operator {
            BinaryOperator::Add => Self::float(left + right, scalar),
            BinaryOperator::Sub => Self::float(left - right, scalar),
            BinaryOperator::Mul => Self::float(left * right, scalar),
            BinaryOperator::Div => Self::float(left / right, scalar),
            BinaryOperator::Less => Self::condition(left < right),
            BinaryOperator::Greater => Self::condition(left > right),
            BinaryOperator::LessOrEqual => Self::condition(left <= right),
            BinaryOperator::GreaterOrEqual => Self::condition(left >= right),
            BinaryOperator::Equal => Self::condition(left == right),
            BinaryOperator::NotEqual => Self::condition(left != right),
            BinaryOperator::And => Self::condition(self.is_true() && other.is_true()),
            BinaryOperator::Or => Self::condition(self.is_true() || other.is_true()),
            _ => return Err(NEEDS_INTEGERS),
        })
    }

    fn typed(self, value: i128) -> Typed<Option<i128>> {
        Typed {
            value: Some(value),
            scalar: self.scalar,
        }
    }

    fn to_f64(self) -> f64 {
        match self.number {
            Number::Int(value) => value as f64,
            Number::Float(value) => value,
        }
    }
}

fn from_typed(result: Typed<Option<i128>>) -> Computed {
    match result.value {
        Some(value) => Ok(Value {
            number: Number::Int(value),
            scalar: result.scalar,
        }),
        None => Err("this divides by zero"),
    }
}
