//! `#if`, `#else`, `#endif` and their kin: which branch is taken, and with how much doubt.

use super::outline::tested_for_absence;
use super::preprocessor::{Preprocessor, end_of, operands_of};
use super::stacks::Conditional;
use crate::embed::Piece;
use crate::symbols as sym;
use crate::token::{Kind, Token};

impl Preprocessor<'_> {
    pub(super) fn conditional(&mut self, line: &[Token]) {
        let word = line[1];
        if opens_conditional(word) {
            let conditional = self.open_conditional(line);
            self.begin_branch(line, conditional);
        } else if let Some(conditional) = self.end_branch(word) {
            if word.sym == sym::ENDIF {
                self.copy(end_of(line), end_of(line));
                let depth = self.conditionals.len();
                self.out.pieces.push(Piece::EndIf { depth });
            } else {
                self.begin_branch(line, conditional);
            }
        } else {
            return self.stop(word.pos, format!("`#{}` has no `#if`", self.text(word.sym)));
        }
        let next_token = self.out.tokens.len();
        self.out.branches.push((next_token, self.branch()));
    }

    fn open_conditional(&mut self, line: &[Token]) -> Conditional {
        let mut is_guard = false;
        let mut default_for = sym::NONE;
        if let Some(frame) = self.frames.last()
            && let Some(name) = tested_for_absence(line)
        {
            let is_first_line = frame.at == line.len();
            is_guard = is_first_line && self.inclusion.guard(&frame.file) == name;
            if let [hash, define, defined, ..] = frame.file.lexed.tokens[frame.at..]
                && hash.kind == Kind::Directive
                && define.sym == sym::DEFINE
                && defined.sym == name
            {
                default_for = name;
            }
        }
        let outer = self.conditionals.last();
        Conditional {
            pos: line[0].pos,
            branch: 0,
            branch_start: 0,
            is_guard,
            default_for,
            depth_without_guards: outer.map_or(0, |outer| outer.depth_without_guards),
            known_files: self.inclusion.known_count(),
            outer_active: self.active,
            outer_doubt: self.doubt,
            doubt: 0,
            was_taken: false,
            had_else: false,
        }
    }

    /// Ends the current branch at the directive `word`, and takes its conditional off the stack.
    /// Fails if the current file has no open conditional.
    fn end_branch(&mut self, word: Token) -> Option<Conditional> {
        let floor = self
            .frames
            .last()
            .map_or(0, |frame| frame.outer_conditionals);
        if self.conditionals.len() <= floor {
            return None;
        }
        let mut conditional = self.conditionals.pop()?;
        if conditional.outer_active && !self.active {
            self.out.untaken.push(conditional.branch_start..word.pos);
        }
        if !conditional.is_guard {
            self.inclusion.forget_since(conditional.known_files);
        }
        conditional.default_for = sym::NONE;
        self.active = conditional.outer_active;
        self.doubt = conditional.outer_doubt;
        Some(conditional)
    }

    /// Enters the branch of `conditional` that `line` begins, whether or not it is taken.
    fn begin_branch(&mut self, line: &[Token], mut conditional: Conditional) {
        let word = line[1];
        if conditional.had_else && self.active {
            let message = format!("`#{}` follows an `#else`", self.text(word.sym));
            self.stop(word.pos, message);
        }
        conditional.had_else = word.sym == sym::ELSE;
        let mut is_taken = false;
        if self.active && !conditional.was_taken {
            let test = self.test(line, &conditional);
            is_taken = test.holds;
            conditional.doubt |= test.doubt;
        }
        conditional.was_taken |= is_taken;
        let is_refused = self.active && !is_taken;
        if is_refused {
            conditional.is_guard = false;
        }
        if opens_conditional(word) && !conditional.is_guard {
            conditional.depth_without_guards += 1;
        }
        self.fix_has_include(line);

        // No device takes an `#if 0`, even inside a branch that is in doubt.
        let tests_number = matches!(operands_of(line), [only] if only.kind == Kind::Number);
        if is_refused && word.sym == sym::IF && tests_number && conditional.doubt == 0 {
            self.doubt = 0;
        } else {
            self.doubt |= conditional.doubt;
        }
        self.active = is_taken;

        let start = end_of(line);
        self.branch_count += 1;
        conditional.branch = self.branch_count;
        conditional.branch_start = start;
        self.conditionals.push(conditional);
        self.copy(start, start);
        self.out.pieces.push(Piece::Branch {
            id: self.branch_count,
            depth: self.conditionals.len(),
        });
    }
}

fn opens_conditional(word: Token) -> bool {
    matches!(word.sym, sym::IF | sym::IFDEF | sym::IFNDEF)
}
