//! Declarators, type names and parameter lists.

use std::ops::Range;

use super::attributes::Attributes;
use super::scope::Meaning;
use super::specifiers::Specifiers;
use super::ty::{Qualifiers, Shape, Ty};
use super::{Parsed, Parser};
use crate::source::Fault;
use crate::symbols::{self as s, Sym};
use crate::token::{Pos, closing};

pub(crate) struct Declarator {
    /// 0 if it is abstract.
    pub(crate) name: Sym,
    /// The index of its name's token, or of the one where a name would be.
    pub(crate) name_at: usize,
    pub(crate) ty: Ty,
    /// Its own attributes and those of its specifiers.
    pub(crate) attributes: Attributes,
    /// If it declares a function, the index of the `(` of its parameters.
    pub(super) parameters: Option<usize>,
}

/// One step from a declaration's base type to the type of its name.
enum Step {
    Pointer(Qualifiers),
    Array(Parsed<Option<u64>>, Qualifiers),
    Function(usize),
}

#[derive(Clone)]
pub(crate) struct Parameter {
    pub(crate) name: Sym,
    pub(crate) pos: Pos,
    /// Its type, in which an array has become a pointer.
    pub(crate) ty: Ty,
    pub(crate) tokens: Range<usize>,
}

impl Parser<'_> {
    pub(crate) fn type_name(&mut self) -> Parsed<Ty> {
        self.nested(|parser| {
            let specifiers = parser.specifiers()?;
            let declarator = parser.declarator(&specifiers)?;
            if declarator.name != 0 {
                parser.at = declarator.name_at;
                return Err(parser.unexpected("`)`"));
            }
            Ok(declarator.ty)
        })
    }

    pub(crate) fn declarator(&mut self, specifiers: &Specifiers) -> Parsed<Declarator> {
        let (ty, attributes) = (specifiers.ty, specifiers.attributes.clone());
        let mut declarator = Declarator {
            name: 0,
            name_at: self.at,
            ty,
            attributes,
            parameters: None,
        };
        // Most declarators are a name alone.
        if self.peek().is_identifier()
            && matches!(
                self.ahead(1).sym,
                s::ASSIGN | s::SEMI | s::COMMA | s::RPAREN
            )
        {
            declarator.name = self.next().sym;
            return Ok(declarator);
        }
        let pos = self.peek().pos;
        for step in self.steps(&mut declarator)? {
            let target = declarator.ty;
            declarator.parameters = None;
            declarator.ty = match step {
                Step::Pointer(qualifiers) => Ty {
                    qualifiers,
                    ..self.scope.derive(target, pos, Shape::Pointer)
                },
                Step::Array(length, qualifiers) => {
                    // A parameter's first length is of no account, so the array stands even if that is broken.
                    let known = length.as_ref().ok().copied().flatten();
                    let mut array = self
                        .scope
                        .derive(target, pos, |element| Shape::Array(element, known));
                    array.qualifiers.is_restrict |= qualifiers.is_restrict;
                    array.fault = length.err().map(|fault| self.scope.remember(fault));
                    array
                }
                Step::Function(open) => {
                    declarator.parameters = Some(open);
                    self.scope.derive(target, pos, Shape::Function)
                }
            };
        }
        Ok(declarator)
    }

    /// Reads a declarator, and gives its steps in the order in which they apply.
    fn steps(&mut self, declarator: &mut Declarator) -> Parsed<Vec<Step>> {
        let mut steps = vec![];
        self.attributes(&mut declarator.attributes)?;
        while self.eat(s::STAR) {
            let mut qualifiers = Qualifiers::default();
            self.attributes(&mut declarator.attributes)?;
            while self.qualifier(&mut qualifiers) {
                self.attributes(&mut declarator.attributes)?;
            }
            steps.push(Step::Pointer(qualifiers));
        }
        let (mut inner, next) = (vec![], self.ahead(1));
        declarator.name_at = self.at;
        if self.peek().is_identifier() {
            declarator.name = self.next().sym;
        } else if self.sym() == s::LPAREN
            && (matches!(
                next.sym,
                s::STAR | s::LPAREN | s::LBRACKET | s::ATTRIBUTE_ | s::ATTRIBUTE__
            ) || next.is_identifier() && !self.starts_type(next))
        {
            self.at += 1;
            inner = self.nested(|parser| parser.steps(declarator))?;
            self.expect(s::RPAREN)?;
        }
        let first_suffix = steps.len();
        while matches!(self.sym(), s::LPAREN | s::LBRACKET) {
            let open = self.at;
            let close = closing(self.tokens, open)
                .ok_or_else(|| self.unexpected("a bracket that is closed"))?;
            steps.push(if self.next().sym == s::LPAREN {
                Step::Function(open)
            } else {
                self.array_step(close)
            });
            self.at = close + 1;
        }
        steps[first_suffix..].reverse();
        steps.append(&mut inner);
        if matches!(self.sym(), s::ASM..=s::ASM__) && self.ahead(1).sym == s::LPAREN {
            self.at += 1;
            self.skip_brackets();
        }
        self.attributes(&mut declarator.attributes).map(|()| steps)
    }

    fn array_step(&mut self, close: usize) -> Step {
        let mut qualifiers = Qualifiers::default();
        while self.qualifier(&mut qualifiers) || self.eat(s::STATIC) {}
        if self.at == close {
            return Step::Array(Ok(None), qualifiers);
        }
        let pos = self.peek().pos;
        let length = self.integer().and_then(|length| {
            self.expect(s::RBRACKET)?;
            u64::try_from(length)
                .map(Some)
                .map_err(|_| Fault::new(pos, "an array's length can't be negative"))
        });
        Step::Array(length, qualifiers)
    }

    /// Reads the parameter list whose `(` is token `open`.
    pub(crate) fn parameters(&mut self, open: usize) -> Parsed<Vec<Parameter>> {
        self.at = open + 1;
        let is_void = match self.scope.meaning(self.sym()) {
            Meaning::Typedef(ty) => ty.shape == Shape::Void,
            _ => self.sym() == s::VOID,
        };
        self.at += usize::from(is_void && self.ahead(1).sym == s::RPAREN);
        let mut parameters = vec![];
        while !self.eat(s::RPAREN) {
            if !parameters.is_empty() {
                self.expect(s::COMMA)
                    .map_err(|_| self.unexpected("`,` or `)`"))?;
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
            parameters.push(self.parameter(&declarator, start));
        }
        Ok(parameters)
    }

    /// The parameter whose declaration began at token `start` and has just ended.
    pub(super) fn parameter(&mut self, declarator: &Declarator, start: usize) -> Parameter {
        let Declarator {
            name,
            name_at,
            mut ty,
            ..
        } = *declarator;
        let pos = self.tokens[if name == 0 { start } else { name_at }].pos;
        if let (Shape::Array(..), Some(mut element)) = (ty.shape, self.scope.target(ty)) {
            let is_restrict = std::mem::take(&mut element.qualifiers.is_restrict);
            ty = self.scope.derive(element, pos, Shape::Pointer);
            ty.qualifiers.is_restrict = is_restrict;
        }
        if let Some(fault) = &declarator.attributes.fault {
            ty = self.scope.broken(Fault::clone(fault));
        }
        Parameter {
            name,
            pos,
            ty,
            tokens: start..self.at,
        }
    }
}
