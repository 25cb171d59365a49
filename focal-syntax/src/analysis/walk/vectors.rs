//! Vectors of integers, which are followed lane by lane.

use super::value::Value;
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operator::BinaryOperator;
use crate::model::Scalar;
use crate::parse::tree::{Expr, ExprKind, Slot};
use crate::parse::{Shape, Ty};

/// The number of the lane that the member `name` stands for, if it is one of the first four.
pub(super) fn lane_named(name: &str) -> Option<usize> {
    match name {
        "x" | "s0" => Some(0),
        "y" | "s1" => Some(1),
        "z" | "s2" => Some(2),
        "w" | "s3" => Some(3),
        _ => None,
    }
}

/// The type of the member `name` of `vector`, if that is a single lane.
pub(super) fn lane_type(vector: Ty, name: &str) -> Option<Ty> {
    match (vector.shape, name.as_bytes()) {
        (Shape::Vector(scalar, _), [_] | [b's' | b'S', _]) => Some(Ty {
            shape: Shape::Scalar(scalar),
            align_log2: None,
            ..vector
        }),
        _ => None,
    }
}

impl Walker<'_, '_> {
    /// A vector literal.
    pub(super) fn vector(&mut self, ty: Ty, mut values: Vec<Value>) -> Value {
        let Shape::Vector(scalar, count) = ty.shape else {
            return Value::Unknown;
        };
        if scalar.is_float() || ty.is_unsure {
            return Value::Unknown;
        }
        if let [Value::Integer(only)] = *values
            && self.insight.follows_data()
        {
            values.resize(count.into(), Value::Integer(only));
        }
        let mut lanes = vec![];
        for value in &values {
            let Value::Integer(lane) = *value else {
                return self.any_value(ty);
            };
            lanes.push(self.terms.cast(lane, scalar));
        }
        if lanes.len() != usize::from(count) {
            return Value::Unknown;
        }
        Value::Lanes(lanes.into())
    }

    /// Assigns `new` to `target`, which is a part of the variable `whole`.
    pub(super) fn assign_part(&mut self, whole: Slot, target: &Expr, new: &Value) {
        if let ExprKind::Member(access) = &target.kind
            && let ExprKind::Variable(_) = access.whole.kind
            && let Value::Integer(new) = *new
            && self.insight.follows_data()
            && let Value::Lanes(lanes) = self.get(whole)
            && let Some(lane) = lane_named(self.library.symbols.text(access.name))
            && lane < lanes.len()
        {
            let mut lanes = lanes.to_vec();
            lanes[lane] = self.terms.cast(new, lanes[lane].scalar);
            return self.set(whole, Value::Lanes(lanes.into()));
        }
        self.forget_variable(whole);
    }

    /// An operator with a vector on either side.
    pub(super) fn lane_by_lane(
        &mut self,
        operator: BinaryOperator,
        left: &Value,
        right: &Value,
    ) -> Value {
        // A comparison of vectors gives -1, and not 1.
        if operator.is_comparison() || operator.is_logical() {
            return Value::Unknown;
        }
        let result = self.for_each_lane(&[left.clone(), right.clone()], |walker, operands| {
            let left = operands[0].as_integer()?;
            Some(
                walker
                    .terms
                    .binary(operator, left, operands[1].as_integer()?),
            )
        });
        result.unwrap_or(Value::Unknown)
    }

    /// A built-in such as `clamp`, with a vector among its arguments.
    pub(super) fn function_of_lanes(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        if !matches!(name, "min" | "max" | "clamp" | "mul24" | "mad24") {
            return None;
        }
        self.for_each_lane(arguments, |walker, lane| {
            walker.integer_function(name, lane)
        })
    }

    /// The vector of what `compute` gives for each lane of `operands`. A scalar is in every lane.
    fn for_each_lane(
        &mut self,
        operands: &[Value],
        compute: impl Fn(&mut Self, &[Value]) -> Option<Integer>,
    ) -> Option<Value> {
        let (scalar, count) = operands.iter().find_map(|operand| match operand {
            Value::Lanes(lanes) => Some((lanes[0].scalar, lanes.len())),
            _ => None,
        })?;
        // The lanes of a vector are not promoted to `int`, as narrower scalars are.
        if scalar < Scalar::Int || count > 4 || !self.insight.follows_data() {
            return None;
        }
        let mut results = vec![];
        for lane in 0..count {
            let mut own = vec![];
            for operand in operands {
                own.push(Value::Integer(match operand {
                    Value::Lanes(lanes) => self.terms.cast(*lanes.get(lane)?, scalar),
                    other => self.terms.cast(other.as_integer()?, scalar),
                }));
            }
            results.push(compute(self, &own)?);
        }
        Some(Value::Lanes(results.into()))
    }
}
