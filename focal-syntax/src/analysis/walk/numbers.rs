//! The built-in functions that compute an index from numbers.

use super::value::Value;
use super::walker::Walker;
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{Query, Term, TermId};
use crate::built_in_functions::conversion;
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::BinaryOperator;
use crate::integer::span::Span;
use crate::model::Scalar;

impl Walker<'_, '_> {
    /// The result of a built-in that takes no pointer and no image.
    pub(super) fn number_function(&mut self, function: &str, arguments: &[Value]) -> Value {
        if let Some(result) = self.integer_function(function, arguments) {
            return Value::Integer(result);
        }
        if let Some(result) = self.function_of_lanes(function, arguments) {
            return result;
        }
        match conversion(function) {
            Some(target) => self.any_number(target.scalar, target.lanes),
            None => Value::Unknown,
        }
    }

    /// The result of a built-in that takes and gives integers.
    pub(super) fn integer_function(
        &mut self,
        function: &str,
        arguments: &[Value],
    ) -> Option<Integer> {
        let operands: Option<Vec<Integer>> = arguments.iter().map(Value::as_integer).collect();
        let operands = operands?;
        // With mixed types, compilers choose different overloads or refuse the call.
        let scalar = operands.first().map_or(Scalar::UInt, |first| first.scalar);
        if operands.iter().any(|operand| operand.scalar != scalar) {
            return None;
        }
        let terms = &mut *self.terms;
        let value = match (function, &*operands) {
            ("get_work_dim", []) => terms.intern(Term::Launch(Query::WorkDim, 0), Span::new(1, 3)),
            ("min", [left, right]) => terms.operate(Operation::Min, left.value, right.value),
            ("max", [left, right]) => terms.operate(Operation::Max, left.value, right.value),
            ("clamp", [clamped, least, greatest]) => {
                self.clamp(clamped.value, least.value, greatest.value)
            }
            ("mul24", &[left, right]) => return self.multiply_24(left, right),
            ("mad24", &[left, right, addend]) => {
                let product = self.multiply_24(left, right)?;
                return Some(self.terms.binary(BinaryOperator::Add, product, addend));
            }
            (_, &[operand]) => return self.one_integer_function(function, operand),
            _ => return None,
        };
        Some(Integer { value, scalar })
    }

    /// The result of a work-item function, or of a plain conversion such as `convert_int`.
    fn one_integer_function(&mut self, function: &str, operand: Integer) -> Option<Integer> {
        if let Some(query) = function.strip_prefix("get_") {
            let Some(dimension @ 0..3) = self.terms.as_number(operand.value) else {
                return None;
            };
            return Some(Integer {
                value: self.terms.work_item(query, dimension as u8)?,
                scalar: Scalar::ULong,
            });
        }
        if !function.starts_with("convert_") {
            return None;
        }
        let target = conversion(function)?;
        let is_plain = target.lanes == 1 && !target.has_mode && !target.scalar.is_float();
        is_plain.then(|| self.terms.cast(operand, target.scalar))
    }

    /// OpenCL doesn't define the result if `least` is the greater limit, and drivers differ.
    fn clamp(&mut self, value: TermId, least: TermId, greatest: TermId) -> TermId {
        let terms = &mut *self.terms;
        let raised = terms.operate(Operation::Max, value, least);
        let usual = terms.operate(Operation::Min, raised, greatest);
        if !self.insight.follows_data() {
            return usual;
        }
        let are_crossed = terms.operate(Operation::Less, greatest, least);
        terms.unless(usual, are_crossed, terms[least].range)
    }

    /// A product that is defined only for factors of 24 bits.
    fn multiply_24(&mut self, mut left: Integer, mut right: Integer) -> Option<Integer> {
        let range = match left.scalar {
            Scalar::Int => Span::new(-(1 << 23), (1 << 23) - 1),
            Scalar::UInt => Span::new(0, (1 << 24) - 1),
            _ => return None,
        };
        left.value = self.terms.fit(left.value, range);
        right.value = self.terms.fit(right.value, range);
        Some(self.terms.binary(BinaryOperator::Mul, left, right))
    }
}
