//! Typedefs and variables at file scope.

use super::declarator::Declarator;
use super::scope::Meaning;
use super::ty::{Shape, Ty};
use super::unit::Unit;
use super::{Parsed, Parser};
use crate::source::Fault;
use crate::symbols as s;
use crate::token::{DEVICE, GAP, Kind, closing};
use crate::{Scalar, Space};

impl Parser<'_> {
    /// Whether a device's macros could change the tokens from `start` to here, or what they name.
    /// Only the last 1024 are looked at, which keeps a long list of declarators linear.
    fn is_unsure_since(&self, start: usize) -> bool {
        let tokens = &self.tokens[start.max(self.at.saturating_sub(1 << 10))..self.at];
        (self.doubt | tokens[0].flags) & DEVICE != 0
            || tokens[1..]
                .iter()
                .any(|token| token.flags & (DEVICE | GAP) != 0)
    }

    pub(super) fn typedef(&mut self, declarator: &Declarator, start: usize, unit: &mut Unit) {
        let name = declarator.name;
        let mut ty = self.attributed(declarator.ty, &declarator.attributes);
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
            return unit
                .faults
                .push(Fault::new(self.tokens[declarator.name_at].pos, message));
        }
        if is_generic {
            ty.generic = name;
        }
        self.scope.declare(name, Meaning::Typedef(ty));
        let (mut base, mut stars) = (ty, String::from("*"));
        while let Some(target) = self.scope.target(base) {
            base = target;
            stars.push('*');
        }
        let heading = match base.shape {
            Shape::Record(index) => &mut self.scope.records[index as usize].heading,
            Shape::Enum(index) => &mut self.scope.enums[index as usize].heading,
            _ => return,
        };
        if ty.depth == 0 && heading.typedefs.last() != Some(&name) {
            heading.typedefs.push(name);
        }
        let (text, qualifiers) = (self.symbols.text(name), ty.qualifiers);
        let is_plain = ty.depth == 0
            && !qualifiers.is_const
            && !qualifiers.is_volatile
            && qualifiers.space.is_none();
        // The comma operator drops the qualifiers.
        let spell = || {
            if is_plain {
                text.into()
            } else {
                format!("__typeof__(((void)0, {stars}({text}*)0))")
            }
        };
        heading.spelling.get_or_insert_with(spell);
    }

    pub(super) fn variable(&mut self, declarator: &Declarator, start: usize) -> Parsed<()> {
        let mut meaning = Meaning::Object(declarator.ty);
        if self.eat(s::ASSIGN) {
            let (mut ty, first) = (declarator.ty, self.at);
            let is_fixed = ty.qualifiers.is_const || ty.qualifiers.space == Some(Space::Constant);
            if let Some(scalar) = self
                .scope
                .scalar(ty)
                .filter(|&scalar| is_fixed && scalar != Scalar::Half)
                && let (Ok(value), s::COMMA | s::SEMI) = (self.constant(true), self.sym())
            {
                let is_unsure = self.is_unsure_since(start);
                meaning = Meaning::Constant {
                    value: value.convert(scalar),
                    is_unsure,
                };
            } else if let Shape::Array(element, None) = ty.shape {
                match self.initializer_length(ty) {
                    Some(length) => ty.shape = Shape::Array(element, Some(length)),
                    None => {
                        ty.fault = Some(
                            self.scope
                                .remember(self.unexpected("one element after another")),
                        )
                    }
                }
                meaning = Meaning::Object(ty);
            }
            self.at = first;
            while !matches!(self.sym(), s::COMMA | s::SEMI) {
                match self.sym() {
                    s::LPAREN | s::LBRACKET | s::LBRACE => self.skip_brackets(),
                    0 | s::KERNEL | s::KERNEL_ | s::TYPEDEF => return Err(self.unexpected("`;`")),
                    _ => self.at += 1,
                }
            }
        }
        self.scope.declare(declarator.name, meaning);
        Ok(())
    }

    /// The number of elements in the initializer at hand, if it plainly lists those of `array`.
    fn initializer_length(&mut self, array: Ty) -> Option<u64> {
        if self.peek().kind == Kind::Str {
            let text = self.string();
            return self.scope.layout(text, 0).ok().map(|(size, _)| size);
        }
        let close = closing(self.tokens, self.at).filter(|_| self.sym() == s::LBRACE)?;
        let is_scalar = self.scope.scalar(self.scope.target(array)?).is_some();
        let (mut at, mut length) = (self.at + 1, 0);
        while at < close {
            match self.tokens[at].sym {
                s::LBRACKET | s::DOT => return None,
                s::LBRACE | s::LPAREN => {}
                _ if !is_scalar => return None,
                _ => {}
            }
            length += 1;
            while at < close && self.tokens[at].sym != s::COMMA {
                let opens = matches!(self.tokens[at].sym, s::LPAREN | s::LBRACKET | s::LBRACE);
                at = if opens { closing(self.tokens, at)? } else { at } + 1;
            }
            at += 1;
        }
        Some(length)
    }
}
