//! A function's definition, together with what its prototypes say.

use std::collections::HashMap;

use super::declarator::Declarator;
use super::dialect::Dialect;
use super::parser::Parser;
use super::scope::{Meaning, Scope};
use super::specifiers::Specifiers;
use super::ty::{Parsed, Ty};
use super::unit::{Function, Parameter, Unit};
use crate::model::Scalar;
use crate::source::Fault;
use crate::symbols::{self as sym, Symbols};
use crate::token::{Token, closing};

/// Reads the parameters of a function that is no kernel, once the whole file is in `scope`.
pub(crate) fn read_parameters(
    function: &Function,
    tokens: &[Token],
    symbols: &Symbols,
    scope: &mut Scope,
) -> Parsed<Vec<Parameter>> {
    if function.is_old_style {
        let message = "its parameters are declared in the old way: give their types in the list";
        return Err(Fault::new(tokens[function.open].pos, message));
    }
    Parser::new(tokens, symbols, scope, Dialect::Constant).parameters(function.open)
}

impl Parser<'_> {
    /// Notes a declaration of a function that began at token `start`.
    pub(super) fn prototype(
        start: usize,
        specifiers: &Specifiers,
        declarator: &Declarator,
        unit: &mut Unit,
    ) {
        let attributes = &declarator.attributes;
        let known = unit.prototypes.entry(declarator.name).or_default();
        known.is_kernel |= specifiers.is_kernel;
        known.required_size = known.required_size.or(attributes.required_size);
        known.fixes_shape |= attributes.fixes_shape;
        known.starts.push(start);
    }

    /// Reads the rest of a definition that began at token `start`. `open` is the index of the `(`
    /// of its parameters.
    pub(super) fn function(
        &mut self,
        start: usize,
        specifiers: &Specifiers,
        declarator: Declarator,
        open: usize,
        unit: &mut Unit,
    ) -> Parsed<()> {
        let name = declarator.name;
        let name_at = declarator.name_at;
        let is_old_style = self.starts_type(self.peek())
            && self.tokens[open + 1].is_identifier()
            && !self.starts_type(self.tokens[open + 1]);
        let old_style_parameters = if is_old_style {
            self.old_style_parameters(open)?
        } else {
            vec![]
        };
        let broken_result = self.scope.why_broken(specifiers.ty);
        if self.sym() != sym::LBRACE {
            return Err(broken_result.unwrap_or_else(|| self.unexpected("`{` or `;`")));
        }
        let brace = self.at;
        self.skip_brackets();
        let body = brace..self.at;

        let prototypes = unit.prototypes.remove(&name).unwrap_or_default();
        let mut attributes = declarator.attributes;
        attributes.required_size = attributes.required_size.or(prototypes.required_size);
        attributes.fixes_shape |= prototypes.fixes_shape;
        let is_kernel = specifiers.is_kernel || prototypes.is_kernel;
        let kernel_parameters = if !is_kernel {
            None
        } else if is_old_style {
            Some(Ok(old_style_parameters))
        } else {
            Some(self.parameters(open))
        };
        self.at = body.end;

        if !is_kernel && let Some(fault) = broken_result {
            if self.may_mean_kernel(&self.tokens[start..name_at]) {
                unit.faults.push(fault);
            } else {
                unit.suspicions.push(fault);
            }
        }
        let mut is_overloaded = attributes.is_overloadable;
        if let Meaning::Function(other) = self.scope.meaning(name) {
            if is_kernel && unit.functions[other].is_kernel() {
                let message = format!("kernel `{}` is defined twice", self.symbols.text(name));
                let pos = self.tokens[name_at].pos;
                unit.faults.push(Fault::new(pos, message));
                return Ok(());
            }
            is_overloaded = true;
        }
        let index = unit.functions.len();
        self.scope.declare(name, Meaning::Function(index));
        let result = self.scope.target(declarator.ty).unwrap_or(declarator.ty);
        self.scope.results.push(result);
        unit.functions.push(Function {
            name,
            start,
            name_at,
            open,
            body,
            result,
            attributes,
            kernel_parameters,
            is_old_style,
            prototypes: prototypes.starts,
            is_overloaded,
        });
        Ok(())
    }

    /// Whether the tokens before a function's name look like `KERNEL void`, in which a macro that
    /// nothing defines was meant to say `kernel`.
    fn may_mean_kernel(&self, before_name: &[Token]) -> bool {
        let is_hint = |token: &Token| {
            let text = self.symbols.text(token.sym).to_lowercase();
            text.contains("kernel") || text.contains("global__")
        };
        before_name.last().is_some_and(|last| last.sym == sym::VOID)
            && before_name.iter().any(is_hint)
    }

    /// Reads the declarations that give types to the names in the list whose `(` is token `open`.
    fn old_style_parameters(&mut self, open: usize) -> Parsed<Vec<Parameter>> {
        let mut declared = HashMap::new();
        while self.starts_type(self.peek()) {
            let start = self.at;
            let specifiers = self.specifiers()?;
            if specifiers.is_kernel {
                return Err(self.unexpected_at(start, "`{` or `;`"));
            }
            loop {
                let declarator = self.declarator(&specifiers)?;
                declared.insert(declarator.name, self.parameter(&declarator, start));
                if !self.eat(sym::COMMA) {
                    break;
                }
            }
            self.expect(sym::SEMI)?;
        }
        let close = closing(self.tokens, open).unwrap_or(open);
        let mut parameters = vec![];
        // Every second token of the list is a comma.
        for at in (open + 1..close).step_by(2) {
            let name = self.tokens[at];
            let implicit_int = Parameter {
                name: name.sym,
                pos: name.pos,
                ty: Ty::scalar(Scalar::Int),
                is_array: false,
                tokens: at..at + 1,
            };
            parameters.push(declared.remove(&name.sym).unwrap_or(implicit_int));
        }
        Ok(parameters)
    }
}
