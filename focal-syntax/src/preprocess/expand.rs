//! Macro expansion: arguments, `#`, `##` and rescanning.

use super::conditional::truth;
use super::{Macro, Preprocessor};
use crate::embed::quote;
use crate::lex::lex;
use crate::limits;
use crate::symbols::{self as s, Sym};
use crate::token::{
    DOUBT, GAP, Kind, OPEN, PAINTED, PARAM_BASE, PRECISION, Pos, SPACE, Token, closing, spell,
};

/// Tokens that are being rescanned.
pub(super) struct Context {
    tokens: Vec<Token>,
    at: usize,
    /// The macro that gave them. With none, they are expanded apart from whatever follows.
    name: Sym,
}

/// One call of a macro.
struct Call<'m> {
    definition: &'m Macro,
    pos: Pos,
    arguments: Vec<Vec<Token>>,
    /// Each argument with its macros expanded, once that is needed.
    expanded: Vec<Option<Vec<Token>>>,
    doubt: u8,
}

impl Preprocessor<'_> {
    /// Leaves the macros whose tokens are used up.
    fn leave_spent_contexts(&mut self) {
        while let Some(context) = self.contexts.pop_if(|c| c.at == c.tokens.len() && c.name != 0) {
            self.names[context.name as usize].is_busy = false;
        }
    }

    pub(super) fn next_unexpanded(&mut self) -> Token {
        loop {
            let [.., context] = &mut *self.contexts else { return self.next_in_file() };
            let tokens = &*context.tokens;
            if self.stopped || context.at == tokens.len() && context.name == 0 {
                return Token::END;
            }
            if context.at == tokens.len() {
                self.leave_spent_contexts();
                continue;
            }
            let mut token = tokens[context.at];
            context.at += 1;
            let names = &*self.names;
            if (token.sym as usize) < names.len() && names[token.sym as usize].is_busy {
                token.flags |= PAINTED;
            }
            return token;
        }
    }

    fn parenthesis_follows(&mut self) -> bool {
        self.leave_spent_contexts();
        let next = match (self.contexts.last(), self.frames.last()) {
            (Some(context), _) => context.tokens.get(context.at),
            (None, frame) => frame.and_then(|frame| frame.file.lexed.tokens.get(frame.at)),
        };
        next.is_some_and(|token| token.sym == s::LPAREN)
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_unexpanded();
            if let Kind::Name = token.kind {
                let names = &*self.names;
                if token.sym == s::DEFINED && self.in_condition && self.nesting == 1 {
                    token = self.defined_operator(token);
                } else if (token.sym as usize) < names.len()
                    && names[token.sym as usize].writes > 0
                    && self.expand(&mut token)
                {
                    continue;
                }
            }
            token.flags |= self.pending;
            self.pending = 0;
            return token;
        }
    }

    /// Expands tokens by themselves. Also gives the doubt of the result, with that of anything that vanished.
    pub(crate) fn expand_apart(&mut self, tokens: Vec<Token>) -> (Vec<Token>, u8) {
        if self.nesting >= limits::NESTING {
            let pos = tokens.first().map_or(0, |token| token.pos);
            self.stop(
                pos,
                format!("macro arguments are nested deeper than the limit of {}", limits::NESTING),
            );
            return (vec![], 0);
        }
        let (pending, floor) = (std::mem::take(&mut self.pending), self.contexts.len());
        let (mut result, mut flags) = (Vec::with_capacity(tokens.len()), 0);
        self.contexts.push(Context { tokens, at: 0, name: 0 });
        self.nesting += 1;
        loop {
            let token = self.next_expanded();
            flags |= token.flags;
            if let Kind::End = token.kind {
                break;
            }
            result.push(token);
        }
        self.nesting -= 1;
        while self.contexts.len() > floor {
            let name = self.contexts.pop().map_or(0, |context| context.name);
            self.name(name).is_busy = false;
        }
        self.pending = pending;
        (result, doubt_of(flags))
    }

    /// Starts to expand the macro that `token` names, or else leaves in `token` what to emit.
    fn expand(&mut self, token: &mut Token) -> bool {
        let name = &self.names[token.sym as usize];
        let mut inherited = token.flags & (DOUBT | PRECISION);
        let definition = name.definition.clone();
        if name.doubt != 0 && definition.is_some() && !name.is_general {
            inherited |= PRECISION;
        } else if name.doubt != 0 {
            inherited |= name.doubt;
            token.flags |= name.doubt;
            self.note_alternatives(&[*token]);
        }
        let Some(definition) = definition.filter(|_| token.flags & PAINTED == 0) else { return false };
        if definition.pos == 0 {
            *token = self.built_in(*token);
            return false;
        }
        let mut call =
            Call { definition: &definition, pos: token.pos, arguments: vec![], expanded: vec![], doubt: 0 };
        let pending = std::mem::take(&mut self.pending) | token.flags & GAP;
        if definition.params.is_some() && !(self.parenthesis_follows() && self.collect_arguments(&mut call)) {
            self.pending |= pending;
            return false;
        }
        let mut tokens = Vec::with_capacity(definition.body.len());
        self.substitute(&mut call, &definition.body, &mut tokens);
        inherited |= call.doubt;
        if inherited & OPEN != 0 {
            // Another definition could use an argument that this one drops.
            call.arguments.iter().for_each(|argument| self.note_alternatives(argument));
        }
        if inherited != 0 {
            tokens.iter_mut().for_each(|token| token.flags |= inherited);
        }
        if let Some(first) = tokens.first_mut() {
            first.flags &= !SPACE;
        }
        self.pending = pending | token.flags & SPACE | inherited & DOUBT;
        self.spend(1, token.pos);
        self.names[token.sym as usize].is_busy = true;
        self.contexts.push(Context { tokens, at: 0, name: token.sym });
        true
    }

    fn note_alternatives(&mut self, tokens: &[Token]) {
        if !self.in_condition {
            let index = self.out.tokens.len();
            self.out.alternatives.extend(tokens.iter().map(|&token| (index, token)));
        }
    }

    fn spend(&mut self, tokens: usize, pos: Pos) {
        self.expanded += tokens;
        if self.expanded > limits::EXPANDED_TOKENS && !self.stopped {
            self.stop(
                pos,
                format!("macros expand to more than the limit of {} tokens", limits::EXPANDED_TOKENS),
            );
        }
    }

    /// Runs `work` with a limit of its own on expansion, and says nothing of its faults.
    pub(crate) fn tentatively<T>(&mut self, tokens: usize, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let (faults, expanded, stopped) = (self.faults.len(), self.expanded, self.stopped);
        self.expanded = limits::EXPANDED_TOKENS - tokens;
        let result = work(self);
        let failed = self.stopped || self.faults.len() > faults;
        self.faults.truncate(faults);
        (self.expanded, self.stopped) = (expanded, stopped);
        (!failed).then_some(result)
    }

    /// Reads a parenthesised list, split at its commas into at most `most` parts. Also gives its tokens' flags.
    fn parenthesised(&mut self, most: usize) -> Option<(Vec<Vec<Token>>, u8)> {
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

    fn collect_arguments(&mut self, call: &mut Call) -> bool {
        let Macro { name, is_variadic, .. } = *call.definition;
        let wanted = call.definition.params.unwrap_or(0);
        let Some((mut arguments, flags)) = self.parenthesised(if is_variadic { wanted } else { usize::MAX })
        else {
            self.stop(call.pos, format!("the arguments of macro `{}` have no closing `)`", self.text(name)));
            return false;
        };
        self.spend(arguments.iter().map(|argument| argument.len() + 1).sum(), call.pos);
        if wanted == 0 && arguments.len() == 1 && arguments[0].is_empty() {
            arguments.clear();
        } else if is_variadic && arguments.len() + 1 == wanted {
            arguments.push(vec![]);
        }
        if arguments.len() != wanted {
            let (least, count) = if is_variadic { ("at least ", wanted - 1) } else { ("", wanted) };
            let (name, plural) = (self.text(name), if count == 1 { "" } else { "s" });
            let message =
                format!("macro `{name}` takes {least}{count} argument{plural}, not {}", arguments.len());
            self.stop(call.pos, message);
            return false;
        }
        (call.expanded, call.arguments, call.doubt) = (vec![None; wanted], arguments, doubt_of(flags));
        true
    }

    fn expanded_argument<'c>(&mut self, call: &'c mut Call, index: usize) -> &'c [Token] {
        let Call { expanded, arguments, doubt, .. } = call;
        expanded[index].get_or_insert_with(|| {
            let (tokens, more) = self.expand_apart(arguments[index].clone());
            *doubt |= more;
            tokens
        })
    }

    /// Appends `body` to `out`, with the call's arguments in place.
    fn substitute(&mut self, call: &mut Call, body: &[Token], out: &mut Vec<Token>) {
        let Macro { is_variadic, params, .. } = *call.definition;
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
                // `, ## __VA_ARGS__` pastes nothing, and drops the comma if there are no such arguments.
                if joins && is_variadic && index + 1 == call.arguments.len() && out[start - 1].sym == s::COMMA
                {
                    joins = false;
                    out.truncate(out.len() - usize::from(out.len() == start));
                }
            } else if token.sym == s::VA_OPT
                && is_variadic
                && body.get(at).is_some_and(|t| t.sym == s::LPAREN)
            {
                let end = closing(body, at).unwrap_or(body.len());
                let inner = &body[at + 1..end];
                if inner.iter().any(|token| token.sym == s::VA_OPT) {
                    self.stop(call.pos, "`__VA_OPT__` can't be nested");
                } else if !self.expanded_argument(call, call.arguments.len() - 1).is_empty() {
                    self.substitute(call, inner, out);
                }
                at = end + 1;
            } else {
                out.push(Token { pos: call.pos, ..token });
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
        self.spend(tokens.iter().map(|token| self.text(token.sym).len()).sum(), pos);
        let text = if self.stopped { String::new() } else { spell(tokens, &self.sources.symbols) };
        let literal = format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        Token { kind: Kind::Str, flags: 0, sym: self.sources.symbols.intern(&literal), pos }
    }

    fn paste(&mut self, left: Token, right: Token, pos: Pos) -> Token {
        let text = [self.text(left.sym), self.text(right.sym)].concat();
        self.spend(text.len() / 8, pos);
        let both = left.flags | right.flags;
        self.note_pasted(left);
        self.note_pasted(right);
        // A name made from `float` or `double` may be any name.
        let doubt = if both & PRECISION != 0 { DOUBT } else { both & DOUBT };
        if both & PRECISION != 0 {
            self.note_alternatives(&[Token { kind: Kind::Punct, sym: s::PASTE, ..left }]);
        }
        match lex(&text, 0, &mut self.sources.symbols).tokens[..] {
            [token] if token.pos == 0 => Token { flags: left.flags & SPACE | doubt, pos, ..token },
            _ => {
                self.fault(pos, format!("`##` makes `{text}`, which is not one token"));
                left
            }
        }
    }

    /// The value of a macro that the preprocessor computes.
    fn built_in(&mut self, token: Token) -> Token {
        let (kind, text) = match (token.sym, self.frames.last()) {
            (s::LINE_MACRO, Some(frame)) => (Kind::Number, frame.line(token.pos).to_string()),
            (s::FILE_MACRO, Some(frame)) => (Kind::Str, quote(&frame.name)),
            (s::COUNTER, Some(_)) => {
                self.counter += 1;
                (Kind::Number, (self.counter - 1).to_string())
            }
            (s::HAS_INCLUDE..=s::HAS_EXTENSION, Some(_)) => {
                let operand = self.parenthesis_follows().then(|| self.parenthesised(1)).flatten();
                let Some((operand, _)) = operand else { return token };
                return match token.sym {
                    s::HAS_INCLUDE | s::HAS_INCLUDE_NEXT => {
                        truth(token, self.has_include(token, &operand[0]), 0)
                    }
                    _ => {
                        let name = spell(&operand[0], &self.sources.symbols);
                        let known = ["aligned", "packed", "reqd_work_group_size", "ext_vector_type"];
                        truth(
                            token,
                            token.sym == s::HAS_ATTRIBUTE && known.contains(&name.trim_matches('_')),
                            DOUBT,
                        )
                    }
                };
            }
            _ => return token,
        };
        // A device counts again, in the branches that it takes.
        let doubt = if token.sym == s::COUNTER { DOUBT } else { 0 };
        Token { kind, sym: self.sources.symbols.intern(&text), flags: token.flags | doubt, ..token }
    }
}

/// The doubt of a run of tokens, given all their flags.
fn doubt_of(flags: u8) -> u8 {
    if flags & GAP != 0 { DOUBT } else { flags & DOUBT }
}
