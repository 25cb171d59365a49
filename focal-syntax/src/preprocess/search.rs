//! Finds the file that an `#include` or a `__has_include` names.

use std::path::{Path, PathBuf};

use super::preprocessor::Preprocessor;
use crate::embed::Piece;
use crate::source::Header;
use crate::symbols as sym;
use crate::token::{Kind, Token, closing, spell};

pub(super) enum Found {
    OnDisk {
        path: PathBuf,
        /// The first folder of the `include` option that an `#include_next` in the file searches.
        next_dir: usize,
    },
    Ours(&'static Header),
}

impl Preprocessor<'_> {
    /// The name that an include's operands give, with its quotes or angle brackets.
    pub(super) fn header_name(&mut self, operands: &[Token]) -> Option<String> {
        let operands = match operands.first()?.kind {
            Kind::Str | Kind::Header => operands.to_vec(),
            _ => self.expand_apart(operands.to_vec()).0,
        };
        let first = operands.first()?;
        if first.sym == sym::LT {
            // A macro gives `<file.h>` as several tokens.
            let close = operands.iter().position(|token| token.sym == sym::GT)?;
            return Some(spell(&operands[..=close], &self.sources.symbols));
        }
        let name = self.text(first.sym);
        let is_name = matches!(first.kind, Kind::Str | Kind::Header) && !name.starts_with('L');
        is_name.then(|| name.into())
    }

    /// Looks for the header `name`, as `#include` does, or as `#include_next` does if `is_next`.
    pub(super) fn find(&self, name: &str, is_next: bool) -> Option<Found> {
        let (current, includers) = self.frames.split_last()?;
        let relative = name[1..name.len() - 1].replace('\\', "/");
        let look_in = |dir: &Path, next_dir| {
            let path = dir.join(&relative);
            path.is_file().then_some(Found::OnDisk { path, next_dir })
        };
        let in_listed_from = |first| {
            let mut listed = self.options.include.iter().enumerate().skip(first);
            listed.find_map(|(index, dir)| look_in(dir, index + 1))
        };
        // Our own headers come last, so that they hide no file of the user's.
        let in_ours = || Header::named(&relative).map(Found::Ours);
        if is_next {
            return in_listed_from(current.next_dir).or_else(in_ours);
        }
        let found = if name.starts_with('"') {
            look_in(&current.dir, 0).or_else(|| in_listed_from(0))
        } else {
            in_listed_from(0).or_else(|| look_in(&current.dir, 0))
        };
        // Many hosts build in the kernels' folder, so headers often name files relative to that.
        let mut includers = includers.iter().rev();
        found
            .or_else(|| includers.find_map(|frame| look_in(&frame.dir, 0)))
            .or_else(in_ours)
    }

    pub(super) fn has_include(&mut self, operator: Token, operands: &[Token]) -> bool {
        let is_next = operator.sym == sym::HAS_INCLUDE_NEXT;
        let name = self.header_name(operands);
        let answer = name.is_some_and(|name| self.find(&name, is_next).is_some());
        self.inclusion.answers.insert(operator.pos, answer);
        answer
    }

    /// Gives the device our answer to each `__has_include` in a directive, because the device has
    /// none of the files.
    pub(super) fn fix_has_include(&mut self, line: &[Token]) {
        let mut at = 2;
        while at + 3 < line.len() {
            let operator = line[at];
            at += 1;
            let is_query = matches!(operator.sym, sym::HAS_INCLUDE | sym::HAS_INCLUDE_NEXT);
            if !is_query || line[at].sym != sym::LPAREN {
                continue;
            }
            let close = match closing(line, at) {
                Some(close) if line[close].sym == sym::RPAREN => close,
                _ => return,
            };
            let answer = match line[at + 1].kind {
                Kind::Str | Kind::Header => Some(self.has_include(operator, &line[at + 1..close])),
                // An operand with macros has an answer only if the directive was evaluated.
                _ => self.inclusion.answers.get(&operator.pos).copied(),
            };
            if let Some(answer) = answer {
                self.replace_query(operator, line[close], answer);
            }
            at = close;
        }
    }

    /// Gives the device `answer` in place of the tokens from `first` to the `)` that is `last`.
    fn replace_query(&mut self, first: Token, last: Token, answer: bool) {
        let Some(frame) = self.frames.last().filter(|frame| frame.is_embedded) else {
            return;
        };
        // The replacement takes as many lines, so that the later line numbers stay right.
        let line_breaks = frame.file.line(last.pos) - frame.file.line(first.pos);
        let splices = "\\\n".repeat(line_breaks as usize);
        self.copy(first.pos, last.pos + 1);
        let text = format!(" {} {splices}", u8::from(answer));
        self.out.pieces.push(Piece::Inline(text));
    }
}
