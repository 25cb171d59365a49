//! One call of a macro: its arguments, and its body with them in place, `#` and `##` applied.

use super::expand::doubt_of;
use super::{Macro, Preprocessor};
use crate::lex::lex;
use crate::symbols as s;
use crate::token::{DOUBT, Kind, PARAM_BASE, PRECISION, Pos, SPACE, Token, closing, spell};

/// One call of a macro.
pub(super) struct Call<'m> {
    pub(super) definition: &'m Macro,
    pub(super) pos: Pos,
    pub(super) arguments: Vec<Vec<Token>>,
    /// Each argument with its macros expanded, once that is needed.
    pub(super) expanded: Vec<Option<Vec<Token>>>,
    pub(super) doubt: u8,
    /// Whether it leaves out the variable arguments, and the comma before them.
    pub(super) omits_rest: bool,
}

impl Preprocessor<'_> {
    /// Reads a parenthesised list, split at its commas into at most `most` parts. Also gives its tokens' flags.
    pub(super) fn parenthesised(&mut self, most: usize) -> Option<(Vec<Vec<Token>>, u8)> {
        let (mut parts, mut part, mut depth) = (vec![], vec![], 0_usize);
        let mut flags = self.next_unexpanded().flags;
        loop {
            let token = self.next_unexpanded();
            flags |= token.flags | self.pending;
            match token.sym {
                0 => return None,
                s::RPAREN if depth == 0 => break,
                s::COMMA if depth == 0 && parts.len() + 1 < most => {
                    parts.push(std::mem::take(&mut part));
                    continue;
                }
                s::LPAREN => depth += 1,
                s::RPAREN => depth -= 1,
                _ => {}
            }
            part.push(token);
        }
        parts.push(part);
        Some((parts, flags))
    }

    pub(super) fn collect_arguments(&mut self, call: &mut Call) -> bool {
        let Macro {
            name, is_variadic, ..
        } = *call.definition;
        let wanted = call.definition.params.unwrap_or(0);
        let Some((mut arguments, flags)) =
            self.parenthesised(if is_variadic { wanted } else { usize::MAX })
        else {
            self.stop(
                call.pos,
                format!(
                    "the arguments of macro `{}` have no closing `)`",
                    self.text(name)
                ),
            );
            return false;
        };
        self.spend(
            arguments.iter().map(|argument| argument.len() + 1).sum(),
            call.pos,
        );
        if wanted == 0 && arguments.len() == 1 && arguments[0].is_empty() {
            arguments.clear();
        } else if is_variadic && arguments.len() + 1 == wanted {
            arguments.push(vec![]);
            call.omits_rest = true;
        }
        if arguments.len() != wanted {
            let (least, count) = if is_variadic {
                ("at least ", wanted - 1)
            } else {
                ("", wanted)
            };
            let (name, plural) = (self.text(name), if count == 1 { "" } else { "s" });
            let message = format!(
                "macro `{name}` takes {least}{count} argument{plural}, not {}",
                arguments.len()
            );
            self.stop(call.pos, message);
            return false;
        }
        (call.expanded, call.arguments, call.doubt) =
            (vec![None; wanted], arguments, doubt_of(flags));
        true
    }

    fn expanded_argument<'c>(&mut self, call: &'c mut Call, index: usize) -> &'c [Token] {
        let Call {
            expanded,
            arguments,
            doubt,
            ..
        } = call;
        expanded[index].get_or_insert_with(|| {
            let (tokens, more) = self.expand_apart(arguments[index].clone());
            *doubt |= more;
            tokens
        })
    }

    /// Appends `body` to `out`, with the call's arguments in place.
    pub(super) fn substitute(&mut self, call: &mut Call, body: &[Token], out: &mut Vec<Token>) {
        let Macro {
            is_variadic,
            params,
            ..
        } = *call.definition;
        // Where the left operand of a `##` begins: it is empty if that is the end of `out`.
        let (mut at, mut left) = (0, out.len());
        while at < body.len() && !self.stopped {
            let pastes = body[at].sym == s::PASTE && at + 1 < body.len();
            at += pastes as usize;
            let (first, start) = (body[at], out.len());
            let stringifies = first.sym == s::HASH && params.is_some() && at + 1 < body.len();
            at += stringifies as usize;
            let token = body[at];
            at += 1;
            let mut joins = pastes && left < start;
            if let Kind::Param = token.kind {
                let index = (token.sym - PARAM_BASE) as usize;
                if stringifies || pastes || at < body.len() && body[at].sym == s::PASTE {
                    out.extend_from_slice(&call.arguments[index]);
                } else {
                    out.extend_from_slice(self.expanded_argument(call, index));
                }
                // `, ## __VA_ARGS__` pastes nothing, and drops the comma if the call leaves them out.
                if joins
                    && is_variadic
                    && index + 1 == call.arguments.len()
                    && out[start - 1].sym == s::COMMA
                {
                    joins = false;
                    out.truncate(out.len() - usize::from(call.omits_rest));
                }
            } else if token.sym == s::VA_OPT
                && is_variadic
                && body.get(at).is_some_and(|t| t.sym == s::LPAREN)
            {
                let end = closing(body, at).unwrap_or(body.len());
                let inner = &body[at + 1..end];
                if inner.iter().any(|token| token.sym == s::VA_OPT) {
                    self.stop(call.pos, "`__VA_OPT__` can't be nested");
                } else if !self
                    .expanded_argument(call, call.arguments.len() - 1)
                    .is_empty()
                {
                    self.substitute(call, inner, out);
                }
                at = end + 1;
            } else {
                out.push(Token {
                    pos: call.pos,
                    ..token
                });
            }
            if stringifies {
                let literal = self.stringify(&out.split_off(start.min(out.len())), call.pos);
                out.push(literal);
            }
            let len = out.len();
            self.spend(if len > start { len - start } else { 1 }, call.pos);
            if start < len && joins {
                let right = out.remove(start);
                out[start - 1] = self.paste(out[start - 1], right, call.pos);
            } else if start < len {
                let flags = &mut out[start].flags;
                *flags = *flags & !SPACE | first.flags & SPACE;
            }
            if !pastes {
                left = start;
            }
        }
    }

    fn stringify(&mut self, tokens: &[Token], pos: Pos) -> Token {
        // Counting the bytes first keeps a string that doubles at each level within the limit.
        self.spend(
            tokens.iter().map(|token| self.text(token.sym).len()).sum(),
            pos,
        );
        let text = if self.stopped {
            String::new()
        } else {
            spell(tokens, &self.sources.symbols)
        };
        let literal = format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        Token {
            kind: Kind::Str,
            flags: 0,
            sym: self.sources.symbols.intern(&literal),
            pos,
        }
    }

    fn paste(&mut self, left: Token, right: Token, pos: Pos) -> Token {
        let text = [self.text(left.sym), self.text(right.sym)].concat();
        self.spend(text.len() / 8, pos);
        let both = left.flags | right.flags;
        self.note_pasted(left);
        self.note_pasted(right);
        // A name made from `float` or `double` may be any name.
        let doubt = if both & PRECISION != 0 {
            DOUBT
        } else {
            both & DOUBT
        };
        if both & PRECISION != 0 {
            self.note_alternatives(&[Token {
                kind: Kind::Punct,
                sym: s::PASTE,
                ..left
            }]);
        }
        match lex(&text, 0, &mut self.sources.symbols).tokens[..] {
            [token] if token.pos == 0 => Token {
                flags: left.flags & SPACE | doubt,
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
