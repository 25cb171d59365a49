//! Tokens, and what is known of how another device would see them.
//!
//! A device may define macros that we don't, and so take other branches. The flags [`OPEN`] and
//! [`DEVICE`] say that this could change a token. Together they are called its *doubt*.

use crate::symbols::{self as sym, Sym, Symbols};

/// A byte of some file, counted across all files. 0 stands for no place.
pub(crate) type Pos = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    Char,
    Str,
    /// An operator, a bracket, or anything that is no other token.
    Punct,
    /// `<file>` in an include.
    Header,
    /// The `#` that begins a directive.
    Directive,
    /// The end of a directive's line.
    Newline,
    /// In a macro's body, the parameter whose index is `sym - PARAM_BASE`.
    Param,
    End,
}

/// Added to the index of a [`Kind::Param`], so that its `sym` differs from every spelling.
pub(crate) const PARAM_BASE: Sym = 1 << 31;

/// Blank space comes before the token.
pub(crate) const SPACE: u8 = 1;
/// The token names a macro that must not be expanded again.
pub(crate) const PAINTED: u8 = 2;
/// The token depends on a test of a macro that nothing here defines.
pub(crate) const OPEN: u8 = 4;
/// The token depends on a macro that devices define differently. It implies [`OPEN`].
pub(crate) const DEVICE: u8 = 8;
/// Both kinds of doubt.
pub(crate) const DOUBT: u8 = OPEN | DEVICE;
/// Another device may have whole statements or declarations before the token.
pub(crate) const GAP: u8 = 16;
/// The token is a floating type or literal, and another device may have another one in its place.
pub(crate) const PRECISION: u8 = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    pub(crate) flags: u8,
    pub(crate) sym: Sym,
    /// Where it is written or, if it comes from a macro's body, where that macro was called.
    pub(crate) pos: Pos,
}

impl Token {
    pub(crate) const END: Self = Self {
        kind: Kind::End,
        flags: 0,
        sym: sym::NONE,
        pos: 0,
    };

    pub(crate) fn is_name(self) -> bool {
        matches!(self.kind, Kind::Name)
    }

    /// Whether it is a name and no keyword.
    pub(crate) fn is_identifier(self) -> bool {
        matches!(self.kind, Kind::Name) && !sym::is_keyword(self.sym)
    }
}

/// The doubt of a run of tokens, given all their flags together. A gap among them counts as doubt.
pub(crate) fn doubt_of(flags: u8) -> u8 {
    if flags & GAP != 0 {
        DOUBT
    } else {
        flags & DOUBT
    }
}

/// The tokens as text, with one blank wherever the source has any.
pub(crate) fn spell(tokens: &[Token], symbols: &Symbols) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.flags & SPACE != 0 && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(symbols.text(token.sym));
    }
    text
}

/// The index of the bracket that closes the one at `open`. All shapes of bracket count alike.
pub(crate) fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    let mut at = open;
    while at < tokens.len() {
        match tokens[at].sym {
            sym::LPAREN | sym::LBRACKET | sym::LBRACE => depth += 1,
            sym::RPAREN | sym::RBRACKET | sym::RBRACE if depth <= 1 => return Some(at),
            sym::RPAREN | sym::RBRACKET | sym::RBRACE => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    None
}
