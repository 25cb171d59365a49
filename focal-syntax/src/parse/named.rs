//! Typedefs and variables at file scope.

use super::declarator::Declarator;
use super::parser::Parser;
use super::scope::Meaning;
use super::ty::{Parsed, Shape, Ty};
use super::unit::Unit;
use super::value::Value;
use crate::model::{Scalar, Space};
use crate::source::Fault;
use crate::symbols::{self as sym, Sym};
use crate::token::{DEVICE, GAP, Kind, closing};

/// How far back [`Parser::is_unsure_since`] looks. The limit keeps the time for a long list of
/// declarators linear.
const MOST_TOKENS_BACK: usize = 1 << 10;

impl Parser<'_> {
    /// Whether a device's macros could change the tokens from `start` to here, or what they name.
    fn is_unsure_since(&self, start: usize) -> bool {
        let start = start.max(self.at.saturating_sub(MOST_TOKENS_BACK));
        let tokens = &self.tokens[start..self.at];
        // A gap before the first token lies outside this declaration.
        self.used_unsure_name
            || tokens[0].flags & DEVICE != 0
            || tokens[1..]
                .iter()
                .any(|token| token.flags & (DEVICE | GAP) != 0)
    }

    /// Whether a device's macros could change any of the tokens from `start` to here.
    pub(super) fn has_doubt_since(&self, start: usize) -> bool {
        let mut tokens = self.tokens[start..self.at].iter();
        tokens.any(|token| token.flags & (DEVICE | GAP) != 0)
    }

    /// Declares a typedef, in a declaration that began at token `start`.
    pub(super) fn typedef(&mut self, declarator: &Declarator, start: usize, unit: &mut Unit) {
        let name = declarator.name;
        let mut ty = self.with_attributes(declarator.ty, &declarator.attributes);
        ty.is_unsure |= self.is_unsure_since(start);
        let is_generic = self.scope.generics.contains(&name);
        if let Meaning::Typedef(earlier) = self.scope.meaning(name)
            && (is_generic || earlier.shape == Shape::Host(name))
            && earlier.shape != ty.shape
        {
            let text = self.symbols.text(name);
            let message = format!(
                "the host supplies the type `{text}`: remove this, or put it under `#ifndef {text}`"
            );
            let pos = self.tokens[declarator.name_at].pos;
            unit.faults.push(Fault::new(pos, message));
            return;
        }
        if is_generic {
            ty.generic = name;
        }
        self.scope.declare(name, Meaning::Typedef(ty));
        self.name_definition(name, ty);
    }

    /// If `ty` is or leads to a record or an enum, notes that the typedef `name` can stand for it.
    fn name_definition(&mut self, name: Sym, ty: Ty) {
        let heading = match self.scope.base(ty).shape {
            Shape::Record(index) => &mut self.scope.records[index as usize].heading,
            Shape::Enum(index) => &mut self.scope.enums[index as usize].heading,
            _ => return,
        };
        if ty.depth == 0 && heading.typedefs.last() != Some(&name) {
            heading.typedefs.push(name);
        }
        if heading.spelling.is_some() {
            return;
        }
        let text = self.symbols.text(name);
        let qualifiers = ty.qualifiers;
        let is_qualified =
            qualifiers.is_const || qualifiers.is_volatile || qualifiers.space.is_some();
        heading.spelling = Some(if ty.depth == 0 && !is_qualified {
            text.into()
        } else {
            // The stars remove the pointers and arrays, and the comma operator the qualifiers.
            let stars = "*".repeat(usize::from(ty.depth) + 1);
            format!("__typeof__(((void)0, {stars}({text}*)0))")
        });
    }

    /// Declares a variable and reads its initializer, in a declaration that began at token `start`.
    pub(super) fn variable(&mut self, declarator: &Declarator, start: usize) -> Parsed<()> {
        let mut meaning = Meaning::Object(declarator.ty);
        if self.eat(sym::ASSIGN) {
            let initializer_at = self.at;
            if let Some(value) = self.constant_initializer(declarator.ty) {
                let is_unsure = self.is_unsure_since(start);
                meaning = Meaning::Constant { value, is_unsure };
            } else {
                meaning = Meaning::Object(self.with_initializer_length(declarator.ty));
            }
            self.at = initializer_at;
            self.skip_initializer()?;
        }
        let mut ty = match meaning {
            Meaning::Object(ty) => ty,
            _ => declarator.ty,
        };
        ty.is_unsure |= self.is_unsure_since(start) || self.has_doubt_since(declarator.name_at);
        let variable = (ty, declarator.name_at);
        self.scope.variables.insert(declarator.name, variable);
        self.scope.declare(declarator.name, meaning);
        Ok(())
    }

    /// The value of the initializer that comes next, if `ty` is a scalar that can't change.
    fn constant_initializer(&mut self, ty: Ty) -> Option<Value> {
        let is_fixed = ty.qualifiers.is_const || ty.qualifiers.space == Some(Space::Constant);
        let scalar = self.scope.scalar(ty)?;
        if !is_fixed || scalar == Scalar::Half {
            return None;
        }
        let value = self.constant().ok()?;
        matches!(self.sym(), sym::COMMA | sym::SEMI).then(|| value.convert(scalar))
    }

    fn skip_initializer(&mut self) -> Parsed<()> {
        loop {
            match self.sym() {
                sym::COMMA | sym::SEMI => return Ok(()),
                sym::LPAREN | sym::LBRACKET | sym::LBRACE => self.skip_brackets(),
                sym::NONE | sym::KERNEL | sym::KERNEL_ | sym::TYPEDEF => {
                    return Err(self.unexpected("`;`"));
                }
                _ => self.at += 1,
            }
        }
    }

    /// Gives an array without a length that of the initializer that comes next.
    pub(super) fn with_initializer_length(&mut self, mut ty: Ty) -> Ty {
        let Shape::Array(element, None) = ty.shape else {
            return ty;
        };
        let length = match self.peek().kind {
            Kind::Str => self.string_length(),
            _ => self.list_length(ty),
        };
        if length.is_some() {
            ty.shape = Shape::Array(element, length);
        } else {
            let fault = self.unexpected("one element after another");
            ty.fault = Some(self.scope.remember(fault));
        }
        ty
    }

    fn string_length(&mut self) -> Option<u64> {
        let start = self.at;
        while self.peek().kind == Kind::Str {
            self.at += 1;
        }
        let ty = self.string_type(start..self.at);
        Some(self.scope.layout(ty, 0).ok()?.size)
    }

    /// The number of items in the list that comes next, if each is plainly one element of `array`.
    fn list_length(&self, array: Ty) -> Option<u64> {
        if self.sym() != sym::LBRACE {
            return None;
        }
        let close = closing(self.tokens, self.at)?;
        let has_scalars = self.scope.scalar(self.scope.target(array)?).is_some();
        let mut at = self.at + 1;
        let mut length = 0;
        while at < close {
            let is_one_element = match self.tokens[at].sym {
                sym::LBRACKET | sym::DOT => false,
                sym::LBRACE | sym::LPAREN => true,
                _ => has_scalars,
            };
            if !is_one_element {
                return None;
            }
            length += 1;
            while at < close && self.tokens[at].sym != sym::COMMA {
                if let sym::LPAREN | sym::LBRACKET | sym::LBRACE = self.tokens[at].sym {
                    at = closing(self.tokens, at)?;
                }
                at += 1;
            }
            at += 1;
        }
        Some(length)
    }
}
