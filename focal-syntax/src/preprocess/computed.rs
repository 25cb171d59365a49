//! The macros whose values the preprocessor computes, such as `__LINE__` and `__has_include`.

use super::Preprocessor;
use super::conditional::truth;
use crate::embed::quote;
use crate::symbols as s;
use crate::token::{DOUBT, Kind, Token, spell};

impl Preprocessor<'_> {
    /// The value of a macro that the preprocessor computes.
    pub(super) fn built_in(&mut self, token: Token) -> Token {
        let (kind, text) = match (token.sym, self.frames.last()) {
            (s::LINE_MACRO, Some(frame)) => (Kind::Number, frame.line(token.pos).to_string()),
            (s::FILE_MACRO, Some(frame)) => (Kind::Str, quote(&frame.name)),
            (s::COUNTER, Some(_)) => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            (s::HAS_INCLUDE..=s::HAS_EXTENSION, Some(_)) => {
                let operand = self
                    .parenthesis_follows()
                    .then(|| self.parenthesised(1))
                    .flatten();
                let Some((operand, _)) = operand else {
                    return token;
                };
                return match token.sym {
                    s::HAS_INCLUDE | s::HAS_INCLUDE_NEXT => {
                        truth(token, self.has_include(token, &operand[0]), 0)
                    }
                    _ => {
                        let name = spell(&operand[0], &self.sources.symbols);
                        let known = [
                            "aligned",
                            "packed",
                            "reqd_work_group_size",
                            "ext_vector_type",
                        ];
                        truth(
                            token,
                            token.sym == s::HAS_ATTRIBUTE
                                && known.contains(&name.trim_matches('_')),
                            DOUBT,
                        )
                    }
                };
            }
            _ => return token,
        };
        // A device counts again, in the branches that it takes.
        let doubt = if token.sym == s::COUNTER { DOUBT } else { 0 };
        Token {
            kind,
            sym: self.sources.symbols.intern(&text),
            flags: token.flags | doubt,
            ..token
        }
    }
}
