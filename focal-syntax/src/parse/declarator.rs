//! Declarators, type names and parameter lists.

use super::attributes::Attributes;
use super::parser::Parser;
use super::scope::Meaning;
use super::specifiers::Specifiers;
use super::ty::{Parsed, Qualifiers, Shape, Ty};
use super::unit::Parameter;
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::{Pos, closing};

pub(super) struct Declarator {
    /// [`sym::NONE`] if it has no name.
    pub(super) name: Sym,
    /// The index of its name's token, or of the token where a name would be.
    pub(super) name_at: usize,
    pub(super) ty: Ty,
    /// Its own attributes and those of its specifiers.
    pub(super) attributes: Attributes,
    /// If it declares a function, the index of the `(` of its parameters.
    pub(super) parameters_at: Option<usize>,
}

/// One step from a declaration's base type to the type of its name.
enum Derivation {
    Pointer(Qualifiers),
    Array(ArrayLength, Qualifiers),
    /// The index of the `(` of its parameters.
    Function(usize),
}

enum ArrayLength {
    Omitted,
    Known(u64),
    Unreadable(Fault),
}

impl Parser<'_> {
    pub(crate) fn type_name(&mut self) -> Parsed<Ty> {
        self.nested(|parser| {
            let specifiers = parser.specifiers()?;
            let declarator = parser.declarator(&specifiers)?;
            if declarator.name != sym::NONE {
                return Err(parser.unexpected_at(declarator.name_at, "`)`"));
            }
            Ok(declarator.ty)
        })
    }

    pub(super) fn declarator(&mut self, specifiers: &Specifiers) -> Parsed<Declarator> {
        let mut declarator = Declarator {
            name: sym::NONE,
            name_at: self.at,
            ty: specifiers.ty,
            attributes: specifiers.attributes.clone(),
            parameters_at: None,
        };
        // Most declarators are only a name, so that case is made fast.
        let ends_after_one_token = matches!(
            self.ahead(1).sym,
            sym::ASSIGN | sym::SEMI | sym::COMMA | sym::RPAREN
        );
        if ends_after_one_token && self.peek().is_identifier() {
            declarator.name = self.next().sym;
            return Ok(declarator);
        }
        let pos = self.peek().pos;
        for derivation in self.derivations(&mut declarator)? {
            declarator.parameters_at = match derivation {
                Derivation::Function(open) => Some(open),
                _ => None,
            };
            declarator.ty = self.derive(declarator.ty, derivation, pos);
        }
        Ok(declarator)
    }

    fn derive(&mut self, target: Ty, derivation: Derivation, pos: Pos) -> Ty {
        match derivation {
            Derivation::Pointer(qualifiers) => Ty {
                qualifiers,
                ..self.scope.derive(target, pos, Shape::Pointer)
            },
            Derivation::Function(_) => self.scope.derive(target, pos, Shape::Function),
            Derivation::Array(length, qualifiers) => {
                let known = match length {
                    ArrayLength::Known(length) => Some(length),
                    _ => None,
                };
                let shape = |element| Shape::Array(element, known);
                let mut array = self.scope.derive(target, pos, shape);
                array.qualifiers.is_restrict |= qualifiers.is_restrict;
                // The fault counts only if the length is needed, and a parameter's is not.
                if let ArrayLength::Unreadable(fault) = length {
                    array.fault = Some(self.scope.remember(fault));
                }
                array
            }
        }
    }

    /// Reads a declarator, and gives its derivations in the order in which they apply: its
    /// pointers, its suffixes from right to left, and then those of a declarator in parentheses.
    fn derivations(&mut self, declarator: &mut Declarator) -> Parsed<Vec<Derivation>> {
        let mut derivations = vec![];
        self.attributes(&mut declarator.attributes)?;
        while self.eat(sym::STAR) {
            let mut qualifiers = Qualifiers::default();
            self.attributes(&mut declarator.attributes)?;
            while self.eat_qualifier(&mut qualifiers) {
                self.attributes(&mut declarator.attributes)?;
            }
            derivations.push(Derivation::Pointer(qualifiers));
        }
        let mut inner = vec![];
        declarator.name_at = self.at;
        if self.peek().is_identifier() {
            declarator.name = self.next().sym;
        } else if self.is_at_inner_declarator() {
            self.at += 1;
            inner = self.nested(|parser| parser.derivations(declarator))?;
            self.expect(sym::RPAREN)?;
        }
        let first_suffix = derivations.len();
        while matches!(self.sym(), sym::LPAREN | sym::LBRACKET) {
            derivations.push(self.declarator_suffix()?);
        }
        derivations[first_suffix..].reverse();
        derivations.append(&mut inner);
        if matches!(self.sym(), sym::ASM..=sym::ASM__) && self.ahead(1).sym == sym::LPAREN {
            self.at += 1;
            self.skip_brackets();
        }
        self.attributes(&mut declarator.attributes)?;
        Ok(derivations)
    }

    /// Whether a `(` comes next that begins a declarator, and not a list of parameters.
    fn is_at_inner_declarator(&self) -> bool {
        if self.sym() != sym::LPAREN {
            return false;
        }
        let next = self.ahead(1);
        match next.sym {
            sym::STAR | sym::LPAREN | sym::LBRACKET | sym::ATTRIBUTE_ | sym::ATTRIBUTE__ => true,
            _ => next.is_identifier() && !self.starts_type(next),
        }
    }

    /// Reads the length of an array, or skips the parameters of a function.
    fn declarator_suffix(&mut self) -> Parsed<Derivation> {
        let open = self.at;
        let Some(close) = closing(self.tokens, open) else {
            return Err(self.unexpected("a bracket that is closed"));
        };
        let derivation = if self.next().sym == sym::LPAREN {
            Derivation::Function(open)
        } else {
            let mut qualifiers = Qualifiers::default();
            while self.eat_qualifier(&mut qualifiers) || self.eat(sym::STATIC) {}
            let length = if self.at == close {
                ArrayLength::Omitted
            } else {
                self.array_length()
                    .map_or_else(ArrayLength::Unreadable, ArrayLength::Known)
            };
            Derivation::Array(length, qualifiers)
        };
        self.at = close + 1;
        Ok(derivation)
    }

    fn array_length(&mut self) -> Parsed<u64> {
        let pos = self.peek().pos;
        let length = self.integer()?;
        self.expect(sym::RBRACKET)?;
        u64::try_from(length).map_err(|_| Fault::new(pos, "an array's length can't be negative"))
    }

    /// Reads the parameter list whose `(` is token `open`.
    pub(super) fn parameters(&mut self, open: usize) -> Parsed<Vec<Parameter>> {
        let mut hidden = vec![];
        let parameters = self.parameters_that_hide(open, &mut hidden);
        for (name, meaning) in hidden.into_iter().rev() {
            self.scope.declare(name, meaning);
        }
        parameters
    }

    /// For the rest of its list, a parameter hides what the file means by its name. That meaning is
    /// added to `hidden`.
    fn parameters_that_hide(
        &mut self,
        open: usize,
        hidden: &mut Vec<(Sym, Meaning)>,
    ) -> Parsed<Vec<Parameter>> {
        self.at = open + 1;
        let is_void = match self.scope.meaning(self.sym()) {
            Meaning::Typedef(ty) => ty.shape == Shape::Void,
            _ => self.sym() == sym::VOID,
        };
        if is_void && self.ahead(1).sym == sym::RPAREN {
            self.at += 1;
        }
        let mut parameters = vec![];
        while !self.eat(sym::RPAREN) {
            if !parameters.is_empty() && !self.eat(sym::COMMA) {
                return Err(self.unexpected("`,` or `)`"));
            }
            let start = self.at;
            self.in_parameters = true;
            let declarator = self
                .specifiers()
                .and_then(|specifiers| self.declarator(&specifiers));
            self.in_parameters = false;
            let declarator = declarator?;
            if self.at == start {
                return Err(self.unexpected("a parameter"));
            }
            let parameter = self.parameter(&declarator, start);
            let meaning = self.scope.meaning(parameter.name);
            if !matches!(meaning, Meaning::None) {
                hidden.push((parameter.name, meaning));
                self.scope
                    .declare(parameter.name, Meaning::Object(parameter.ty));
            }
            parameters.push(parameter);
        }
        Ok(parameters)
    }

    /// The parameter whose declaration began at token `start` and has just ended.
    pub(super) fn parameter(&mut self, declarator: &Declarator, start: usize) -> Parameter {
        let pos = match declarator.name {
            sym::NONE => self.tokens[start].pos,
            _ => self.tokens[declarator.name_at].pos,
        };
        let mut ty = declarator.ty;
        if let Some(mut element) = self.scope.array_element(ty) {
            // In `int a[restrict]`, the qualifier belongs to the pointer.
            let is_restrict = std::mem::take(&mut element.qualifiers.is_restrict);
            ty = self.scope.derive(element, pos, Shape::Pointer);
            ty.qualifiers.is_restrict = is_restrict;
        }
        if let Some(fault) = &declarator.attributes.fault {
            ty = self.scope.broken(Fault::clone(fault));
        }
        Parameter {
            name: declarator.name,
            pos,
            ty,
            is_array: matches!(declarator.ty.shape, Shape::Array(..)),
            tokens: start..self.at,
        }
    }
}
