//! Calls of functions. Those of the file are run where they are called.

use super::value::Value;
use super::walker::{Frame, MOST_DEPTH, Walker};
use crate::analysis::term::{TRUE, TermId};
use crate::model::Scalar;
use crate::parse::tree::Expr;
use crate::parse::{Meaning, Ty};
use crate::symbols::Sym;

impl Walker<'_, '_> {
    /// `site` is the whole call.
    pub(super) fn call(&mut self, function: Sym, mut arguments: Vec<Value>, site: &Expr) -> Value {
        let name = self.library.symbols.text(function);
        let is_pointer = |argument: &Value| matches!(argument, Value::Pointer(_));
        let result = if let Meaning::Function(index) = self.scope.meaning(function) {
            self.follow(index, &mut arguments).unwrap_or_else(|| {
                self.sites.add_unfollowed(index);
                self.any_result(index)
            })
        } else if let [Value::Image(param), ..] = *arguments {
            self.use_image(name, param, &arguments[1..], site)
        } else if arguments.iter().any(is_pointer) {
            self.use_pointers(name, &mut arguments, site)
        } else {
            // It may use memory through a pointer that we don't know.
            self.leave_unproved(site);
            self.number_function(name, &arguments)
        };
        // The function may do anything with the pointers that are left.
        for argument in arguments {
            self.lose(argument);
        }
        result
    }

    /// What a call of function `index` may give. A call may also choose another of its overloads.
    fn any_result(&mut self, index: usize) -> Value {
        let function = &self.library.functions[index];
        if function.is_overloaded {
            return Value::Unknown;
        }
        self.any_value(function.result)
    }

    /// Runs a function of the file, if all of it can be read. It then empties `arguments`.
    fn follow(&mut self, index: usize, arguments: &mut Vec<Value>) -> Option<Value> {
        let function = &self.library.functions[index];
        if !self.is_worth_following(index, arguments) {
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
        if self.is_reached() && self.insight.follows_data() {
            // Compilers only warn of a function that ends without a `return`.
            let value = self.any_result(index);
            self.frame.returns.push((TRUE, value));
        }
        self.guards.truncate(outer_guards);
        self.lose_strays();
        let callee = std::mem::replace(&mut self.frame, caller);
        let result = self.returned_value(callee.returns, function.result);
        Some(result.unwrap_or(Value::Unknown))
    }

    /// Without a known argument, a function is of use only if it has subscripts, or if it returns
    /// an integer, such as a work-item's id.
    fn is_worth_following(&mut self, index: usize, arguments: &[Value]) -> bool {
        let is_unknown = |argument: &Value| matches!(argument, Value::Unknown);
        let result_type = self.scope.scalar(self.library.functions[index].result);
        !arguments.iter().all(is_unknown)
            || !result_type.is_none_or(Scalar::is_float)
            || (self.insight.follows_variables() && self.library.has_subscripts(index, self.scope))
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
}
