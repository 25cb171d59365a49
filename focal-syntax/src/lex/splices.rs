//! Removes line splices and replaces trigraphs, which C does before it looks for tokens.

use super::scan::Lexed;
use crate::token::Pos;

/// A text without its line splices and trigraphs.
pub(super) struct Joined {
    pub(super) text: String,
    /// In ascending order.
    shifts: Vec<Shift>,
}

/// From byte `start` of the joined text on, the original text is `removed` bytes ahead.
struct Shift {
    start: u32,
    removed: u32,
}

impl Joined {
    /// Gives `None` if `original` has no splice and no trigraph.
    pub(super) fn new(original: &str) -> Option<Self> {
        let bytes = original.as_bytes();
        // These searches are much faster than the loop below in an unoptimised build.
        if !bytes.contains(&b'\\') && !bytes.contains(&b'?') {
            return None;
        }
        let mut text = String::new();
        let mut shifts = vec![];
        let mut copied = 0;
        let mut at = 0;
        while at < bytes.len() {
            if matches!(bytes[at], b'\\' | b'?')
                && let Some((replacement, length)) = splice_or_trigraph(&bytes[at..])
            {
                text.push_str(&original[copied..at]);
                text.push_str(replacement);
                at += length;
                copied = at;
                shifts.push(Shift {
                    start: text.len() as u32,
                    removed: (at - text.len()) as u32,
                });
            } else {
                at += 1;
            }
        }
        if shifts.is_empty() {
            return None;
        }
        text.push_str(&original[copied..]);
        Some(Self { text, shifts })
    }

    /// Moves the places in `lexed` from the joined text to the original. Both begin at `base`.
    pub(super) fn restore_places(&self, lexed: &mut Lexed, base: Pos) {
        // The tokens are many and in order, so they need no search.
        let mut ahead = &self.shifts[..];
        let mut removed = 0;
        for token in &mut lexed.tokens {
            while let [shift, rest @ ..] = ahead
                && shift.start <= token.pos - base
            {
                removed = shift.removed;
                ahead = rest;
            }
            token.pos += removed;
        }
        for comment in &mut lexed.comments {
            comment.start += self.removed_before(comment.start - base);
            comment.end += self.removed_before(comment.end - base);
        }
        if let Some(pos) = &mut lexed.open_comment {
            *pos += self.removed_before(*pos - base);
        }
    }

    fn removed_before(&self, offset: u32) -> u32 {
        let passed = self.shifts.partition_point(|shift| shift.start <= offset);
        let last = self.shifts[..passed].last();
        last.map_or(0, |shift| shift.removed)
    }
}

/// The replacement and the length of the splice or trigraph at the start of `bytes`.
fn splice_or_trigraph(bytes: &[u8]) -> Option<(&'static str, usize)> {
    match bytes {
        [b'\\', rest @ ..] => Some(("", 1 + line_break(rest)?)),
        [b'?', b'?', b'/', rest @ ..] if line_break(rest).is_some() => {
            Some(("", 3 + line_break(rest)?))
        }
        [b'?', b'?', third, ..] => Some((trigraph(*third)?, 3)),
        _ => None,
    }
}

/// The length of the line break at the start of `bytes`. As in clang, blanks may come before it.
fn line_break(bytes: &[u8]) -> Option<usize> {
    let end = bytes
        .iter()
        .position(|byte| !matches!(byte, b' ' | b'\t'))?;
    (bytes[end] == b'\n').then_some(end + 1)
}

/// What `??` and `third` stand for.
fn trigraph(third: u8) -> Option<&'static str> {
    Some(match third {
        b'=' => "#",
        b'/' => "\\",
        b'\'' => "^",
        b'(' => "[",
        b')' => "]",
        b'!' => "|",
        b'<' => "{",
        b'>' => "}",
        b'-' => "~",
        _ => return None,
    })
}
