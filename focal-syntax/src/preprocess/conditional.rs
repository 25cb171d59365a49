//! `#if` and its kin, and how far another device could decide them otherwise.

use super::Preprocessor;
use super::predefined::{is_device_macro, is_never_defined};
use crate::embed::{Branch, Piece};
use crate::parse::condition;
use crate::symbols::{self as s, Sym};
use crate::token::{DOUBT, Kind, OPEN, PRECISION, Pos, Token};

pub(super) struct Conditional {
    pub(super) pos: Pos,
    pub(super) branch: Branch,
    /// Whether it is the include guard of its file, and is taken or lies in text that is not.
    pub(super) is_guard: bool,
    /// The macro that it gives a default to, in its first branch: `#ifndef X`, `#define X`.
    pub(super) default_for: Sym,
    /// How many of the open conditionals, with this one, are no guards.
    pub(super) real_depth: usize,
    /// The number of headers known to be included when it began.
    pub(super) known: usize,
    branch_start: Pos,
    outer_active: bool,
    outer_doubt: u8,
    /// The doubt of its tests so far.
    doubt: u8,
    taken: bool,
    had_else: bool,
}

impl Preprocessor<'_> {
    pub(super) fn branch(&self) -> Branch {
        self.conditionals
            .last()
            .map_or(0, |conditional| conditional.branch)
    }

    pub(super) fn conditional(&mut self, line: &[Token]) {
        let word = line[1];
        let end = line[line.len() - 1].pos + 1;
        let opens = matches!(word.sym, s::IF | s::IFDEF | s::IFNDEF);
        let mut conditional = if opens {
            self.open_conditional(line)
        } else {
            let floor = self.frames.last().map_or(0, |frame| frame.depth);
            let open = if self.conditionals.len() > floor {
                self.conditionals.pop()
            } else {
                None
            };
            let Some(conditional) = open else {
                return self.stop(word.pos, format!("`#{}` has no `#if`", self.text(word.sym)));
            };
            if conditional.outer_active && !self.active {
                self.out.untaken.push(conditional.branch_start..word.pos);
            }
            if !conditional.is_guard {
                self.inclusion.forget_since(conditional.known);
            }
            Conditional {
                default_for: 0,
                ..conditional
            }
        };
        (self.active, self.doubt) = (conditional.outer_active, conditional.outer_doubt);
        if word.sym == s::ENDIF {
            self.copy(end, end);
            self.out.pieces.push(Piece::EndIf {
                depth: self.conditionals.len(),
            });
        } else {
            if conditional.had_else && self.active {
                self.stop(
                    word.pos,
                    format!("`#{}` follows an `#else`", self.text(word.sym)),
                );
            }
            conditional.had_else = word.sym == s::ELSE;
            let mut holds = false;
            if self.active && !conditional.taken {
                let doubt;
                (holds, doubt) = self.test(line, &conditional);
                conditional.doubt |= doubt;
            }
            conditional.taken |= holds;
            // `#if 0` rules its branch out on every device, even inside one that is in doubt.
            let is_ruled_out = self.active
                && !holds
                && conditional.doubt == 0
                && word.sym == s::IF
                && line.len() == 4
                && line[2].kind == Kind::Number;
            conditional.is_guard &= holds || !self.active;
            conditional.real_depth += usize::from(opens && !conditional.is_guard);
            self.fix_has_include(line);
            (self.active, self.doubt) = (
                holds,
                if is_ruled_out {
                    0
                } else {
                    self.doubt | conditional.doubt
                },
            );
            self.branch_count += 1;
            (conditional.branch, conditional.branch_start) = (self.branch_count, end);
            self.conditionals.push(conditional);
            self.copy(end, end);
            self.out.pieces.push(Piece::Branch {
                id: self.branch_count,
                depth: self.conditionals.len(),
            });
        }
        self.out
            .branches
            .push((self.out.tokens.len(), self.branch()));
    }

    fn open_conditional(&mut self, line: &[Token]) -> Conditional {
        let (mut is_guard, mut default_for) = (false, 0);
        if let (Some(frame), Some(name)) = (self.frames.last(), tested_for_absence(line)) {
            is_guard = frame.at == line.len() && self.inclusion.guard(&frame.file) == name;
            if let [hash, define, defined, ..] = frame.file.lexed.tokens[frame.at..]
                && (hash.kind, define.sym, defined.sym) == (Kind::Directive, s::DEFINE, name)
            {
                default_for = name;
            }
        }
        Conditional {
            pos: line[0].pos,
            branch: 0,
            is_guard,
            default_for,
            real_depth: self.conditionals.last().map_or(0, |outer| outer.real_depth),
            known: self.inclusion.known_count(),
            branch_start: 0,
            outer_active: self.active,
            outer_doubt: self.doubt,
            doubt: 0,
            taken: false,
            had_else: false,
        }
    }

    /// Whether the branch that `line` begins is taken, and the doubt of that.
    fn test(&mut self, line: &[Token], conditional: &Conditional) -> (bool, u8) {
        let (word, operands) = (line[1], &line[2..line.len() - 1]);
        let (holds, doubt) = match (word.sym, operands.first()) {
            (s::ELSE, _) => return (true, 0),
            (s::IF | s::ELIF, _) => self.evaluate(word, operands),
            (_, Some(name)) if name.is_name() => {
                let (is_defined, doubt) = self.is_defined(name.sym);
                (
                    is_defined == matches!(word.sym, s::IFDEF | s::ELIFDEF),
                    doubt,
                )
            }
            _ => {
                self.stop(
                    word.pos,
                    format!("`#{}` needs a macro's name", self.text(word.sym)),
                );
                return (false, 0);
            }
        };
        // A guard or a default shows that the name is the file's own.
        let name = conditional.default_for;
        let text = self.text(name);
        let is_own = name != 0
            && (!is_device_macro(text) || conditional.is_guard && !text.starts_with("cl_"));
        (holds, if is_own { self.name(name).doubt } else { doubt })
    }

    fn is_defined(&mut self, sym: Sym) -> (bool, u8) {
        let name = self.name(sym);
        let (is_defined, doubt, is_known) =
            (name.definition.is_some(), name.doubt, name.writes > 0);
        let text = self.text(sym);
        let doubt = match () {
            _ if is_never_defined(text) || text == "__OPENCL_VERSION__" => 0,
            _ if is_defined => doubt,
            _ if is_device_macro(text) => DOUBT,
            _ if is_known => doubt,
            _ => OPEN,
        };
        (is_defined, doubt)
    }

    fn evaluate(&mut self, word: Token, operands: &[Token]) -> (bool, u8) {
        self.in_condition = true;
        let (mut tokens, mut doubt) = self.expand_apart(operands.to_vec());
        self.in_condition = false;
        for token in &mut tokens {
            if token.flags & PRECISION != 0 {
                doubt = DOUBT;
            }
            if token.is_name() {
                doubt |= self.is_defined(token.sym).1;
                let digit = if token.sym == s::TRUE { b'1' } else { b'0' };
                *token = Token {
                    kind: Kind::Number,
                    sym: digit.into(),
                    ..*token
                };
            }
        }
        match condition(&tokens, word.pos, &self.sources.symbols) {
            Ok(holds) => (holds, doubt),
            Err(fault) => {
                self.stop(
                    fault.pos,
                    format!(
                        "can't evaluate this `#{}`: {}",
                        self.text(word.sym),
                        fault.message
                    ),
                );
                (false, 0)
            }
        }
    }

    /// Reads the operand of `defined`, and gives the answer as a token.
    pub(super) fn defined_operator(&mut self, operator: Token) -> Token {
        let mut name = self.next_unexpanded();
        let has_parentheses = name.sym == s::LPAREN;
        if has_parentheses {
            name = self.next_unexpanded();
        }
        if !name.is_name() || has_parentheses && self.next_unexpanded().sym != s::RPAREN {
            self.stop(operator.pos, "`defined` needs a macro's name");
            return Token::END;
        }
        let (is_defined, doubt) = self.is_defined(name.sym);
        truth(operator, is_defined, doubt)
    }
}

pub(super) fn truth(at: Token, holds: bool, doubt: u8) -> Token {
    Token {
        kind: Kind::Number,
        sym: Sym::from(b'0') + Sym::from(holds),
        flags: at.flags | doubt,
        pos: at.pos,
    }
}

/// `X`, if `line` is `#ifndef X` or `#if !defined(X)`.
pub(super) fn tested_for_absence(line: &[Token]) -> Option<Sym> {
    let mut syms = [0; 8];
    for (sym, token) in syms.iter_mut().zip(line) {
        *sym = token.sym;
    }
    match syms {
        [_, s::IFNDEF, name, 0, ..]
        | [_, s::IF, s::NOT, s::DEFINED, name, 0, ..]
        | [_, s::IF, s::NOT, s::DEFINED, s::LPAREN, name, s::RPAREN, 0] => Some(name),
        _ => None,
    }
}
