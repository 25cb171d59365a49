//! The test of one branch of a conditional, and whether another device could answer it differently.

use super::language::{is_device_macro, is_never_defined, is_worth_asking_about};
use super::macros::Presence;
use super::preprocessor::{Preprocessor, operands_of};
use super::stacks::Conditional;
use crate::parse::condition;
use crate::symbols::{self as sym, Sym};
use crate::token::{DOUBT, Kind, OPEN, PRECISION, Token};

/// Our answer to a test, and the doubt about whether every device gives the same.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub(super) holds: bool,
    pub(super) doubt: u8,
}

impl Answer {
    pub(super) fn certain(holds: bool) -> Self {
        Self { holds, doubt: 0 }
    }

    /// The answer as a `0` or `1` that takes the place of `replaced`.
    pub(super) fn token(self, replaced: Token) -> Token {
        Token {
            kind: Kind::Number,
            sym: Sym::from(if self.holds { b'1' } else { b'0' }),
            flags: replaced.flags | self.doubt,
            pos: replaced.pos,
        }
    }
}

impl Preprocessor<'_> {
    /// Whether the branch of `conditional` that `line` begins is taken.
    pub(super) fn test(&mut self, line: &[Token], conditional: &Conditional) -> Answer {
        let word = line[1];
        let operands = operands_of(line);
        let mut answer = match word.sym {
            sym::ELSE => return Answer::certain(true),
            sym::IF | sym::ELIF => self.evaluate(word, operands),
            _ if operands.first().is_some_and(|name| name.is_name()) => {
                let mut answer = self.is_defined(operands[0].sym);
                if matches!(word.sym, sym::IFNDEF | sym::ELIFNDEF) {
                    answer.holds = !answer.holds;
                }
                answer
            }
            _ => {
                let message = format!("`#{}` needs a macro's name", self.text(word.sym));
                self.stop(word.pos, message);
                return Answer::certain(false);
            }
        };
        if self.defines_own_macro(conditional) {
            answer.doubt = self.name(conditional.default_for).doubt;
        }
        answer
    }

    /// Whether `conditional` is a guard or a default, for a name that no device is likely to
    /// define.
    fn defines_own_macro(&self, conditional: &Conditional) -> bool {
        if conditional.default_for == sym::NONE {
            return false;
        }
        let name = self.text(conditional.default_for);
        // Many guards have a reserved name such as `_TYPES_H`.
        !is_device_macro(name) || (conditional.is_guard && !name.starts_with("cl_"))
    }

    fn is_defined(&mut self, sym: Sym) -> Answer {
        let text = self.text(sym);
        if is_never_defined(text) || text == "__OPENCL_VERSION__" {
            return Answer::certain(self.name(sym).definition.is_some());
        }
        if self.is_settled() {
            return self.is_defined_on_device(sym);
        }
        let name = self.name(sym);
        let holds = name.definition.is_some();
        let own_doubt = name.doubt;
        let is_known = name.writes > 0;
        let text = self.text(sym);
        let doubt = if !holds && is_device_macro(text) {
            DOUBT
        } else if holds || is_known {
            own_doubt
        } else {
            OPEN
        };
        Answer { holds, doubt }
    }

    /// As `is_defined`, where no further define will come and the device can be asked.
    fn is_defined_on_device(&mut self, sym: Sym) -> Answer {
        self.note_tested(sym);
        self.settle_presence(sym);
        let may_be_devices = is_worth_asking_about(self.text(sym));
        let name = self.name(sym);
        let holds = name.definition.is_some();
        let doubt = match name.presence {
            Presence::Known => 0,
            Presence::InDoubt => DOUBT,
            Presence::Guessed if holds => name.doubt,
            Presence::Guessed if may_be_devices => DOUBT,
            Presence::Guessed => 0,
        };
        Answer { holds, doubt }
    }

    /// Evaluates the operands of the `#if` or `#elif` whose name is `word`.
    fn evaluate(&mut self, word: Token, operands: &[Token]) -> Answer {
        self.in_condition = true;
        let (mut tokens, mut doubt) = self.expand_apart(operands.to_vec());
        self.in_condition = false;
        for token in &mut tokens {
            if token.flags & PRECISION != 0 {
                doubt = DOUBT;
            }
            // A name that is left after expansion counts as 0, except for `true`.
            if token.is_name() {
                doubt |= self.is_defined(token.sym).doubt;
                *token = Answer::certain(token.sym == sym::TRUE).token(*token);
            }
        }
        match condition(&tokens, word.pos, &self.sources.symbols) {
            Ok(holds) => Answer { holds, doubt },
            Err(fault) => {
                let directive = self.text(word.sym);
                let message = format!("can't evaluate this `#{directive}`: {}", fault.message);
                self.stop(fault.pos, message);
                Answer::certain(false)
            }
        }
    }

    /// Reads the operand of `defined`, and gives the answer as a token.
    pub(super) fn defined_operator(&mut self, operator: Token) -> Token {
        let mut name = self.next_unexpanded();
        let has_parentheses = name.sym == sym::LPAREN;
        if has_parentheses {
            name = self.next_unexpanded();
        }
        if !name.is_name() || (has_parentheses && self.next_unexpanded().sym != sym::RPAREN) {
            self.stop(operator.pos, "`defined` needs a macro's name");
            return Token::END;
        }
        self.is_defined(name.sym).token(operator)
    }
}
