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

    /// Whether it speaks of a length, and so is more than another tool's tag.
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

/// The contracts in some comments, with the near misses that name a length.
pub(super) fn clauses<'f>(file: &'f File, comments: &[Range<Pos>]) -> Vec<Clause<'f>> {
    let mut found = vec![];
    for comment in comments {
        let whole = file.slice(comment.start, comment.end);
        let whole = whole
            .strip_suffix("*/")
            .map_or(whole, |inner| inner.trim_end_matches('*'));
        let mut from = 0;
        while let Some(at) = whole[from..].find('@').map(|at| from + at) {
            let rest = &whole[at + 1..];
            let word = rest
                .find(|c: char| !c.is_ascii_alphabetic())
                .unwrap_or(rest.len());
            from = at + 1 + word;
            let is_tag = whole[..at].ends_with(|c: char| c.is_whitespace() || "/*!".contains(c));
            if is_tag && rest[..word].to_ascii_lowercase().starts_with("req") {
                let text = whole[from..].split(['\n', '@']).next().unwrap_or_default();
                let clause = Clause {
                    pos: comment.start + at as Pos,
                    keyword: &whole[at..from],
                    text,
                };
                if clause.keyword == KEYWORD || clause.names_length() {
                    found.push(clause);
                }
            }
        }
    }
    found
}
