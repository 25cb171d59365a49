//! The file that an `#include` or a `__has_include` names.

use std::path::PathBuf;

use super::Preprocessor;
use crate::embed::Piece;
use crate::symbols as s;
use crate::token::{Kind, Token, closing, spell};

impl Preprocessor<'_> {
    /// The name that an include's operands give, with its quotes or angle brackets.
    pub(super) fn header_name(&mut self, operands: &[Token]) -> Option<String> {
        let operands = match operands.first()?.kind {
            Kind::Str | Kind::Header => operands.to_vec(),
            _ => self.expand_apart(operands.to_vec()).0,
        };
        let first = operands.first()?;
        let end = if first.sym == s::LT {
            operands.iter().position(|token| token.sym == s::GT)?
        } else {
            0
        };
        let name = spell(&operands[..=end], &self.sources.symbols);
        (end > 0 || matches!(first.kind, Kind::Str | Kind::Header) && !name.starts_with('L'))
            .then_some(name)
    }

    /// A header's path, and the number of `include` folders up to the one that has it.
    pub(super) fn find(&self, name: &str, is_next: bool) -> Option<(PathBuf, usize)> {
        let frame = self.frames.last()?;
        let relative = name[1..name.len() - 1].replace('\\', "/");
        let own = (!is_next).then_some((&frame.dir, 0));
        let (first, last) = if name.starts_with('"') {
            (own, None)
        } else {
            (None, own)
        };
        let listed =
            self.options
                .include
                .iter()
                .zip(1..)
                .skip(if is_next { frame.next_dir } else { 0 });
        // Hosts that build from the kernels' folder let a header name its neighbours from there.
        let outer = self
            .frames
            .iter()
            .rev()
            .skip(1)
            .filter(|_| !is_next)
            .map(|frame| (&frame.dir, 0));
        let dirs = first.into_iter().chain(listed).chain(last).chain(outer);
        dirs.map(|(dir, count)| (dir.join(&relative), count))
            .find(|(path, _)| path.is_file())
    }

    pub(super) fn has_include(&mut self, operator: Token, operands: &[Token]) -> bool {
        let name = self.header_name(operands);
        let answer = name.is_some_and(|name| {
            self.find(&name, operator.sym == s::HAS_INCLUDE_NEXT)
                .is_some()
        });
        self.inclusion.answers.insert(operator.pos, answer);
        answer
    }

    /// Gives the device our answer to each `__has_include` in a directive, since it has none of the files.
    pub(super) fn fix_has_include(&mut self, line: &[Token]) {
        let mut at = 2;
        while at + 3 < line.len() {
            let operator = line[at];
            at += 1;
            if !matches!(operator.sym, s::HAS_INCLUDE | s::HAS_INCLUDE_NEXT)
                || line[at].sym != s::LPAREN
            {
                continue;
            }
            let Some(close) = closing(line, at).filter(|&close| line[close].sym == s::RPAREN)
            else {
                return;
            };
            let answer = match line[at + 1].kind {
                Kind::Str | Kind::Header => Some(self.has_include(operator, &line[at + 1..close])),
                _ => self.inclusion.answers.get(&operator.pos).copied(),
            };
            if let (Some(answer), Some(frame)) =
                (answer, self.frames.last().filter(|frame| frame.embedded))
            {
                let lines = frame.file.line(line[close].pos) - frame.file.line(operator.pos);
                self.copy(operator.pos, line[close].pos + 1);
                let splices = "\\\n".repeat(lines as usize);
                self.out
                    .pieces
                    .push(Piece::Inline(format!(" {} {splices}", u8::from(answer))));
            }
            at = close;
        }
    }
}
