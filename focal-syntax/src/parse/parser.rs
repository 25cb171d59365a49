//! The parser's state, and the ways to move through its tokens.

use super::dialect::Dialect;
use super::locals::Locals;
use super::scope::{Scope, too_deep};
use super::ty::Parsed;
use crate::limits;
use crate::source::Fault;
use crate::symbols::{self as sym, Sym, Symbols};
use crate::token::{Kind, Pos, Token, closing};

pub(crate) struct Parser<'a> {
    pub(super) tokens: &'a [Token],
    /// The index of the current token.
    pub(super) at: usize,
    pub(super) symbols: &'a Symbols,
    pub(super) scope: &'a mut Scope,
    pub(super) locals: Locals,
    /// The token indices at which `#pragma pack` changes, with its new values.
    pub(super) packs: &'a [(usize, u64)],
    /// Whether a device's macros could change a named constant or type that was used.
    pub(super) used_unsure_name: bool,
    /// Whether the tokens are those of a whole file, whose tags are added to the scope.
    pub(super) is_file: bool,
    pub(super) in_parameters: bool,
    pub(super) dialect: Dialect,
    nesting: u32,
}

/// What an unknown name was expected to be.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Type,
    Name,
    Member,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(
        tokens: &'a [Token],
        symbols: &'a Symbols,
        scope: &'a mut Scope,
        dialect: Dialect,
    ) -> Self {
        Self {
            tokens,
            at: 0,
            symbols,
            scope,
            locals: Locals::NONE,
            packs: &[],
            used_unsure_name: false,
            is_file: false,
            in_parameters: false,
            dialect,
            nesting: 0,
        }
    }

    /// The index of the current token.
    pub(crate) fn index(&self) -> usize {
        self.at
    }

    /// Token `index`. Past the end, it is a [`Kind::End`] at the place of the last token.
    pub(super) fn token(&self, index: usize) -> Token {
        if index < self.tokens.len() {
            return self.tokens[index];
        }
        Token {
            pos: self.tokens.last().map_or(0, |last| last.pos),
            ..Token::END
        }
    }

    pub(super) fn peek(&self) -> Token {
        self.token(self.at)
    }

    /// The token that is `count` places after the current one.
    pub(super) fn ahead(&self, count: usize) -> Token {
        self.token(self.at + count)
    }

    /// The spelling of the current token.
    pub(super) fn sym(&self) -> Sym {
        if self.at < self.tokens.len() {
            self.tokens[self.at].sym
        } else {
            sym::NONE
        }
    }

    pub(super) fn next(&mut self) -> Token {
        let token = self.token(self.at);
        if self.at < self.tokens.len() {
            self.at += 1;
        }
        token
    }

    /// Moves past the current token if it is `wanted`.
    pub(super) fn eat(&mut self, wanted: Sym) -> bool {
        let found = self.at < self.tokens.len() && self.tokens[self.at].sym == wanted;
        if found {
            self.at += 1;
        }
        found
    }

    pub(super) fn expect(&mut self, wanted: Sym) -> Parsed<()> {
        if self.eat(wanted) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{}`", self.symbols.text(wanted))))
    }

    /// Moves past the current token, which is an opening bracket, and past all that it holds.
    pub(super) fn skip_brackets(&mut self) {
        self.at = closing(self.tokens, self.at).map_or(self.tokens.len(), |close| close + 1);
    }

    /// The place of the last token that was read.
    pub(super) fn last_pos(&self) -> Pos {
        self.tokens[..self.at].last().map_or(0, |last| last.pos)
    }

    /// The fault of finding the current token instead of `wanted`.
    pub(super) fn unexpected(&self, wanted: &str) -> Fault {
        self.unexpected_at(self.at, wanted)
    }

    /// The fault of finding token `index` instead of `wanted`.
    pub(crate) fn unexpected_at(&self, index: usize, wanted: &str) -> Fault {
        let token = self.token(index);
        let found = self.symbols.text(token.sym);
        let message = match token.kind {
            Kind::End => format!("expected {wanted} after this"),
            Kind::Newline => format!("expected {wanted}, found the end of the line"),
            _ => format!("expected {wanted}, found `{found}`"),
        };
        Fault::new(token.pos, message)
    }

    /// The fault of a name that has no meaning. If its declaration couldn't be read, it is the
    /// fault of that declaration.
    pub(super) fn unknown(&self, name: Token, role: Role) -> Fault {
        let text = self.symbols.text(name.sym);
        if let Some(cause) = self.scope.unreadable.get(&name.sym) {
            let message = format!("{}, so `{text}` is unknown", cause.message);
            return Fault::new(cause.pos, message);
        }
        let message = match role {
            Role::Type if text.starts_with("atomic_") || text == "queue_t" => {
                format!("unknown type `{text}`: it needs `std = \"CL2.0\"`")
            }
            Role::Type => format!(
                "unknown type `{text}`: if the host supplies it, use the option `define`, \
                 `generic`, `types` or `prelude`"
            ),
            Role::Name => format!(
                "unknown name `{text}`: if the host supplies it, use the option `define` or \
                 `prelude`"
            ),
            Role::Member => format!("unknown member `{text}`"),
        };
        Fault::new(name.pos, message)
    }

    /// Runs `work` one level deeper, so that no input can overflow the stack.
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.descend()?;
        let result = work(self);
        self.ascend();
        result
    }

    /// Goes one level deeper, until [`Self::ascend`] or the end of [`Self::in_dialect`].
    pub(super) fn descend(&mut self) -> Parsed<()> {
        if self.nesting >= limits::NESTING {
            return Err(too_deep(self.peek().pos));
        }
        self.nesting += 1;
        Ok(())
    }

    pub(super) fn ascend(&mut self) {
        self.nesting -= 1;
    }

    /// Runs `work` with its expressions in another dialect.
    pub(super) fn in_dialect<T>(
        &mut self,
        dialect: Dialect,
        work: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer_dialect = self.dialect;
        let outer_nesting = self.nesting;
        self.dialect = dialect;
        let result = work(self);
        self.dialect = outer_dialect;
        self.nesting = outer_nesting;
        result
    }
}
