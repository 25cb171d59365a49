//! Where each kind of token ends.

use crate::symbols::{self as sym, Sym};
use crate::token::Kind;

/// Whether a character outside ASCII counts as a blank. Text that was pasted from a web page has
/// no-break spaces, and files that were joined with `cat` have byte-order marks.
pub(super) fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub(super) fn name_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    while at < bytes.len() {
        match bytes[at] {
            b'a'..=b'z' | b'_' | b'A'..=b'Z' | b'0'..=b'9' | b'$' | 0x80..=0xbf => at += 1,
            // The first byte of a character outside ASCII.
            0xc0.. if !text[at..].starts_with(is_blank) => at += 1,
            _ => break,
        }
    }
    at
}

pub(super) fn number_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() {
        match bytes[at] {
            b'0'..=b'9' | b'.' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => at += 1,
            b'+' | b'-' if matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P') => at += 1,
            _ => break,
        }
    }
    at
}

/// The end of the comment at `start`, unless it is a block comment that never ends.
pub(super) fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 2;
    if bytes[start + 1] == b'/' {
        while at < bytes.len() && bytes[at] != b'\n' {
            at += 1;
        }
        return Some(at);
    }
    while at + 1 < bytes.len() {
        if bytes[at] == b'*' && bytes[at + 1] == b'/' {
            return Some(at + 2);
        }
        at += 1;
    }
    None
}

/// The kind and the end of the literal whose opening quote is at `start`. As in clang, a quote that
/// is not closed makes the rest of its line one meaningless token.
pub(super) fn quoted(bytes: &[u8], start: usize) -> (Kind, usize) {
    let quote = bytes[start];
    let kind = if quote == b'"' { Kind::Str } else { Kind::Char };
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != b'\n' {
        if bytes[at] == quote {
            return (kind, at + 1);
        }
        let is_escape = bytes[at] == b'\\' && at + 1 < bytes.len() && bytes[at + 1] != b'\n';
        at += if is_escape { 2 } else { 1 };
    }
    (Kind::Punct, at)
}

/// The end of the `<file>` at `start`, if its `>` is on the same line.
pub(super) fn header_end(bytes: &[u8], start: usize) -> Option<usize> {
    let length = bytes[start..]
        .iter()
        .position(|byte| matches!(byte, b'>' | b'\n'))?;
    (bytes[start + length] == b'>').then_some(start + length + 1)
}

/// The operator at `start` and its length. `next` is the byte after its first one. A digraph
/// becomes what it stands for.
pub(super) fn operator(bytes: &[u8], start: usize, next: u8) -> (Sym, usize) {
    let third = if start + 2 < bytes.len() {
        bytes[start + 2]
    } else {
        0
    };
    let pair = match (bytes[start], next) {
        (b'<', b'<') if third == b'=' => return (sym::SHL_ASSIGN, 3),
        (b'>', b'>') if third == b'=' => return (sym::SHR_ASSIGN, 3),
        (b'.', b'.') if third == b'.' => return (sym::ELLIPSIS, 3),
        (b'%', b':') if bytes[start + 2..].starts_with(b"%:") => return (sym::PASTE, 4),
        (b'+', b'=') => sym::ADD_ASSIGN,
        (b'-', b'=') => sym::SUB_ASSIGN,
        (b'*', b'=') => sym::MUL_ASSIGN,
        (b'/', b'=') => sym::DIV_ASSIGN,
        (b'%', b'=') => sym::REM_ASSIGN,
        (b'&', b'=') => sym::AND_ASSIGN,
        (b'|', b'=') => sym::OR_ASSIGN,
        (b'^', b'=') => sym::XOR_ASSIGN,
        (b'<', b'<') => sym::SHL,
        (b'>', b'>') => sym::SHR,
        (b'<', b'=') => sym::LE,
        (b'>', b'=') => sym::GE,
        (b'=', b'=') => sym::EQ,
        (b'!', b'=') => sym::NE,
        (b'&', b'&') => sym::AND,
        (b'|', b'|') => sym::OR,
        (b'+', b'+') => sym::INC,
        (b'-', b'-') => sym::DEC,
        (b'-', b'>') => sym::ARROW,
        (b'#', b'#') => sym::PASTE,
        (b'<', b':') => sym::LBRACKET,
        (b':', b'>') => sym::RBRACKET,
        (b'<', b'%') => sym::LBRACE,
        (b'%', b'>') => sym::RBRACE,
        (b'%', b':') => sym::HASH,
        (single, _) => return (single as Sym, 1),
    };
    (pair, 2)
}
