//! The macros whose values the preprocessor computes, such as `__LINE__` and `__has_include`.

use super::condition::Answer;
use super::preprocessor::Preprocessor;
use crate::embed::quote;
use crate::symbols as sym;
use crate::token::{DOUBT, Kind, Token, spell};

/// The attributes for which our `__has_attribute` holds.
const KNOWN_ATTRIBUTES: [&str; 4] = [
    "aligned",
    "packed",
    "reqd_work_group_size",
    "ext_vector_type",
];

impl Preprocessor<'_> {
    /// The value of the computed macro that `token` names.
    pub(super) fn computed_value(&mut self, mut token: Token) -> Token {
        let Some(frame) = self.frames.last() else {
            return token;
        };
        let (kind, text) = match token.sym {
            sym::LINE_MACRO => (Kind::Number, frame.line(token.pos).to_string()),
            sym::FILE_MACRO => (Kind::Str, quote(&frame.name)),
            sym::COUNTER => {
                // A device counts again, and may take other branches.
                token.flags |= DOUBT;
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            sym::HAS_INCLUDE..=sym::HAS_EXTENSION => return self.answer_query(token),
            _ => return token,
        };
        token.kind = kind;
        token.sym = self.sources.symbols.intern(&text);
        token
    }

    /// Reads the operand of `__has_include`, `__has_attribute` or the like, and answers it.
    fn answer_query(&mut self, query: Token) -> Token {
        if !self.parenthesis_follows() {
            return query;
        }
        let Some((operands, _)) = self.list_in_parentheses(1) else {
            return query;
        };
        if matches!(query.sym, sym::HAS_INCLUDE | sym::HAS_INCLUDE_NEXT) {
            return Answer::certain(self.has_include(query, &operands[0])).token(query);
        }
        let name = spell(&operands[0], &self.sources.symbols);
        let is_one_name = matches!(operands[0][..], [only] if only.is_name());
        if is_one_name && let Some(holds) = self.ask(format!("{}({name})", self.text(query.sym))) {
            return Answer::certain(holds).token(query);
        }
        let is_known = KNOWN_ATTRIBUTES.contains(&name.trim_matches('_'));
        let guess = Answer {
            holds: query.sym == sym::HAS_ATTRIBUTE && is_known,
            doubt: DOUBT,
        };
        guess.token(query)
    }
}
