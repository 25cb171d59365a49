//! Where a file's comments say `@requires`.

use std::ops::Range;

use crate::source::{Fault, File};
use crate::token::Pos;

const KEYWORD: &str = "@requires";

/// A contract's keyword, and the rest of its line.
pub(super) struct Clause<'f> {
    pub(super) pos: Pos,
    keyword: &'f str,
    pub(super) text: &'f str,
}

impl Clause<'_> {
    pub(super) fn text_pos(&self) -> Pos {
        self.pos + self.keyword.len() as Pos
    }

    /// Whether it mentions a length. If not, it may be a tag that is meant for another tool.
    pub(super) fn names_length(&self) -> bool {
        self.text.contains("len(")
    }

    pub(super) fn check_spelling(&self) -> Result<(), Fault> {
        match self.keyword {
            KEYWORD => Ok(()),
            other => Err(Fault::new(
                self.pos,
                format!("`{other}` is no contract: write `{KEYWORD}`"),
            )),
        }
    }
}

/// The contracts in `comments`, and the misspelt ones that mention a length.
pub(super) fn clauses<'f>(file: &'f File, comments: &[Range<Pos>]) -> Vec<Clause<'f>> {
    let mut found = vec![];
    for comment in comments {
        let text = file.slice(comment.start, comment.end);
        let text = text
            .strip_suffix("*/")
            .map_or(text, |inner| inner.trim_end_matches('*'));
        for (at, _) in text.match_indices('@') {
            // The `@` of an email address begins no tag.
            let is_tag =
                text[..at].ends_with(|last: char| last.is_whitespace() || "/*!".contains(last));
            if is_tag && let Some(clause) = clause(&text[at..], comment.start + at as Pos) {
                found.push(clause);
            }
        }
    }
    found
}

/// The clause at the start of `text`, which begins with an `@` at `pos`.
fn clause(text: &str, pos: Pos) -> Option<Clause<'_>> {
    let letters = text[1..]
        .bytes()
        .take_while(u8::is_ascii_alphabetic)
        .count();
    let (keyword, rest) = text.split_at(1 + letters);
    if !keyword.to_ascii_lowercase().starts_with("@req") {
        return None;
    }
    let clause = Clause {
        pos,
        keyword,
        text: rest.split(['\n', '@']).next().unwrap_or_default(),
    };
    (keyword == KEYWORD || clause.names_length()).then_some(clause)
}
