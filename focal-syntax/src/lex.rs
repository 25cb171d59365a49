//! Text to tokens. Any text lexes, since a branch that is not taken may hold anything.

use std::ops::Range;

use crate::symbols::{self as s, Sym, Symbols};
use crate::token::{Kind, Pos, SPACE, Token};

#[derive(Default)]
pub(crate) struct Lexed {
    /// Each directive ends with a [`Kind::Newline`].
    pub(crate) tokens: Vec<Token>,
    pub(crate) comments: Vec<Range<Pos>>,
    /// Where a comment begins that never ends.
    pub(crate) open_comment: Option<Pos>,
}

/// Lexes `text`, whose first byte is at `base` and whose lines end in `\n`.
pub(crate) fn lex(text: &str, base: Pos, symbols: &mut Symbols) -> Lexed {
    let (joined, shifts) = join_lines(text);
    let mut lexed = lex_joined(
        if shifts.is_empty() { text } else { &joined },
        base,
        symbols,
    );
    if !shifts.is_empty() {
        let original = |pos: &mut Pos, passed: usize| {
            *pos += if passed == 0 { 0 } else { shifts[passed - 1].1 }
        };
        let mut passed = 0;
        for token in &mut lexed.tokens {
            while passed < shifts.len() && shifts[passed].0 <= token.pos - base {
                passed += 1;
            }
            original(&mut token.pos, passed);
        }
        let ends = lexed
            .comments
            .iter_mut()
            .flat_map(|comment| [&mut comment.start, &mut comment.end]);
        for pos in ends.chain(&mut lexed.open_comment) {
            original(pos, shifts.partition_point(|shift| shift.0 <= *pos - base));
        }
    }
    lexed
}

/// Removes line splices and replaces trigraphs. Also gives each offset from which the count of removed bytes
/// changes, with that count. If there is none, the text is left empty.
fn join_lines(text: &str) -> (String, Vec<(u32, u32)>) {
    let (mut joined, mut shifts) = (String::new(), Vec::new());
    let bytes = text.as_bytes();
    let (mut copied, mut at) = (
        0,
        if bytes.contains(&b'\\') || bytes.contains(&b'?') {
            0
        } else {
            bytes.len()
        },
    );
    while at < bytes.len() {
        let (character, mut end) = match bytes[at] {
            b'\\' => (b'\\', at + 1),
            b'?' if bytes.get(at + 1) == Some(&b'?') => {
                match b"=/'()!<>-"
                    .iter()
                    .position(|third| bytes.get(at + 2) == Some(third))
                {
                    Some(index) => (b"#\\^[]|{}~"[index], at + 3),
                    None => (0, 0),
                }
            }
            _ => (0, 0),
        };
        if character == 0 {
            at += 1;
            continue;
        }
        let blanks = bytes[end..]
            .iter()
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
        let is_splice = character == b'\\' && bytes.get(end + blanks) == Some(&b'\n');
        if is_splice || end > at + 1 {
            joined.push_str(&text[copied..at]);
            if is_splice {
                end += blanks + 1;
            } else {
                joined.push(character.into());
            }
            shifts.push((joined.len() as u32, (end - joined.len()) as u32));
            copied = end;
        }
        at = end;
    }
    if !shifts.is_empty() {
        joined.push_str(&text[copied..]);
    }
    (joined, shifts)
}

fn lex_joined(text: &str, base: Pos, symbols: &mut Symbols) -> Lexed {
    let bytes = text.as_bytes();
    let len = bytes.len();
    let mut lexed = Lexed {
        tokens: Vec::with_capacity(len / 4),
        ..Lexed::default()
    };
    let (mut at, mut flags, mut line_start, mut in_directive) = (0, 0, true, false);
    let newline = |at: usize| Token {
        kind: Kind::Newline,
        flags: 0,
        sym: 0,
        pos: base + at as Pos,
    };
    while at < len {
        let start = at;
        let byte = bytes[at];
        at += 1;
        let next = if at < len { bytes[at] } else { 0 };
        let (mut kind, mut sym) = (Kind::Punct, 0);
        match byte {
            b' ' | b'\t' | 0x0b | 0x0c => {
                while at < len && bytes[at] == b' ' {
                    at += 1;
                }
                flags = SPACE;
                continue;
            }
            b'\n' => {
                if in_directive {
                    lexed.tokens.push(newline(start));
                }
                (flags, line_start, in_directive) = (SPACE, true, false);
                continue;
            }
            b'/' if next == b'/' || next == b'*' => {
                at = comment_end(bytes, start).unwrap_or_else(|| {
                    lexed.open_comment = Some(base + start as Pos);
                    len
                });
                lexed.comments.push(base + start as Pos..base + at as Pos);
                flags = SPACE;
                continue;
            }
            b'L' if next == b'\'' || next == b'"' => (kind, at) = quoted(bytes, at),
            b'\'' | b'"' => (kind, at) = quoted(bytes, start),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.. => {
                if byte >= 0x80
                    && let Some(blank) = text[start..].chars().next().filter(|&c| is_blank(c))
                {
                    (at, flags) = (start + blank.len_utf8(), SPACE);
                    continue;
                }
                (kind, at) = (Kind::Name, name_end(text, start));
            }
            b'0'..=b'9' => (kind, at) = (Kind::Number, number_end(bytes, at)),
            b'.' if next.is_ascii_digit() => (kind, at) = (Kind::Number, number_end(bytes, at)),
            b'(' | b')' | b',' | b';' | b'[' | b']' | b'{' | b'}' => sym = byte as Sym,
            b'<' if in_directive && wants_header(&lexed.tokens) => {
                match bytes[at..]
                    .iter()
                    .position(|byte| matches!(byte, b'>' | b'\n'))
                {
                    Some(length) if bytes[at + length] == b'>' => {
                        (kind, at) = (Kind::Header, at + length + 1)
                    }
                    _ => sym = s::LT,
                }
            }
            _ => {
                let length;
                (sym, length) = operator(bytes, start, next);
                at = start + length;
                if sym == s::HASH && line_start {
                    (kind, in_directive) = (Kind::Directive, true);
                }
            }
        }
        if sym == 0 {
            sym = symbols.intern_part(text, start, at);
        }
        lexed.tokens.push(Token {
            kind,
            flags,
            sym,
            pos: base + start as Pos,
        });
        (flags, line_start) = (0, false);
    }
    if in_directive {
        lexed.tokens.push(newline(len));
    }
    lexed
}

/// Text pasted from a web page has no-break spaces, and files joined with `cat` have byte-order marks.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn name_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    while at < bytes.len() {
        match bytes[at] {
            b'a'..=b'z' | b'_' | b'A'..=b'Z' | b'0'..=b'9' | b'$' | 0x80..=0xbf => at += 1,
            0xc0.. if !text[at..].starts_with(is_blank) => at += 1,
            _ => break,
        }
    }
    at
}

fn number_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() {
        match bytes[at] {
            b'0'..=b'9' | b'.' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => at += 1,
            b'+' | b'-' if matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P') => at += 1,
            _ => break,
        }
    }
    at
}

fn comment_end(bytes: &[u8], start: usize) -> Option<usize> {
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

/// A literal's kind and end. As in clang, a lone quote makes one meaningless token of the rest of its line.
fn quoted(bytes: &[u8], start: usize) -> (Kind, usize) {
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != b'\n' {
        if bytes[at] == bytes[start] {
            return (
                if bytes[start] == b'"' {
                    Kind::Str
                } else {
                    Kind::Char
                },
                at + 1,
            );
        }
        at += if bytes[at] == b'\\' && bytes.get(at + 1).is_some_and(|&next| next != b'\n') {
            2
        } else {
            1
        };
    }
    (Kind::Punct, at)
}

fn wants_header(tokens: &[Token]) -> bool {
    let [.., first, second] = tokens else {
        return false;
    };
    matches!(
        (first.sym, second.sym),
        (s::HASH, s::INCLUDE..=s::IMPORT) | (s::HAS_INCLUDE | s::HAS_INCLUDE_NEXT, s::LPAREN)
    )
}

/// The operator at `start` and its length. A digraph becomes what it stands for.
fn operator(bytes: &[u8], start: usize, next: u8) -> (Sym, usize) {
    let third = if start + 2 < bytes.len() {
        bytes[start + 2]
    } else {
        0
    };
    let pair = match (bytes[start], next) {
        (b'<', b'<') if third == b'=' => return (s::SHL_ASSIGN, 3),
        (b'>', b'>') if third == b'=' => return (s::SHR_ASSIGN, 3),
        (b'.', b'.') if third == b'.' => return (s::ELLIPSIS, 3),
        (b'%', b':') if bytes[start + 2..].starts_with(b"%:") => return (s::PASTE, 4),
        (b'+', b'=') => s::ADD_ASSIGN,
        (b'-', b'=') => s::SUB_ASSIGN,
        (b'*', b'=') => s::MUL_ASSIGN,
        (b'/', b'=') => s::DIV_ASSIGN,
        (b'%', b'=') => s::REM_ASSIGN,
        (b'&', b'=') => s::AND_ASSIGN,
        (b'|', b'=') => s::OR_ASSIGN,
        (b'^', b'=') => s::XOR_ASSIGN,
        (b'<', b'<') => s::SHL,
        (b'>', b'>') => s::SHR,
        (b'<', b'=') => s::LE,
        (b'>', b'=') => s::GE,
        (b'=', b'=') => s::EQ,
        (b'!', b'=') => s::NE,
        (b'&', b'&') => s::AND,
        (b'|', b'|') => s::OR,
        (b'+', b'+') => s::INC,
        (b'-', b'-') => s::DEC,
        (b'-', b'>') => s::ARROW,
        (b'#', b'#') => s::PASTE,
        (b'<', b':') => s::LBRACKET,
        (b':', b'>') => s::RBRACKET,
        (b'<', b'%') => s::LBRACE,
        (b'%', b'>') => s::RBRACE,
        (b'%', b':') => s::HASH,
        (single, _) => return (single as Sym, 1),
    };
    (pair, 2)
}
