//! Writes preprocessed tokens as text, with some runs of them replaced.

use std::ops::Range;

use crate::symbols::{self as sym, Symbols};
use crate::token::Token;

/// A run of tokens, and the text that takes its place. An empty run inserts the text.
pub(super) type Edit = (Range<usize>, String);

#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub(super) tokens: &'a [Token],
    pub(super) symbols: &'a Symbols,
    /// Each pragma, with the index of the token that follows it.
    pub(super) pragmas: &'a [(usize, String)],
}

impl<'a> Text<'a> {
    /// The tokens on one line, without any pragmas.
    pub(super) fn line(self, range: Range<usize>) -> String {
        let mut line = String::new();
        for token in &self.tokens[range] {
            line += self.symbols.text(token.sym);
            line.push(' ');
        }
        line
    }

    /// The tokens in `range`, and the pragmas that follow any of them. `edits` don't overlap.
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

    fn copy(self, range: Range<usize>, out: &mut String) {
        let pragmas = self.pragmas_in(range.start + 1..range.end + 1);
        let mut pragmas = pragmas.iter().peekable();
        for at in range {
            let spelling = self.tokens[at].sym;
            out.push_str(self.symbols.text(spelling));
            let ends_line = matches!(spelling, sym::SEMI | sym::LBRACE | sym::RBRACE);
            out.push(if ends_line { '\n' } else { ' ' });
            while let Some((_, pragma)) = pragmas.next_if(|(next, _)| *next == at + 1) {
                out.push_str(&directive(pragma));
            }
        }
    }

    /// The pragmas that stand just before the tokens in `range`.
    pub(super) fn pragmas_in(self, range: Range<usize>) -> &'a [(usize, String)] {
        let count_before = |end: usize| self.pragmas.partition_point(|(next, _)| *next < end);
        &self.pragmas[count_before(range.start)..count_before(range.end.max(range.start))]
    }
}

pub(super) fn directive(pragma: &str) -> String {
    format!("\n#pragma {pragma}\n")
}
