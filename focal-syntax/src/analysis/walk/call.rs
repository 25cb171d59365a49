//! Calls of the file's own functions, and of the built-ins that affect an index or use memory.

use super::value::Value;
use super::walker::{Frame, MOST_DEPTH, Walker};
use crate::analysis::arithmetic::Integer;
use crate::analysis::term::{Query, Term, TermId};
use crate::analysis::uses::Reach;
use crate::built_in_functions::{conversion, is_atomic, pixel_suffix, transfer};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::integer::operator::BinaryOperator;
use crate::integer::span::Span;
use crate::model::Scalar;
use crate::parse::{Meaning, Ty};
use crate::symbols::Sym;

impl Walker<'_, '_> {
    pub(super) fn call(&mut self, function: Sym, mut arguments: Vec<Value>) -> Value {
        let name = self.library.symbols.text(function);
        let is_pointer = |argument: &Value| matches!(argument, Value::Pointer(_));
        let result = if let Meaning::Function(index) = self.scope.meaning(function) {
            self.follow(index, &mut arguments)
        } else if let [Value::Image(param), ..] = *arguments {
            self.use_image(name, param)
        } else if arguments.iter().any(is_pointer) {
            self.use_pointer(name, &mut arguments);
            None
        } else {
            self.integer_function(name, &arguments).map(Value::Integer)
        };
        // The function may do anything with the pointers that are left.
        for argument in arguments {
            self.lose(argument);
        }
        result.unwrap_or(Value::Unknown)
    }

    /// Runs a function of the file, if all of it can be read. It then empties `arguments`.
    fn follow(&mut self, index: usize, arguments: &mut Vec<Value>) -> Option<Value> {
        let function = &self.library.functions[index];
        // Without a known argument, a function is of use only if it returns an integer, such as a
        // work-item's id.
        let is_unknown = |argument: &Value| matches!(argument, Value::Unknown);
        let result_type = self.scope.scalar(function.result);
        if arguments.iter().all(is_unknown) && result_type.is_none_or(Scalar::is_float) {
            return None;
        }
        if self.depth > MOST_DEPTH / 2 || !self.allowance.pay_for(function) {
            return None;
        }
        let body = self.library.body(index, self.scope);
        if !body.is_whole || body.parameter_count != arguments.len() {
            return None;
        }
        let outer_guards = self.guards.len();
        let caller = std::mem::replace(&mut self.frame, Frame::new(body.clone(), outer_guards));
        for (slot, argument) in arguments.drain(..).enumerate() {
            let value = self.convert(argument, body.variables[slot].ty);
            self.set(slot, value);
        }
        self.run_all(&body.statements);
        self.guards.truncate(outer_guards);
        let callee = std::mem::replace(&mut self.frame, caller);
        self.returned_value(callee.returns, function.result)
    }

    /// The value of the first of `returns` whose condition holds, as a `ty`.
    fn returned_value(&mut self, returns: Vec<(TermId, Value)>, ty: Ty) -> Option<Value> {
        let mut result = None;
        for (condition, value) in returns.into_iter().rev() {
            let value = self.convert(value, ty);
            result = Some(match result {
                Some(later) => self.merge(condition, value, later),
                None => value,
            });
        }
        result
    }

    fn use_image(&mut self, function: &str, param: usize) -> Option<Value> {
        if let Some(suffix) = pixel_suffix(function) {
            self.note_use(param, Reach::Pixels(suffix));
        }
        let mut side = |dimension, name| {
            let sizes = Span::new(1, i32::MAX.into());
            let term = Term::ImageSize { param, dimension };
            let id = self.terms.intern(term, sizes);
            self.terms.label(id, || format!("image_{name}(…)"));
            Integer::int(id)
        };
        Some(match function.strip_prefix("get_image_")? {
            "width" => Value::Integer(side(0, "width")),
            "height" => Value::Integer(side(1, "height")),
            "depth" => Value::Integer(side(2, "depth")),
            "dim" => Value::Lanes([side(0, "width"), side(1, "height")].into()),
            _ => return None,
        })
    }

    /// Notes what a built-in does with its pointer, if that is known, and then takes the pointer
    /// out of `arguments`.
    fn use_pointer(&mut self, function: &str, arguments: &mut Vec<Value>) {
        if let [.., offset, Value::Pointer(address)] = &**arguments
            && let Some(transfer) = transfer(function)
        {
            let first = self.moved(address, Operation::Add, offset.clone(), transfer.stride);
            if let Some(first) = first {
                self.touch(&first, transfer.lanes);
            }
            arguments.pop();
        } else if let [Value::Pointer(address), ..] = &**arguments
            && is_atomic(function)
        {
            self.touch(address, 1);
            arguments.remove(0);
        } else if function == "prefetch" {
            arguments.clear();
        }
    }

    /// The result of a built-in that takes and gives integers.
    fn integer_function(&mut self, function: &str, arguments: &[Value]) -> Option<Integer> {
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
                let raised = terms.operate(Operation::Max, clamped.value, least.value);
                terms.operate(Operation::Min, raised, greatest.value)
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
