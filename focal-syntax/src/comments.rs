//! The comments that belong to a declaration, and their text without comment marks.

use std::ops::Range;

use crate::source::{File, Sources};
use crate::token::{Kind, Pos, Token};

/// The most directives between a comment and its declaration. That is enough for the conditionals
/// around a kernel's heading, and it keeps the time for a long list of `#define`s linear.
const MOST_DIRECTIVES: usize = 8;
/// The most bytes between a declaration and a comment beside it.
const MOST_BYTES_BESIDE: Pos = 256;

/// The last run of comments on consecutive lines before `pos`. Only blank lines and directives may
/// lie between it and `pos`.
pub(crate) fn block_before(file: &File, pos: Pos) -> &[Range<Pos>] {
    let comments = &file.lexed.comments[..file.comments_before(pos)];
    let Some(last) = comments.last() else {
        return &[];
    };
    let code = last_code_before(file, pos, last.start);
    let code_pos = code.map_or(0, |token| token.pos);
    let code_line = code.map_or(0, |token| file.line(token.pos));
    let mut first = comments.len();
    while first > 0 {
        let comment = &comments[first - 1];
        let is_adjacent = comments
            .get(first)
            .is_none_or(|next| file.line(next.start) <= file.line(comment.end) + 1);
        let belongs_to_code = comment.start < code_pos || file.line(comment.start) == code_line;
        if !is_adjacent || belongs_to_code {
            break;
        }
        first -= 1;
    }
    &comments[first..]
}

/// The last token before `pos`, not counting the directives that end after `comment_start`.
fn last_code_before(file: &File, pos: Pos, comment_start: Pos) -> Option<Token> {
    let tokens = &file.lexed.tokens;
    let mut before = &tokens[..tokens.partition_point(|token| token.pos < pos)];
    for _ in 0..MOST_DIRECTIVES {
        let last = before.last()?;
        if last.kind != Kind::Newline || last.pos <= comment_start {
            break;
        }
        let hash = before
            .iter()
            .rposition(|token| token.kind == Kind::Directive)?;
        before = &before[..hash];
    }
    before.last().copied()
}

/// The text of the comments directly above `pos`.
pub(crate) fn above(sources: &Sources, pos: Pos) -> String {
    match sources.file_at(pos) {
        // No declaration ends at 0, so this differs from every question of `above_or_beside`.
        Some(file) => file.docs.get(pos, 0, || above_in(file, pos)),
        None => String::new(),
    }
}

fn above_in(file: &File, pos: Pos) -> String {
    let count = file.comments_before(pos);
    if count == 0 {
        return String::new();
    }
    let end = file.lexed.comments[count - 1].end;
    let is_adjacent = file.is_within_lines(1, end, pos);
    if is_adjacent && file.slice(end, pos).trim_start().is_empty() {
        text(file, block_before(file, pos))
    } else {
        String::new()
    }
}

/// The text of the comments directly above `start`. If there is none, that of the comment that
/// follows `end` on its line.
pub(crate) fn above_or_beside(sources: &Sources, start: Pos, end: Pos) -> String {
    let Some(file) = sources.file_at(start) else {
        return beside(sources, end).unwrap_or_default();
    };
    let work_out = || {
        let doc = above_in(file, start);
        if !doc.is_empty() {
            return doc;
        }
        beside(sources, end).unwrap_or_default()
    };
    let ends_in_same_file = file.base <= end && end < file.end();
    if ends_in_same_file {
        file.docs.get(start, end, work_out)
    } else {
        work_out()
    }
}

fn beside(sources: &Sources, end: Pos) -> Option<String> {
    let file = sources.file_at(end)?;
    let comment = file.lexed.comments.get(file.comments_before(end))?;
    let is_near = comment.start >= end && comment.start - end < MOST_BYTES_BESIDE;
    if !is_near || !file.is_within_lines(0, end, comment.start) {
        return None;
    }
    // If another declaration comes before the comment, the comment belongs to that one.
    if ends_a_declaration(file.slice(end, comment.start)) {
        return None;
    }
    Some(text(file, std::slice::from_ref(comment)))
}

/// Whether `code` has a `;` or a `}`, apart from the separators at its end.
fn ends_a_declaration(code: &str) -> bool {
    let mut bytes = code.trim_end().as_bytes();
    while let [rest @ .., b';' | b','] = bytes {
        bytes = rest;
    }
    bytes.contains(&b';') || bytes.contains(&b'}')
}

/// The lines of `comments`, without comment marks and without the indentation that all share.
fn text(file: &File, comments: &[Range<Pos>]) -> String {
    if let [only] = comments
        && let Some(line) = plain_line(file.slice(only.start, only.end))
    {
        return line.to_owned();
    }
    let mut lines = vec![];
    for comment in comments {
        add_lines(file.slice(comment.start, comment.end), &mut lines);
    }
    let shared_indent = lines
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min()
        .unwrap_or(0);
    for line in &mut lines {
        *line = line.get(shared_indent..).unwrap_or_default();
    }
    lines.join("\n").trim().to_owned()
}

/// The text of a comment that is one line and begins with a letter or a digit.
///
/// Most comments are like that. In an unoptimised build, the general way is much slower.
fn plain_line(comment: &str) -> Option<&str> {
    let bytes = comment.as_bytes();
    let (mark, mut end) = match bytes {
        [b'/', b'/', ..] => (b'/', bytes.len()),
        [b'/', b'*', .., b'*', b'/'] => (b'*', bytes.len() - 2),
        _ => return None,
    };
    let mut start = 2;
    while start < end && bytes[start] == mark {
        start += 1;
    }
    while start < end && bytes[start] == b' ' {
        start += 1;
    }
    while start < end && bytes[end - 1] == b' ' {
        end -= 1;
    }
    let is_plain = start < end
        && bytes[start].is_ascii_alphanumeric()
        && bytes[end - 1].is_ascii_graphic()
        && bytes[end - 1] != b'*'
        && !bytes.contains(&b'\n');
    is_plain.then(|| &comment[start..end])
}

/// Adds the lines of one comment, without its marks. A line such as `-----` becomes empty.
fn add_lines<'t>(comment: &'t str, lines: &mut Vec<&'t str>) {
    let block = comment.strip_prefix("/*");
    let inner = match block {
        Some(block) => block.trim_end_matches('/').trim_matches('*'),
        None => comment.trim_start_matches('/'),
    };
    // Doxygen's comments begin with `//!` or `//!<`.
    let inner = inner.strip_prefix('!').unwrap_or(inner);
    let inner = inner.strip_prefix('<').unwrap_or(inner);
    for (index, mut line) in inner.split('\n').enumerate() {
        if block.is_some() && index > 0 && line.trim_start().starts_with('*') {
            line = line.trim_start().trim_start_matches('*');
        }
        line = line.trim_end();
        let rule_marks = ['-', '=', '*', '/', '#', '_', '~', ' ', '\t'];
        let is_rule = line.trim_start_matches(rule_marks).is_empty();
        lines.push(if is_rule { "" } else { line });
    }
}
