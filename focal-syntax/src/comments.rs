//! The comments that belong to a declaration, and their text without comment marks.

use std::ops::Range;

use crate::source::{File, Sources};
use crate::token::{Kind, Pos};

/// The unbroken run of comments that is last before `pos`, with nothing but blank lines and directives between.
pub(crate) fn block_before(file: &File, pos: Pos) -> &[Range<Pos>] {
    let tokens = &file.lexed.tokens;
    let mut before = &tokens[..tokens.partition_point(|token| token.pos < pos)];
    let comments = &file.lexed.comments;
    let comments = &comments[..file.comments_before(pos)];
    let Some(last) = comments.last() else {
        return &[];
    };
    // Enough for the conditionals round a kernel's head, and it keeps a long list of `#define`s linear.
    for _ in 0..8 {
        if before
            .last()
            .is_some_and(|token| token.kind == Kind::Newline && token.pos > last.start)
        {
            before = &before[..before
                .iter()
                .rposition(|token| token.kind == Kind::Directive)
                .unwrap_or(0)];
        }
    }
    // A comment on the line of earlier code belongs to that code.
    let floor = before.last().map_or(0, |token| token.pos);
    let floor_line = before.last().map_or(0, |token| file.line(token.pos));
    let mut first = comments.len();
    while first > 0 {
        let comment = &comments[first - 1];
        let joins = comments
            .get(first)
            .is_none_or(|next| file.line(next.start) <= file.line(comment.end) + 1);
        if !joins || comment.start < floor || file.line(comment.start) == floor_line {
            break;
        }
        first -= 1;
    }
    &comments[first..]
}

/// The text of the comments directly above `pos`.
pub(crate) fn above(sources: &Sources, pos: Pos) -> String {
    let Some(file) = sources.file_at(pos) else {
        return String::new();
    };
    let count = file.comments_before(pos);
    if count == 0 {
        return String::new();
    }
    let end = file.lexed.comments[count - 1].end;
    let is_adjacent = file.line(pos) <= file.line(end) + 1;
    if is_adjacent && file.slice(end, pos).trim_start().is_empty() {
        text(file, block_before(file, pos))
    } else {
        String::new()
    }
}

/// The text of the comments directly above `start`, or else of the one that follows `end` on its line.
pub(crate) fn above_or_beside(sources: &Sources, start: Pos, end: Pos) -> String {
    let doc = above(sources, start);
    let Some(file) = sources.file_at(end).filter(|_| doc.is_empty()) else {
        return doc;
    };
    let comments = &file.lexed.comments;
    match comments.get(file.comments_before(end)) {
        Some(next)
            if (end..end + 256).contains(&next.start)
                && file.line(next.start) == file.line(end) =>
        {
            // With more declarations before the comment, it is theirs.
            let between = file
                .slice(end, next.start)
                .trim_end()
                .trim_end_matches([';', ',']);
            if between.contains([';', '}']) {
                doc
            } else {
                text(file, std::slice::from_ref(next))
            }
        }
        _ => doc,
    }
}

/// The comments' lines, without marks, rules of punctuation, or the indentation that all of them share.
pub(crate) fn text(file: &File, comments: &[Range<Pos>]) -> String {
    let mut lines = Vec::new();
    for comment in comments {
        let whole = file.slice(comment.start, comment.end);
        let is_block = whole.starts_with("/*");
        let inner = match is_block {
            true => whole[2..].trim_end_matches('/').trim_matches('*'),
            false => whole.trim_start_matches('/'),
        };
        let inner = inner.strip_prefix('!').unwrap_or(inner);
        for (index, line) in inner
            .strip_prefix('<')
            .unwrap_or(inner)
            .split('\n')
            .enumerate()
        {
            let starred = line
                .trim_start()
                .strip_prefix('*')
                .filter(|_| is_block && index > 0);
            let line = starred
                .map_or(line, |rest| rest.trim_start_matches('*'))
                .trim_end();
            let is_rule = line
                .trim_start_matches(['-', '=', '*', '/', '#', '_', '~', ' ', '\t'])
                .is_empty();
            lines.push(if is_rule { "" } else { line });
        }
    }
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines
        .iter()
        .filter(|line| !line.is_empty())
        .map(|line| indent(line))
        .min()
        .unwrap_or(0);
    let lines: Vec<&str> = lines
        .iter()
        .map(|line| line.get(shared..).unwrap_or_default())
        .collect();
    lines.join("\n").trim().to_owned()
}
