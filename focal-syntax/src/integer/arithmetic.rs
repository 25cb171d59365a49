//! What C's operators do to integers.
//!
//! The rules are written once, for any [`Arithmetic`]. Constants and `#if` compute with
//! [`Numbers`]. The analysis of a kernel computes with formulas.

use super::operation::Operation;
use super::operator::{BinaryOperator, UnaryOperator};
use super::types::{common_type, promoted, wrap};
use crate::model::Scalar;

/// A value that lies in the range of its type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Typed<V> {
    pub(crate) value: V,
    pub(crate) scalar: Scalar,
}

impl<V> Typed<V> {
    pub(crate) fn int(value: V) -> Self {
        Self {
            value,
            scalar: Scalar::Int,
        }
    }
}

/// A way to compute with integers. A condition is a value that is 0 or 1.
pub(crate) trait Arithmetic {
    type Value: Copy;

    fn number(&mut self, number: i128) -> Self::Value;

    fn operate(
        &mut self,
        operation: Operation,
        left: Self::Value,
        right: Self::Value,
    ) -> Self::Value;

    /// The condition that `value` is not 0.
    fn truth(&mut self, value: Self::Value) -> Self::Value;

    /// The opposite of a condition.
    fn not(&mut self, condition: Self::Value) -> Self::Value;

    /// C's conversion to an integer type.
    fn convert(&mut self, value: Self::Value, scalar: Scalar) -> Self::Value;

    /// A sum, difference or product in the type `scalar`. An unsigned result wraps. C doesn't
    /// define a signed result that overflows, so each implementation decides what that means.
    fn operate_in_type(
        &mut self,
        operation: Operation,
        left: Self::Value,
        right: Self::Value,
        scalar: Scalar,
    ) -> Self::Value;

    fn cast(&mut self, typed: Typed<Self::Value>, scalar: Scalar) -> Typed<Self::Value> {
        if typed.scalar == scalar {
            return typed;
        }
        let value = self.convert(typed.value, scalar);
        Typed { value, scalar }
    }

    /// A binary operator on the integers of mathematics, which have no types and don't wrap.
    fn exact(
        &mut self,
        operator: BinaryOperator,
        left: Self::Value,
        right: Self::Value,
    ) -> Self::Value {
        match operator {
            BinaryOperator::Mul => self.operate(Operation::Mul, left, right),
            BinaryOperator::Div => self.operate(Operation::Div, left, right),
            BinaryOperator::Rem => self.operate(Operation::Rem, left, right),
            BinaryOperator::Add => self.operate(Operation::Add, left, right),
            BinaryOperator::Sub => self.operate(Operation::Sub, left, right),
            BinaryOperator::Shl => self.operate(Operation::Shl, left, right),
            BinaryOperator::Shr => self.operate(Operation::Shr, left, right),
            BinaryOperator::BitAnd => self.operate(Operation::And, left, right),
            BinaryOperator::BitXor => self.operate(Operation::Xor, left, right),
            BinaryOperator::BitOr => self.operate(Operation::Or, left, right),
            BinaryOperator::Equal => self.operate(Operation::Equal, left, right),
            BinaryOperator::Less => self.operate(Operation::Less, left, right),
            BinaryOperator::Greater => self.operate(Operation::Less, right, left),
            BinaryOperator::NotEqual => {
                let is_equal = self.operate(Operation::Equal, left, right);
                self.not(is_equal)
            }
            BinaryOperator::GreaterOrEqual => {
                let is_less = self.operate(Operation::Less, left, right);
                self.not(is_less)
            }
            BinaryOperator::LessOrEqual => {
                let is_greater = self.operate(Operation::Less, right, left);
                self.not(is_greater)
            }
            BinaryOperator::And | BinaryOperator::Or => {
                let left = self.truth(left);
                let right = self.truth(right);
                match operator {
                    BinaryOperator::And => self.operate(Operation::Min, left, right),
                    _ => self.operate(Operation::Max, left, right),
                }
            }
        }
    }

    /// A binary operator with C's conversions.
    fn binary(
        &mut self,
        operator: BinaryOperator,
        left: Typed<Self::Value>,
        right: Typed<Self::Value>,
    ) -> Typed<Self::Value> {
        if let BinaryOperator::Shl | BinaryOperator::Shr = operator {
            return self.shift(operator, left, right.value);
        }
        let scalar = common_type(left.scalar, right.scalar);
        let left = self.cast(left, scalar).value;
        let right = self.cast(right, scalar).value;
        let value = match operator {
            BinaryOperator::Add => self.operate_in_type(Operation::Add, left, right, scalar),
            BinaryOperator::Sub => self.operate_in_type(Operation::Sub, left, right, scalar),
            BinaryOperator::Mul => self.operate_in_type(Operation::Mul, left, right, scalar),
            _ if operator.is_comparison() || operator.is_logical() => {
                return Typed::int(self.exact(operator, left, right));
            }
            _ => {
                let exact = self.exact(operator, left, right);
                self.convert(exact, scalar)
            }
        };
        Typed { value, scalar }
    }

    /// `<<` or `>>`. Unlike C, OpenCL C takes the count modulo the width of the type.
    fn shift(
        &mut self,
        operator: BinaryOperator,
        shifted: Typed<Self::Value>,
        count: Self::Value,
    ) -> Typed<Self::Value> {
        let scalar = promoted(shifted.scalar);
        let mask = self.number(i128::from(scalar.size()) * 8 - 1);
        let count = self.operate(Operation::And, count, mask);
        let exact = self.exact(operator, shifted.value, count);
        let value = self.convert(exact, scalar);
        Typed { value, scalar }
    }

    /// A unary operator with C's conversions.
    fn unary(
        &mut self,
        operator: UnaryOperator,
        operand: Typed<Self::Value>,
    ) -> Typed<Self::Value> {
        let (left, operator) = match operator {
            UnaryOperator::Plus => (0, BinaryOperator::Add),
            UnaryOperator::Minus => (0, BinaryOperator::Sub),
            // In two's complement, `~x` is `-1 - x`.
            UnaryOperator::Complement => (-1, BinaryOperator::Sub),
            UnaryOperator::Not => {
                let holds = self.truth(operand.value);
                return Typed::int(self.not(holds));
            }
        };
        let left = Typed::int(self.number(left));
        self.binary(operator, left, operand)
    }
}

/// Arithmetic on known numbers. `None` is the result of a division by zero.
pub(crate) struct Numbers;

impl Arithmetic for Numbers {
    type Value = Option<i128>;

    fn number(&mut self, number: i128) -> Option<i128> {
        Some(number)
    }

    fn operate(
        &mut self,
        operation: Operation,
        left: Option<i128>,
        right: Option<i128>,
    ) -> Option<i128> {
        operation.apply(left?, right?)
    }

    fn truth(&mut self, value: Option<i128>) -> Option<i128> {
        Some((value? != 0).into())
    }

    fn not(&mut self, condition: Option<i128>) -> Option<i128> {
        Some(1 - condition?)
    }

    fn convert(&mut self, value: Option<i128>, scalar: Scalar) -> Option<i128> {
        Some(wrap(value?, scalar))
    }

    /// A signed result wraps too, as it does when clang folds a constant.
    fn operate_in_type(
        &mut self,
        operation: Operation,
        left: Option<i128>,
        right: Option<i128>,
        scalar: Scalar,
    ) -> Option<i128> {
        // A product of two `ulong`s may not fit `i128`. As `long`s they give the same low bits.
        let exact = operation.apply(wrap(left?, Scalar::Long), wrap(right?, Scalar::Long))?;
        Some(wrap(exact, scalar))
    }
}
