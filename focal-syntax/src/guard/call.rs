//! Calls of the file's own functions.
//!
//! A guarded copy takes two more parameters: the work-item's state, and an array of bounds. The
//! first of those are for the result, and the others for the arguments in turn.

use super::built_in::takes_pointer;
use super::pointer::with_bounds;
use super::rewriter::Rewriter;
use super::text::Edit;
use crate::built_in_functions::is_safe_to_split;
use crate::parse::Shape;
use crate::parse::tree::Expr;
use crate::symbols::Sym;

pub(super) fn copy_name(name: &str) -> String {
    format!("__focal_guarded_{name}")
}

impl Rewriter<'_> {
    /// Any call. `bounds` are wanted for its result.
    pub(super) fn call(
        &mut self,
        call: &Expr,
        name: Sym,
        arguments: &[Expr],
        bounds: Option<&str>,
    ) -> String {
        let overloads = self.file.overloads(name);
        if overloads.is_empty() {
            return self.built_in(call, name, arguments, bounds);
        }
        self.synchronizations += usize::from(self.helpers_synchronize);
        let text = self.file.name(name);
        let has_pointer = arguments.iter().any(|argument| self.is_pointer(argument));
        if is_safe_to_split(text) && (!has_pointer || takes_pointer(text)) {
            // Only the compiler knows whether this calls the file's function or the built-in one.
            self.unguarded_callees.extend(overloads);
            return self.built_in(call, name, arguments, bounds);
        }
        if let Some(reason) = overloads
            .iter()
            .find_map(|&index| self.why_not_copied(index))
        {
            self.gaps.push(reason);
            return with_bounds(
                bounds,
                "__FOCAL_UNTESTED",
                self.with_operands(call, Self::value),
            );
        }
        self.callees.extend(overloads);
        self.call_copy(call, name, arguments, bounds)
    }

    /// Why a function can have no guarded copy, if it can't.
    pub(super) fn why_not_copied(&self, index: usize) -> Option<String> {
        let function = &self.file.functions[index];
        let body = &self.file.bodies[index];
        let name = self.file.name(function.name);
        if let Some(fault) = &body.fault {
            let line = self.file.line_at(fault.pos);
            return Some(format!("{line}: `{name}` can't be read: {}", fault.message));
        }
        let line = || {
            self.file
                .line_at(self.file.text.tokens[function.name_at].pos)
        };
        (index != self.kernel && body.variables.iter().any(|variable| variable.ty.is_local()))
            .then(|| format!("{}: `{name}` is called, but declares local memory", line()))
    }

    fn call_copy(
        &mut self,
        call: &Expr,
        name: Sym,
        arguments: &[Expr],
        bounds: Option<&str>,
    ) -> String {
        let passed = self.temporary();
        let mut edits: Vec<Edit> = vec![];
        let mut has_pointers = self.returns_pointer(name);
        for (position, argument) in arguments.iter().enumerate() {
            let own_bounds = self
                .takes_pointer(name, position)
                .then(|| format!("{passed}[{}]", position + 1));
            has_pointers |= own_bounds.is_some();
            let is_pointer = self.is_pointer(argument) || self.file.overloads(name).len() == 1;
            let text =
                self.pointer_or_value(argument, own_bounds.as_deref().filter(|_| is_pointer));
            edits.push((argument.tokens.clone(), text));
        }
        let start = call.tokens.start;
        let opening = format!(
            "{}(__focal_g, {}{}",
            copy_name(self.file.name(name)),
            if has_pointers {
                &passed
            } else {
                "(__private __focal_bounds*)0"
            },
            if arguments.is_empty() { "" } else { "," },
        );
        edits.push((start..start + 2, opening));
        let mut text = self.file.text.edited(call.tokens.clone(), edits);
        if !has_pointers {
            return text;
        }
        if let Some(bounds) = bounds {
            let result = self.temporary();
            let ty = self.type_text(call);
            text = format!("{ty} {result} = {text}; {bounds} = {passed}[0]; {result}");
        }
        let count = arguments.len() + 1;
        format!("({{ __focal_bounds {passed}[{count}] = {{{{0}}}}; {text}; }})")
    }

    fn takes_pointer(&self, name: Sym, position: usize) -> bool {
        self.file.overloads(name).iter().any(|&index| {
            let body = &self.file.bodies[index];
            let parameter = body.variables[..body.parameter_count].get(position);
            parameter.is_some_and(|parameter| matches!(parameter.ty.shape, Shape::Pointer(_)))
        })
    }

    fn returns_pointer(&self, name: Sym) -> bool {
        let mut overloads = self.file.overloads(name).iter();
        overloads.any(|&index| matches!(self.file.functions[index].result.shape, Shape::Pointer(_)))
    }
}
