//! One call of a macro: its arguments, and its body with the arguments, `#` and `##` applied.

use super::macros::Macro;
use super::preprocessor::Preprocessor;
use crate::lex::lex;
use crate::symbols as sym;
use crate::token::{
    DOUBT, Kind, PARAM_BASE, PRECISION, Pos, SPACE, Token, closing, doubt_of, spell,
};

pub(super) struct Call<'m> {
    definition: &'m Macro,
    pos: Pos,
    pub(super) arguments: Vec<Vec<Token>>,
    /// Each argument with its macros expanded, once that is needed.
    expanded: Vec<Option<Vec<Token>>>,
    /// The doubt of the arguments.
    pub(super) doubt: u8,
    /// Whether it leaves out the variable arguments, and also the comma before them.
    omits_rest: bool,
}

impl<'m> Call<'m> {
    pub(super) fn new(definition: &'m Macro, pos: Pos) -> Self {
        Self {
            definition,
            pos,
            arguments: vec![],
            expanded: vec![],
            doubt: 0,
            omits_rest: false,
        }
    }

    /// Whether `token` of the body stands for the variable arguments.
    fn is_rest(&self, token: Token) -> bool {
        self.definition.is_variadic
            && token.kind == Kind::Param
            && (token.sym - PARAM_BASE) as usize + 1 == self.arguments.len()
    }
}

impl Preprocessor<'_> {
    /// Reads a list in parentheses, and splits it at its commas into at most `most_parts` parts.
    /// Also gives the flags of all its tokens together. Fails if the list never ends.
    pub(super) fn list_in_parentheses(
        &mut self,
        most_parts: usize,
    ) -> Option<(Vec<Vec<Token>>, u8)> {
        let mut parts = vec![];
        let mut part = vec![];
        let mut depth = 0_usize;
        let mut flags = self.next_unexpanded().flags;
        loop {
            let token = self.next_unexpanded();
            flags |= token.flags | self.pending_flags;
            match token.sym {
                sym::NONE => return None,
                sym::RPAREN if depth == 0 => break,
                sym::COMMA if depth == 0 && parts.len() + 1 < most_parts => {
                    parts.push(std::mem::take(&mut part));
                    continue;
                }
                sym::LPAREN => depth += 1,
                sym::RPAREN => depth -= 1,
                _ => {}
            }
            part.push(token);
        }
        parts.push(part);
        Some((parts, flags))
    }

    /// Reads the arguments of `call`. Returns false after a fault.
    pub(super) fn collect_arguments(&mut self, call: &mut Call) -> bool {
        let definition = call.definition;
        let wanted = definition.params.unwrap_or(0);
        // The variable arguments are one part, with their commas.
        let most_parts = if definition.is_variadic {
            wanted
        } else {
            usize::MAX
        };
        let Some((mut arguments, flags)) = self.list_in_parentheses(most_parts) else {
            let name = self.text(definition.name);
            let message = format!("the arguments of macro `{name}` have no closing `)`");
            self.stop(call.pos, message);
            return false;
        };
        let token_count = arguments.iter().map(|argument| argument.len() + 1).sum();
        self.spend(token_count, call.pos);
        if wanted == 0 && arguments.len() == 1 && arguments[0].is_empty() {
            arguments.clear();
        } else if definition.is_variadic && arguments.len() + 1 == wanted {
            arguments.push(vec![]);
            call.omits_rest = true;
        }
        if arguments.len() != wanted {
            let message = self.wrong_count(definition, arguments.len());
            self.stop(call.pos, message);
            return false;
        }
        call.arguments = arguments;
        call.expanded = vec![None; wanted];
        call.doubt = doubt_of(flags);
        true
    }

    fn wrong_count(&self, definition: &Macro, given: usize) -> String {
        let name = self.text(definition.name);
        let mut count = definition.params.unwrap_or(0);
        let mut at_least = "";
        if definition.is_variadic {
            count -= 1;
            at_least = "at least ";
        }
        let noun = if count == 1 { "argument" } else { "arguments" };
        format!("macro `{name}` takes {at_least}{count} {noun}, not {given}")
    }

    fn expanded_argument<'c>(&mut self, call: &'c mut Call, index: usize) -> &'c [Token] {
        call.expanded[index].get_or_insert_with(|| {
            let (tokens, doubt) = self.expand_apart(call.arguments[index].clone());
            call.doubt |= doubt;
            tokens
        })
    }

    /// Appends `body` to `out`, with the call's arguments in place of the parameters.
    ///
    /// Each pass of the loop handles one operand: a token, a parameter or a `__VA_OPT__(…)`, with
    /// any `##` and `#` before it.
    pub(super) fn substitute(&mut self, call: &mut Call, body: &[Token], out: &mut Vec<Token>) {
        let is_function_like = call.definition.params.is_some();
        // Where the left operand of a `##` would begin in `out`. It may be empty.
        let mut left_start = out.len();
        let mut at = 0;
        while at < body.len() && !self.stopped {
            let is_pasted = body[at].sym == sym::PASTE && at + 1 < body.len();
            if is_pasted {
                at += 1;
            }
            let space = body[at].flags & SPACE;
            let is_quoted = is_function_like && body[at].sym == sym::HASH && at + 1 < body.len();
            if is_quoted {
                at += 1;
            }
            let operand = body[at];
            let start = out.len();
            at = self.append_operand(call, body, at, is_pasted || is_quoted, out);

            let mut must_join = is_pasted && left_start < start;
            // `, ## __VA_ARGS__` pastes nothing. It drops the comma if the call has none there.
            if must_join && call.is_rest(operand) && out[start - 1].sym == sym::COMMA {
                must_join = false;
                if call.omits_rest {
                    out.pop();
                }
            }
            if is_quoted {
                let quoted = out.split_off(start.min(out.len()));
                out.push(self.stringify(&quoted, call.pos));
            }
            if out.len() <= start {
                self.spend(1, call.pos);
            } else {
                self.spend(out.len() - start, call.pos);
                if must_join {
                    let right = out.remove(start);
                    out[start - 1] = self.paste(out[start - 1], right, call.pos);
                } else {
                    let flags = &mut out[start].flags;
                    *flags = (*flags & !SPACE) | space;
                }
            }
            if !is_pasted {
                left_start = start;
            }
        }
    }

    /// Appends what the operand at `body[at]` stands for to `out`, and returns the index after it.
    /// An argument is not expanded if it `follows_operator` or if a `##` follows it.
    fn append_operand(
        &mut self,
        call: &mut Call,
        body: &[Token],
        at: usize,
        follows_operator: bool,
        out: &mut Vec<Token>,
    ) -> usize {
        let token = body[at];
        let after = at + 1;
        let next = if after < body.len() {
            body[after].sym
        } else {
            sym::NONE
        };
        if let Kind::Param = token.kind {
            let index = (token.sym - PARAM_BASE) as usize;
            if follows_operator || next == sym::PASTE {
                out.extend_from_slice(&call.arguments[index]);
            } else {
                out.extend_from_slice(self.expanded_argument(call, index));
            }
        } else if token.sym == sym::VA_OPT && call.definition.is_variadic && next == sym::LPAREN {
            let close = closing(body, after).unwrap_or(body.len());
            self.append_optional(call, &body[after + 1..close], out);
            return close + 1;
        } else {
            out.push(Token {
                pos: call.pos,
                ..token
            });
        }
        after
    }

    /// Appends the contents of a `__VA_OPT__(…)`, if the call has variable arguments.
    fn append_optional(&mut self, call: &mut Call, contents: &[Token], out: &mut Vec<Token>) {
        if contents.iter().any(|token| token.sym == sym::VA_OPT) {
            return self.stop(call.pos, "`__VA_OPT__` can't be nested");
        }
        let rest = call.arguments.len() - 1;
        if !self.expanded_argument(call, rest).is_empty() {
            self.substitute(call, contents, out);
        }
    }

    fn stringify(&mut self, tokens: &[Token], pos: Pos) -> Token {
        // The bytes are counted first, so that a string that doubles at each level meets the limit.
        let bytes = tokens.iter().map(|token| self.text(token.sym).len()).sum();
        self.spend(bytes, pos);
        let text = if self.stopped {
            String::new()
        } else {
            spell(tokens, &self.sources.symbols)
        };
        let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
        Token {
            kind: Kind::Str,
            flags: 0,
            sym: self.sources.symbols.intern(&format!("\"{escaped}\"")),
            pos,
        }
    }

    fn paste(&mut self, left: Token, right: Token, pos: Pos) -> Token {
        let text = [self.text(left.sym), self.text(right.sym)].concat();
        // A name can double at each level too.
        self.spend(text.len() / 8, pos);
        self.note_pasted(left);
        self.note_pasted(right);
        let flags = left.flags | right.flags;
        let mut doubt = flags & DOUBT;
        if flags & PRECISION != 0 {
            // With `double` in place of `float`, the result could be any other name.
            doubt = DOUBT;
            self.note_alternatives(&[Token {
                kind: Kind::Punct,
                sym: sym::PASTE,
                ..left
            }]);
        }
        match lex(&text, 0, &mut self.sources.symbols).tokens[..] {
            [token] if token.pos == 0 => Token {
                flags: (left.flags & SPACE) | doubt,
                pos,
                ..token
            },
            _ => {
                self.fault(pos, format!("`##` makes `{text}`, which is not one token"));
                left
            }
        }
    }
}
