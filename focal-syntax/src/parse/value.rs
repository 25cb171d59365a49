//! C's arithmetic on constants.

use super::literal::range;
use crate::symbols::{self as s, Sym};
use crate::{Number, Scalar};

/// A constant and its type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub(crate) number: Number,
    pub(crate) scalar: Scalar,
}

/// How tightly a binary operator binds. Anything else gives 0.
pub(crate) fn precedence(operator: Sym) -> u8 {
    match operator {
        s::OR => 1,
        s::AND => 2,
        s::PIPE => 3,
        s::CARET => 4,
        s::AMP => 5,
        s::EQ | s::NE => 6,
        s::LT | s::GT | s::LE | s::GE => 7,
        s::SHL | s::SHR => 8,
        s::PLUS | s::MINUS => 9,
        s::STAR | s::SLASH | s::PERCENT => 10,
        _ => 0,
    }
}

pub(crate) fn is_comparison(operator: Sym) -> bool {
    matches!(operator, s::LT | s::GT | s::LE..=s::NE)
}

/// The type that two operands are converted to. With the same type twice, it is the integer promotion.
pub(crate) fn common_type(left: Scalar, right: Scalar) -> Scalar {
    // The variants are in the order of their rank.
    left.max(right).max(Scalar::Int)
}

/// `value`, converted to an integer type.
pub(crate) fn wrap(value: i128, scalar: Scalar) -> i128 {
    let (least, greatest) = range(scalar);
    match scalar {
        Scalar::Bool => (value != 0).into(),
        _ => (value.wrapping_sub(least) & (greatest - least)) + least,
    }
}

impl Value {
    pub(crate) fn int(value: i128, scalar: Scalar) -> Self {
        Self {
            number: Number::Int(wrap(value, scalar)),
            scalar,
        }
    }

    pub(super) fn float(value: f64, scalar: Scalar) -> Self {
        Self {
            number: Number::Float(if scalar == Scalar::Double {
                value
            } else {
                (value as f32).into()
            }),
            scalar,
        }
    }

    pub(super) fn is_true(self) -> bool {
        self.number != Number::Int(0) && self.number != Number::Float(0.0)
    }

    pub(super) fn convert(self, scalar: Scalar) -> Self {
        match self.number {
            _ if scalar == Scalar::Bool => Self::int(self.is_true().into(), scalar),
            Number::Int(value) if scalar == Scalar::Float => {
                Self::float((value as f32).into(), scalar)
            }
            Number::Int(value) if scalar.is_float() => Self::float(value as f64, scalar),
            Number::Int(value) => Self::int(value, scalar),
            Number::Float(value) if scalar.is_float() => Self::float(value, scalar),
            Number::Float(value) => Self::int(value as i128, scalar),
        }
    }

    /// Applies any binary operator but `&&` and `||`. The error says why there is no result.
    pub(crate) fn apply(self, operator: Sym, other: Self) -> Result<Self, &'static str> {
        let is_shift = matches!(operator, s::SHL | s::SHR);
        let scalar = common_type(
            self.scalar,
            if is_shift { self.scalar } else { other.scalar },
        );
        let other = if is_shift {
            other
        } else {
            other.convert(scalar)
        };
        let ordering = match (self.convert(scalar).number, other.number) {
            (Number::Int(a), Number::Int(b)) => {
                // OpenCL takes a shift's count modulo the width.
                let count = b as u32 % (scalar.size() as u32 * 8);
                let value = match operator {
                    s::PLUS => a + b,
                    s::MINUS => a - b,
                    s::STAR => a.wrapping_mul(b),
                    s::SLASH => a.checked_div(b).ok_or("this divides by zero")?,
                    s::PERCENT => a.checked_rem(b).ok_or("this divides by zero")?,
                    s::AMP => a & b,
                    s::PIPE => a | b,
                    s::CARET => a ^ b,
                    s::SHL => a << count,
                    s::SHR => a >> count,
                    _ => return Ok(compare(operator, Some(a.cmp(&b)))),
                };
                return Ok(Self::int(value, scalar));
            }
            (Number::Float(a), Number::Float(b)) => match operator {
                s::PLUS => return Ok(Self::float(a + b, scalar)),
                s::MINUS => return Ok(Self::float(a - b, scalar)),
                s::STAR => return Ok(Self::float(a * b, scalar)),
                s::SLASH => return Ok(Self::float(a / b, scalar)),
                _ if is_comparison(operator) => a.partial_cmp(&b),
                _ => return Err("this operator needs integers"),
            },
            _ => return Err("this operator needs integers"),
        };
        Ok(compare(operator, ordering))
    }
}

fn compare(operator: Sym, ordering: Option<std::cmp::Ordering>) -> Value {
    let holds = ordering.map_or(operator == s::NE, |ordering| match operator {
        s::LT => ordering.is_lt(),
        s::GT => ordering.is_gt(),
        s::LE => ordering.is_le(),
        s::GE => ordering.is_ge(),
        s::EQ => ordering.is_eq(),
        _ => ordering.is_ne(),
    });
    Value::int(holds.into(), Scalar::Int)
}
