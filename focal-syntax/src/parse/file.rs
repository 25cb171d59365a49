//! Reads a file's declarations in turn, and goes on after one that can't be read.

use std::rc::Rc;

use super::dialect::Dialect;
use super::parser::{Parser, Role};
use super::scope::Scope;
use super::ty::{Parsed, Shape};
use super::unit::{Declared, Unit};
use crate::source::Fault;
use crate::symbols::{self as sym, Sym, Symbols};
use crate::token::{Token, closing};

/// How many tokens after a `kernel` inside brackets are searched for its body.
const MOST_HEADING_TOKENS: usize = 1 << 12;

/// Reads a whole file, and adds its declarations to `scope`. `packs` has the token indices at which
/// `#pragma pack` changes, with its new values.
pub(crate) fn read_unit(
    tokens: &[Token],
    packs: &[(usize, u64)],
    symbols: &Symbols,
    scope: &mut Scope,
) -> Unit {
    let mut parser = Parser::new(tokens, symbols, scope, Dialect::Constant);
    parser.packs = packs;
    parser.is_file = true;
    let mut unit = Unit::default();
    if let Err(fault) = parser.check_brackets() {
        unit.faults.push(fault);
        return unit;
    }
    while parser.at < tokens.len() {
        let start = parser.at;
        parser.used_unsure_name = false;
        if let Err(fault) = parser.external_declaration(&mut unit) {
            parser.recover(start, fault, &mut unit);
        }
        unit.declarations.push(start..parser.at);
    }
    unit
}

impl Parser<'_> {
    /// Checks that the brackets match. If they don't, we can't tell where any declaration ends.
    fn check_brackets(&self) -> Parsed<()> {
        let fault = |bracket: Token, problem: &str| {
            let text = self.symbols.text(bracket.sym);
            Err(Fault::new(bracket.pos, format!("this `{text}` {problem}")))
        };
        let mut open: Vec<Token> = vec![];
        let mut at = 0;
        while at < self.tokens.len() {
            let token = self.tokens[at];
            at += 1;
            match token.sym {
                sym::LPAREN | sym::LBRACKET | sym::LBRACE => open.push(token),
                sym::RPAREN | sym::RBRACKET | sym::RBRACE => match open.pop() {
                    Some(opener) if closer_of(opener.sym) == token.sym => {}
                    Some(opener) if opener.sym != sym::LBRACE => {
                        return fault(opener, "is not closed");
                    }
                    _ => return fault(token, "closes nothing"),
                },
                // A function may hold a kernel's prototype, but not its definition.
                sym::KERNEL | sym::KERNEL_ if !open.is_empty() && self.has_body_after(at) => {
                    let message = "`kernel` is a keyword that can't stand inside brackets: is one \
                                   before it not closed?";
                    return Err(Fault::new(token.pos, message));
                }
                _ => {}
            }
        }
        match open.last() {
            Some(&opener) => fault(opener, "is not closed"),
            None => Ok(()),
        }
    }

    /// Whether a `{` comes before the first `;`, from token `start` on.
    fn has_body_after(&self, start: usize) -> bool {
        let mut heading = self.tokens[start..].iter().take(MOST_HEADING_TOKENS);
        let end = heading.find(|token| matches!(token.sym, sym::SEMI | sym::LBRACE));
        end.is_some_and(|end| end.sym == sym::LBRACE)
    }

    /// Skips the declaration that begins at token `start`, which couldn't be read because of
    /// `fault`.
    fn recover(&mut self, start: usize, fault: Fault, unit: &mut Unit) {
        let cause = Rc::new(fault.clone());
        let mut has_kernel = false;
        let mut follows_parentheses = false;
        self.at = start;
        while self.at < self.tokens.len() {
            let token = self.peek();
            if sym::is_opening_bracket(token.sym) {
                self.skip_brackets();
                let was_body = token.sym == sym::LBRACE && (follows_parentheses || has_kernel);
                if was_body {
                    break;
                }
                follows_parentheses = token.sym == sym::LPAREN;
                continue;
            }
            follows_parentheses = false;
            has_kernel |= matches!(token.sym, sym::KERNEL | sym::KERNEL_);
            if token.is_identifier() {
                self.scope.unreadable.insert(token.sym, cause.clone());
            }
            if self.next().sym == sym::SEMI {
                break;
            }
        }
        if has_kernel {
            unit.faults.push(fault);
        } else {
            unit.suspicions.push(fault);
        }
    }

    fn external_declaration(&mut self, unit: &mut Unit) -> Parsed<()> {
        if self.eat(sym::SEMI) || self.skip_static_assertion() {
            return Ok(());
        }
        let start = self.at;
        let specifiers = self.specifiers()?;
        if self.at == start {
            // This is a function with no type, or else a call of a macro that nothing defines.
            let fault = self.unknown(self.peek(), Role::Name);
            let close = closing(self.tokens, start + 1).unwrap_or(start);
            if self.token(close + 1).sym != sym::LBRACE {
                return Err(fault);
            }
            unit.suspicions.push(fault);
        }
        while self.sym() != sym::SEMI || specifiers.is_kernel {
            let declarator = self.declarator(&specifiers)?;
            if declarator.name == sym::NONE {
                return Err(self.unexpected("a name"));
            }
            unit.declared.push(Declared {
                name_at: declarator.name_at,
                is_function: declarator.parameters_at.is_some() && !specifiers.is_typedef,
            });
            if specifiers.is_typedef && !specifiers.is_kernel {
                self.typedef(&declarator, start, unit);
            } else if let Some(open) = declarator.parameters_at
                && !matches!(self.sym(), sym::SEMI | sym::COMMA)
            {
                return self.function(start, &specifiers, declarator, open, unit);
            } else if let Shape::Function(_) = declarator.ty.shape {
                Self::prototype(start, &specifiers, &declarator, unit);
            } else if specifiers.is_kernel {
                let cause = self.scope.why_broken(specifiers.ty);
                return Err(cause.unwrap_or_else(|| self.unexpected("`(`")));
            } else {
                self.variable(&declarator, start)?;
            }
            if !self.eat(sym::COMMA) {
                break;
            }
        }
        self.expect(sym::SEMI)
            .map_err(|fault| self.scope.why_broken(specifiers.ty).unwrap_or(fault))
    }
}

fn closer_of(opener: Sym) -> Sym {
    match opener {
        sym::LPAREN => sym::RPAREN,
        sym::LBRACKET => sym::RBRACKET,
        _ => sym::RBRACE,
    }
}
