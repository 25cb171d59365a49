//! A function's definition, with what its prototypes say.

use std::collections::HashMap;
use std::ops::Range;

use super::attributes::Attributes;
use super::declarator::{Declarator, Parameter};
use super::scope::Meaning;
use super::specifiers::Specifiers;
use super::ty::Ty;
use super::unit::Unit;
use super::{Parsed, Parser};
use crate::Scalar;
use crate::source::Fault;
use crate::symbols::{self as s, Sym};
use crate::token::{Token, closing};

/// A function's definition. Its numbers are indices of tokens.
pub(crate) struct Function {
    pub(crate) name: Sym,
    pub(crate) start: usize,
    pub(crate) name_at: usize,
    /// The `(` of its parameters.
    pub(crate) open: usize,
    /// Its body, with the braces.
    pub(crate) body: Range<usize>,
    pub(crate) result: Ty,
    pub(crate) attributes: Attributes,
    /// Its parameters, if it is a kernel.
    pub(crate) kernel: Option<Parsed<Vec<Parameter>>>,
    /// Whether its parameters are declared in the old way, after their list.
    pub(crate) is_old_style: bool,
    /// The starts of the declarations of it that came before.
    pub(crate) prototypes: Vec<usize>,
    /// Whether other functions share its name.
    pub(crate) is_overloaded: bool,
}

/// What the declarations of a function before its definition say.
#[derive(Default)]
pub(super) struct Prototypes {
    is_kernel: bool,
    required_size: Option<[u64; 3]>,
    fixes_shape: bool,
    starts: Vec<usize>,
}

impl Parser<'_> {
    /// Notes a declaration of a function that began at token `start`.
    pub(super) fn prototype(
        start: usize,
        specifiers: &Specifiers,
        declarator: &Declarator,
        unit: &mut Unit,
    ) {
        let earlier = unit.prototypes.entry(declarator.name).or_default();
        earlier.is_kernel |= specifiers.is_kernel;
        earlier.required_size = earlier
            .required_size
            .or(declarator.attributes.required_size);
        earlier.fixes_shape |= declarator.attributes.fixes_shape;
        earlier.starts.push(start);
    }

    pub(super) fn function(
        &mut self,
        start: usize,
        specifiers: &Specifiers,
        declarator: Declarator,
        open: usize,
        unit: &mut Unit,
    ) -> Parsed<()> {
        let Declarator {
            name,
            name_at,
            ty,
            mut attributes,
            ..
        } = declarator;
        let is_old_style = self.starts_type(self.peek())
            && self.tokens[open + 1].is_identifier()
            && !self.starts_type(self.tokens[open + 1]);
        let old_style = if is_old_style {
            Some(self.old_style_parameters(open)?)
        } else {
            None
        };
        if self.sym() != s::LBRACE {
            return Err(self
                .cause(specifiers.ty)
                .unwrap_or(self.unexpected("`{` or `;`")));
        }
        let brace = self.at;
        self.skip_brackets();
        let body = brace..self.at;
        let earlier = unit.prototypes.remove(&name).unwrap_or_default();
        attributes.required_size = attributes.required_size.or(earlier.required_size);
        attributes.fixes_shape |= earlier.fixes_shape;
        let is_kernel = specifiers.is_kernel || earlier.is_kernel;
        let kernel = is_kernel.then(|| old_style.map_or_else(|| self.parameters(open), Ok));
        self.at = body.end;
        if let Some(fault) = self.cause(specifiers.ty).filter(|_| !is_kernel) {
            // A macro that nothing defines may be meant to say `kernel`.
            let hints = |token: &Token| {
                ["kernel", "global__"]
                    .iter()
                    .any(|hint| self.symbols.text(token.sym).to_lowercase().contains(hint))
            };
            if self.tokens[start..name_at].iter().any(hints)
                && self.tokens[name_at - 1].sym == s::VOID
            {
                &mut unit.faults
            } else {
                &mut unit.suspicions
            }
            .push(fault);
        }
        let mut is_overloaded = attributes.is_overloadable;
        if let Meaning::Function(other) = self.scope.meaning(name) {
            if is_kernel && unit.functions[other].kernel.is_some() {
                let message = format!("kernel `{}` is defined twice", self.symbols.text(name));
                unit.faults
                    .push(Fault::new(self.tokens[name_at].pos, message));
                return Ok(());
            }
            is_overloaded = true;
        }
        self.scope
            .declare(name, Meaning::Function(unit.functions.len()));
        let (result, prototypes) = (self.scope.target(ty).unwrap_or(ty), earlier.starts);
        unit.functions.push(Function {
            name,
            start,
            name_at,
            open,
            body,
            result,
            attributes,
            kernel,
            is_old_style,
            prototypes,
            is_overloaded,
        });
        Ok(())
    }

    /// Reads the declarations at hand, which give types to the names in the list whose `(` is token `open`.
    fn old_style_parameters(&mut self, open: usize) -> Parsed<Vec<Parameter>> {
        let mut declared = HashMap::new();
        while self.starts_type(self.peek()) {
            let start = self.at;
            let specifiers = self.specifiers()?;
            if specifiers.is_kernel {
                self.at = start;
                return Err(self.unexpected("`{` or `;`"));
            }
            loop {
                let declarator = self.declarator(&specifiers)?;
                declared.insert(declarator.name, self.parameter(&declarator, start));
                if !self.eat(s::COMMA) {
                    break;
                }
            }
            self.expect(s::SEMI)?;
        }
        let names = (open + 1..closing(self.tokens, open).unwrap_or(open)).step_by(2);
        let parameter = |at: usize| {
            let Token { sym: name, pos, .. } = self.tokens[at];
            declared.remove(&name).unwrap_or(Parameter {
                name,
                pos,
                ty: Ty::scalar(Scalar::Int),
                tokens: at..at + 1,
            })
        };
        Ok(names.map(parameter).collect())
    }
}
