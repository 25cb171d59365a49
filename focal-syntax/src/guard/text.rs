//! Writes preprocessed tokens as text, with some runs of them replaced.

use std::ops::Range;

use crate::symbols::{self as sym, Symbols};
use crate::token::Token;

/// A run of tokens, and the text that takes its place. An empty run inserts the text.
pub(super) type Edit = (Range<usize>, String);

/// The directives that hold for all that follows. Some must stay first in their block.
const BLOCK_DIRECTIVES: [&str; 4] = [
    "#undef",
    "#pragma OPENCL",
    "#pragma STDC",
    "#pragma clang fp",
];

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub(super) tokens: &'a [Token],
    pub(super) symbols: &'a Symbols,
    /// Each `#pragma` and `#undef`, with the index of the token that follows it.
    pub(super) directives: &'a [(usize, String)],
}

impl<'a> Text<'a> {
    /// The tokens on one line, without any directives.
    pub(super) fn line(self, range: Range<usize>) -> String {
        let mut line = String::new();
        for token in &self.tokens[range] {
            line += self.symbols.text(token.sym);
            line.push(' ');
        }
        line
    }

    /// The tokens in `range`, and the directives that go with any of them. `edits` don't overlap.
    pub(super) fn edited(self, range: Range<usize>, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(replaced, _)| (replaced.start, replaced.end));
        let mut out = String::new();
        let mut at = range.start;
        for (replaced, text) in edits {
            self.copy(at..replaced.start, &mut out);
            out += &text;
            out.push(' ');
            at = replaced.end;
        }
        self.copy(at..range.end, &mut out);
        out
    }

    /// A loop's pragma goes with the loop's keyword, so that nothing is inserted between the two.
    /// Any other directive goes with the token before it.
    fn copy(self, range: Range<usize>, out: &mut String) {
        let directives = self.directives_in(range.start..range.end + 1);
        let mut owned: Vec<(usize, bool, &str)> = directives
            .iter()
            .filter_map(|(next, directive)| {
                let is_after = !self.is_loop_pragma(*next, directive);
                let owner = next.checked_sub(is_after.into())?;
                range
                    .contains(&owner)
                    .then_some((owner, is_after, directive.as_str()))
            })
            .collect();
        owned.sort_by_key(|&(owner, is_after, _)| (owner, is_after));
        let mut owned = owned.into_iter().peekable();
        for at in range {
            while let Some((_, _, pragma)) =
                owned.next_if(|&(owner, is_after, _)| owner == at && !is_after)
            {
                out.push_str(&on_own_line(pragma));
            }
            let spelling = self.tokens[at].sym;
            out.push_str(self.symbols.text(spelling));
            let ends_line = matches!(spelling, sym::SEMI | sym::LBRACE | sym::RBRACE);
            out.push(if ends_line { '\n' } else { ' ' });
            while let Some((_, _, directive)) = owned.next_if(|&(owner, ..)| owner == at) {
                out.push_str(&on_own_line(directive));
            }
        }
    }

    fn is_loop_pragma(self, next: usize, directive: &str) -> bool {
        let next = self.tokens.get(next).map(|token| token.sym);
        let is_for_block = BLOCK_DIRECTIVES
            .iter()
            .any(|start| directive.starts_with(start));
        matches!(next, Some(sym::FOR | sym::WHILE | sym::DO)) && !is_for_block
    }

    /// The directives that stand just before the tokens in `range`.
    pub(super) fn directives_in(self, range: Range<usize>) -> &'a [(usize, String)] {
        let count_before = |end: usize| self.directives.partition_point(|(next, _)| *next < end);
        &self.directives[count_before(range.start)..count_before(range.end.max(range.start))]
    }
}

pub(super) fn on_own_line(directive: &str) -> String {
    format!("\n{directive}\n")
}
