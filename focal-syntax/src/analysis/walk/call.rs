//! Calls: of the file's own functions, which are followed, and of the built-ins that bear on an index or a use.

use super::value::Value;
use super::{Frame, Walker};
use crate::Scalar;
use crate::analysis::arithmetic::Integer;
use crate::analysis::built_ins::{conversion, is_atomic, pixel_suffix, transfer};
use crate::analysis::term::{Query, Term};
use crate::analysis::uses::Reach;
use crate::integer::operation::Operation;
use crate::parse::Meaning;
use crate::symbols::{self as s, Sym};

impl Walker<'_, '_> {
    pub(super) fn call(&mut self, name: Sym, mut arguments: Vec<Value>) -> Value {
        let text = self.library.symbols.text(name);
        let result = match (self.scope.meaning(name), &*arguments) {
            (Meaning::Function(index), _) => self.follow(index, &mut arguments),
            (_, [Value::Image(param), ..]) => self.use_image(text, *param),
            _ if arguments
                .iter()
                .any(|argument| matches!(argument, Value::Pointer(_))) =>
            {
                self.use_pointer(text, &mut arguments);
                None
            }
            _ => self.integer_function(text, &arguments).map(Value::Integer),
        };
        arguments
            .into_iter()
            .for_each(|argument| _ = self.lose(argument));
        result.unwrap_or(Value::Unknown)
    }

    /// Runs a function of the file, which takes the arguments, if all of it can be read.
    fn follow(&mut self, index: usize, arguments: &mut Vec<Value>) -> Option<Value> {
        let function = &self.library.functions[index];
        // Of a function that gets only unknown values, only the work-item's ids could be learnt.
        let is_idle = arguments
            .iter()
            .all(|argument| matches!(argument, Value::Unknown))
            && self
                .scope
                .scalar(function.result)
                .is_none_or(Scalar::is_float);
        if is_idle || self.depth > super::MOST_DEPTH / 2 {
            return None;
        }
        self.call_tokens = self
            .call_tokens
            .checked_sub(function.body.end - function.open)?;
        let body = self.library.body(index, self.scope);
        if !body.is_whole || body.parameter_count != arguments.len() {
            return None;
        }
        let outer = self.guards.len();
        let caller = std::mem::replace(&mut self.frame, Frame::new(body.clone(), outer));
        let jumps = std::mem::take(&mut self.jumps);
        for (slot, argument) in arguments.drain(..).enumerate() {
            let value = self.convert(argument, body.variables[slot].ty);
            self.set(slot, value);
        }
        body.statements
            .iter()
            .for_each(|statement| self.run(statement));
        self.guards.truncate(outer);
        self.jumps = jumps;
        let mut result = None;
        for (condition, value) in std::mem::replace(&mut self.frame, caller)
            .returns
            .into_iter()
            .rev()
        {
            let value = self.convert(value, function.result);
            result = Some(match result {
                Some(later) => self.merge(condition, value, later),
                None => value,
            });
        }
        result
    }

    fn use_image(&mut self, name: &str, param: usize) -> Option<Value> {
        if let Some(suffix) = pixel_suffix(name) {
            self.note(param, Reach::Pixels(suffix));
        }
        let mut side = |d: u8| {
            let id = self
                .terms
                .intern(Term::Side(param, d), (1, i32::MAX.into()));
            let label = || format!("image_{}(…)", ["width", "height", "depth"][usize::from(d)]);
            Integer {
                id: self.terms.labelled(id, label),
                scalar: Scalar::Int,
            }
        };
        Some(match name.strip_prefix("get_image_")? {
            "width" => Value::Integer(side(0)),
            "height" => Value::Integer(side(1)),
            "depth" => Value::Integer(side(2)),
            "dim" => Value::Lanes([side(0), side(1)].into()),
            _ => return None,
        })
    }

    /// Takes the pointer out of `arguments`, if what the built-in does with it is known.
    fn use_pointer(&mut self, name: &str, arguments: &mut Vec<Value>) {
        match (&**arguments, transfer(name)) {
            ([.., offset, Value::Pointer(address)], Some(transfer)) => {
                if let Some(first) =
                    self.moved(address, Operation::Add, offset.clone(), transfer.stride)
                {
                    self.touch(&first, transfer.lanes);
                }
                arguments.pop();
            }
            ([Value::Pointer(address), ..], _) if is_atomic(name) => {
                self.touch(address, 1);
                arguments.remove(0);
            }
            _ if name == "prefetch" => arguments.clear(),
            _ => {}
        }
    }

    fn integer_function(&mut self, name: &str, arguments: &[Value]) -> Option<Integer> {
        let integer = |argument: &Value| {
            if let Value::Integer(it) = argument {
                Some(*it)
            } else {
                None
            }
        };
        let operands: Vec<Integer> = arguments.iter().map(integer).collect::<Option<_>>()?;
        // With mixed types, compilers differ in the overload that they choose, if they accept the call.
        let scalar = operands.first().map_or(Scalar::UInt, |first| first.scalar);
        let is_uniform = operands.iter().all(|operand| operand.scalar == scalar);
        let id = match (name, &*operands) {
            ("get_work_dim", []) => self.terms.intern(Term::Launch(Query::WorkDim, 0), (1, 3)),
            ("min", [a, b]) if is_uniform => self.terms.binary(Operation::Min, a.id, b.id),
            ("max", [a, b]) if is_uniform => self.terms.binary(Operation::Max, a.id, b.id),
            ("clamp", [value, least, greatest]) if is_uniform => {
                let raised = self.terms.binary(Operation::Max, value.id, least.id);
                self.terms.binary(Operation::Min, raised, greatest.id)
            }
            ("mul24", [a, b]) if is_uniform => return self.multiply_24(*a, *b),
            ("mad24", [a, b, c]) if is_uniform => {
                let product = self.multiply_24(*a, *b)?;
                return Some(self.terms.apply(s::PLUS, product, *c));
            }
            (_, [dimension]) if let Some(query) = name.strip_prefix("get_") => {
                let d = self
                    .terms
                    .as_number(dimension.id)
                    .filter(|d| (0..3).contains(d))?;
                return Some(Integer {
                    id: self.terms.work_item(query, d as u8)?,
                    scalar: Scalar::ULong,
                });
            }
            (_, [value]) if name.starts_with("convert_") => match conversion(name)? {
                ((scalar, 1), "") if !scalar.is_float() => {
                    return Some(self.terms.cast(*value, scalar));
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Integer { id, scalar })
    }

    /// A product that is defined only for factors of 24 bits.
    fn multiply_24(&mut self, a: Integer, b: Integer) -> Option<Integer> {
        let range = match a.scalar {
            Scalar::Int => (-(1 << 23), (1 << 23) - 1),
            Scalar::UInt => (0, (1 << 24) - 1),
            _ => return None,
        };
        let [a, b] = [a, b].map(|factor| Integer {
            id: self.terms.fit(factor.id, range),
            ..factor
        });
        Some(self.terms.apply(s::STAR, a, b))
    }
}
