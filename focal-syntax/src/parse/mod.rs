//! Preprocessed tokens to declarations. Function bodies are only delimited here.

mod attributes;
mod built_in;
mod constant;
mod declarator;
mod enums;
mod function;
mod literal;
mod named;
mod record;
mod scope;
mod specifiers;
mod ty;
mod unit;
mod value;

pub(crate) use built_in::arithmetic_type;
pub(crate) use constant::condition;
pub(crate) use declarator::Parameter;
pub(crate) use function::Function;
pub(crate) use literal::{integer_literal, range};
pub(crate) use scope::{Meaning, Scope};
pub(crate) use ty::{Heading, Shape, Ty};
pub(crate) use value::{Value, common_type, is_comparison, precedence, wrap};

use crate::limits;
use crate::source::Fault;
use crate::symbols::{Sym, Symbols};
use crate::token::{Kind, Pos, Token, closing};

pub(crate) type Parsed<T> = Result<T, Fault>;

pub(crate) struct Parser<'a> {
    pub(crate) tokens: &'a [Token],
    pub(crate) at: usize,
    pub(crate) symbols: &'a Symbols,
    pub(crate) scope: &'a mut Scope,
    /// Where `#pragma pack` changes.
    pub(crate) packs: &'a [(usize, u64)],
    /// The doubt of the named constants and types that were used.
    pub(crate) doubt: u8,
    /// Whether the tokens are those of a function's body or of a macro, and must leave the scope's names alone.
    pub(crate) is_local: bool,
    pub(crate) nesting: u32,
    is_condition: bool,
    in_parameters: bool,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(tokens: &'a [Token], symbols: &'a Symbols, scope: &'a mut Scope) -> Self {
        Self {
            tokens,
            at: 0,
            symbols,
            scope,
            packs: &[],
            doubt: 0,
            is_local: false,
            nesting: 0,
            is_condition: false,
            in_parameters: false,
        }
    }

    pub(crate) fn ahead(&self, count: usize) -> Token {
        if self.at + count < self.tokens.len() {
            return self.tokens[self.at + count];
        }
        Token {
            pos: self.tokens.last().map_or(0, |last| last.pos),
            ..Token::END
        }
    }

    pub(crate) fn peek(&self) -> Token {
        self.ahead(0)
    }

    pub(crate) fn sym(&self) -> Sym {
        if self.at < self.tokens.len() {
            self.tokens[self.at].sym
        } else {
            0
        }
    }

    pub(crate) fn next(&mut self) -> Token {
        let token = self.ahead(0);
        self.at += (self.at < self.tokens.len()) as usize;
        token
    }

    pub(crate) fn eat(&mut self, sym: Sym) -> bool {
        let found = self.at < self.tokens.len() && self.tokens[self.at].sym == sym;
        self.at += found as usize;
        found
    }

    pub(crate) fn expect(&mut self, sym: Sym) -> Parsed<()> {
        if self.eat(sym) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{}`", self.symbols.text(sym))))
        }
    }

    /// Where the last token that was read is.
    fn last_pos(&self) -> Pos {
        self.tokens[..self.at].last().map_or(0, |last| last.pos)
    }

    pub(crate) fn unexpected(&self, wanted: &str) -> Fault {
        let token = self.peek();
        match token.kind {
            Kind::End => Fault::new(token.pos, format!("expected {wanted} after this")),
            _ => Fault::new(
                token.pos,
                format!(
                    "expected {wanted}, found `{}`",
                    self.symbols.text(token.sym)
                ),
            ),
        }
    }

    /// The fault of a name that means nothing, or that of the declaration which should have given it a meaning.
    fn unknown(&self, name: Token, what: &str) -> Fault {
        let text = self.symbols.text(name.sym);
        if let Some(cause) = self.scope.casualties.get(&name.sym) {
            return Fault::new(
                cause.pos,
                format!("{}, so `{text}` is unknown", cause.message),
            );
        }
        let advice = match what {
            "type" if text.starts_with("atomic_") || text == "queue_t" => {
                ": it needs `std = \"CL2.0\"`"
            }
            "type" => {
                ": if the host supplies it, use the option `define`, `generic`, `types` or `prelude`"
            }
            "name" => ": if the host supplies it, use the option `define` or `prelude`",
            _ => "",
        };
        Fault::new(name.pos, format!("unknown {what} `{text}`{advice}"))
    }

    /// Moves past the bracket at hand and all that it holds.
    pub(crate) fn skip_brackets(&mut self) {
        self.at = closing(self.tokens, self.at).map_or(self.tokens.len(), |close| close + 1);
    }

    /// Runs `work` one level deeper, so that no input can overflow the stack.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.descend()?;
        let result = work(self);
        self.nesting -= 1;
        result
    }

    pub(crate) fn descend(&mut self) -> Parsed<()> {
        if self.nesting >= limits::NESTING {
            return Err(scope::too_deep(self.peek().pos));
        }
        self.nesting += 1;
        Ok(())
    }
}
