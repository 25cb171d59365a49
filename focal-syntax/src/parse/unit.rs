//! A whole program: its declarations in turn, going on after one that can't be read.

use std::collections::HashMap;
use std::rc::Rc;

use super::function::{Function, Prototypes};
use super::ty::{Shape, Ty};
use super::{Parsed, Parser};
use crate::source::Fault;
use crate::symbols::{self as s, Sym};
use crate::token::{Token, closing};

#[derive(Default)]
pub(crate) struct Unit {
    pub(crate) functions: Vec<Function>,
    /// Faults that may have cost a kernel.
    pub(crate) faults: Vec<Fault>,
    /// Faults in declarations that no kernel seems to need.
    pub(crate) suspicions: Vec<Fault>,
    pub(super) prototypes: HashMap<Sym, Prototypes>,
}

impl Parser<'_> {
    pub(crate) fn unit(&mut self) -> Unit {
        let mut unit = Unit::default();
        if let Err(fault) = self.check_brackets() {
            unit.faults.push(fault);
            return unit;
        }
        while self.at < self.tokens.len() {
            let start = self.at;
            self.doubt = 0;
            if let Err(fault) = self.external_declaration(&mut unit) {
                self.recover(start, fault, &mut unit);
            }
        }
        unit
    }

    /// With its brackets amiss, no part of a file can be trusted to end where it seems to.
    fn check_brackets(&self) -> Parsed<()> {
        let mut open: Vec<Token> = vec![];
        let unclosed = |token: &Token| {
            Fault::new(
                token.pos,
                format!("this `{}` is not closed", self.symbols.text(token.sym)),
            )
        };
        let mut at = 0;
        while at < self.tokens.len() {
            let token = self.tokens[at];
            at += 1;
            match token.sym {
                s::LPAREN | s::LBRACKET | s::LBRACE => open.push(token),
                s::RPAREN | s::RBRACKET | s::RBRACE => match (open.pop(), token.sym) {
                    (Some(Token { sym: s::LPAREN, .. }), s::RPAREN)
                    | (
                        Some(Token {
                            sym: s::LBRACKET, ..
                        }),
                        s::RBRACKET,
                    )
                    | (Some(Token { sym: s::LBRACE, .. }), s::RBRACE) => {}
                    (Some(opener), _) if opener.sym != s::LBRACE => return Err(unclosed(&opener)),
                    _ => {
                        return Err(Fault::new(
                            token.pos,
                            format!("this `{}` closes nothing", self.symbols.text(token.sym)),
                        ));
                    }
                },
                s::KERNEL | s::KERNEL_ if !open.is_empty() => {
                    // A function may hold a kernel's prototype, but not its definition.
                    let end = self.tokens[at..]
                        .iter()
                        .take(1 << 12)
                        .find(|t| matches!(t.sym, s::SEMI | s::LBRACE));
                    if end.is_some_and(|end| end.sym == s::LBRACE) {
                        let message = "`kernel` is a keyword that can't stand inside brackets: is one before it not closed?";
                        return Err(Fault::new(token.pos, message));
                    }
                }
                _ => {}
            }
        }
        open.last().map_or(Ok(()), |token| Err(unclosed(token)))
    }

    /// Skips the declaration that begins at token `start`, which `fault` kept from being read.
    fn recover(&mut self, start: usize, fault: Fault, unit: &mut Unit) {
        let cause = Rc::new(fault.clone());
        let (mut has_kernel, mut has_parameters) = (false, false);
        self.at = start;
        while self.at < self.tokens.len() {
            let token = self.peek();
            if matches!(token.sym, s::LPAREN | s::LBRACKET | s::LBRACE) {
                self.skip_brackets();
                if token.sym == s::LBRACE && (has_parameters || has_kernel) {
                    break;
                }
                has_parameters = token.sym == s::LPAREN;
                continue;
            }
            has_parameters = false;
            has_kernel |= matches!(token.sym, s::KERNEL | s::KERNEL_);
            if token.is_identifier() {
                self.scope.casualties.insert(token.sym, cause.clone());
            }
            if self.next().sym == s::SEMI {
                break;
            }
        }
        if has_kernel {
            &mut unit.faults
        } else {
            &mut unit.suspicions
        }
        .push(fault);
    }

    fn external_declaration(&mut self, unit: &mut Unit) -> Parsed<()> {
        if self.eat(s::SEMI) || self.static_assertion() {
            return Ok(());
        }
        let (start, first) = (self.at, self.peek());
        let specifiers = self.specifiers()?;
        if self.at == start {
            // Either a function with no type, or a call of a macro that nothing defines.
            let close = closing(self.tokens, start + 1).unwrap_or(start);
            if self
                .tokens
                .get(close + 1)
                .is_none_or(|next| next.sym != s::LBRACE)
            {
                return Err(self.unknown(first, "name"));
            }
            unit.suspicions.push(self.unknown(first, "name"));
        }
        while self.sym() != s::SEMI || specifiers.is_kernel {
            let declarator = self.declarator(&specifiers)?;
            if declarator.name == 0 {
                return Err(self.unexpected("a name"));
            } else if specifiers.is_typedef && !specifiers.is_kernel {
                self.typedef(&declarator, start, unit);
            } else if let (Some(open), false) = (
                declarator.parameters,
                matches!(self.sym(), s::SEMI | s::COMMA),
            ) {
                return self.function(start, &specifiers, declarator, open, unit);
            } else if let Shape::Function(_) = declarator.ty.shape {
                Self::prototype(start, &specifiers, &declarator, unit);
            } else if specifiers.is_kernel {
                return Err(self.cause(specifiers.ty).unwrap_or(self.unexpected("`(`")));
            } else {
                self.variable(&declarator, start)?;
            }
            if !self.eat(s::COMMA) {
                break;
            }
        }
        self.expect(s::SEMI)
            .map_err(|fault| self.cause(specifiers.ty).unwrap_or(fault))
    }

    /// Why a type couldn't be read, if it couldn't.
    pub(super) fn cause(&self, ty: Ty) -> Option<Fault> {
        matches!(ty.shape, Shape::Broken(_))
            .then(|| self.scope.layout(ty, 0).err())
            .flatten()
    }
}
