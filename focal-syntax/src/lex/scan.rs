//! Splits a text without line splices into tokens and comments.

use std::ops::Range;

use super::extent::{comment_end, header_end, is_blank, name_end, number_end, operator, quoted};
use crate::symbols::{self as sym, Sym, Symbols};
use crate::token::{Kind, Pos, SPACE, Token};

#[derive(Default)]
pub(crate) struct Lexed {
    /// Each directive ends with a [`Kind::Newline`].
    pub(crate) tokens: Vec<Token>,
    pub(crate) comments: Vec<Range<Pos>>,
    /// The start of a comment that never ends.
    pub(crate) open_comment: Option<Pos>,
}

/// Lexes `text`, whose first byte is at `base`.
///
/// This is one loop with few calls, because a proc macro is built without inlining.
pub(super) fn scan(text: &str, base: Pos, symbols: &mut Symbols) -> Lexed {
    let bytes = text.as_bytes();
    let len = bytes.len();
    let mut lexed = Lexed {
        tokens: Vec::with_capacity(len / 4),
        ..Lexed::default()
    };
    // The flags of the next token.
    let mut flags = 0;
    let mut is_first_on_line = true;
    let mut in_directive = false;
    let mut at = 0;
    while at < len {
        let start = at;
        let pos = base + start as Pos;
        let byte = bytes[at];
        at += 1;
        let next = if at < len { bytes[at] } else { 0 };
        // Only punctuation has a symbol before its text is looked up.
        let mut spelling = sym::NONE;
        let (kind, end) = match byte {
            b' ' | b'\t' | 0x0b | 0x0c => {
                while at < len && bytes[at] == b' ' {
                    at += 1;
                }
                flags = SPACE;
                continue;
            }
            b'\n' => {
                if in_directive {
                    lexed.tokens.push(newline(pos));
                }
                flags = SPACE;
                is_first_on_line = true;
                in_directive = false;
                continue;
            }
            b'/' if next == b'/' || next == b'*' => {
                let end = comment_end(bytes, start);
                if end.is_none() {
                    lexed.open_comment = Some(pos);
                }
                at = end.unwrap_or(len);
                lexed.comments.push(pos..base + at as Pos);
                flags = SPACE;
                continue;
            }
            0x80.. if text[start..].starts_with(is_blank) => {
                while !text.is_char_boundary(at) {
                    at += 1;
                }
                flags = SPACE;
                continue;
            }
            b'L' if next == b'\'' || next == b'"' => quoted(bytes, at),
            b'\'' | b'"' => quoted(bytes, start),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.. => (Kind::Name, name_end(text, start)),
            b'0'..=b'9' => (Kind::Number, number_end(bytes, at)),
            b'.' if next.is_ascii_digit() => (Kind::Number, number_end(bytes, at)),
            b'(' | b')' | b',' | b';' | b'[' | b']' | b'{' | b'}' => {
                spelling = byte as Sym;
                (Kind::Punct, at)
            }
            b'<' if in_directive && expects_header(&lexed.tokens) => match header_end(bytes, start)
            {
                Some(end) => (Kind::Header, end),
                None => (Kind::Punct, at),
            },
            _ => {
                let (found, length) = operator(bytes, start, next);
                spelling = found;
                if found == sym::HASH && is_first_on_line {
                    in_directive = true;
                    (Kind::Directive, start + length)
                } else {
                    (Kind::Punct, start + length)
                }
            }
        };
        if spelling == sym::NONE {
            spelling = symbols.intern_part(text, start, end);
        }
        lexed.tokens.push(Token {
            kind,
            flags,
            sym: spelling,
            pos,
        });
        at = end;
        flags = 0;
        is_first_on_line = false;
    }
    if in_directive {
        lexed.tokens.push(newline(base + len as Pos));
    }
    lexed
}

fn newline(pos: Pos) -> Token {
    Token {
        kind: Kind::Newline,
        flags: 0,
        sym: sym::NONE,
        pos,
    }
}

/// Whether `tokens` end with `#include` or `__has_include(`, or one of their kin.
fn expects_header(tokens: &[Token]) -> bool {
    let [.., first, second] = tokens else {
        return false;
    };
    match first.sym {
        sym::HASH => matches!(second.sym, sym::INCLUDE..=sym::IMPORT),
        sym::HAS_INCLUDE | sym::HAS_INCLUDE_NEXT => second.sym == sym::LPAREN,
        _ => false,
    }
}
