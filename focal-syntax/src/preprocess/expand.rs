//! Macro expansion: which names are replaced, and the rescanning of what replaces them.

use super::Preprocessor;
use super::call::Call;
use crate::limits;
use crate::symbols::{self as s, Sym};
use crate::token::{DOUBT, GAP, Kind, OPEN, PAINTED, PRECISION, Pos, SPACE, Token};

/// Tokens that are being rescanned.
pub(super) struct Context {
    tokens: Vec<Token>,
    at: usize,
    /// The macro that gave them. With none, they are expanded apart from whatever follows.
    name: Sym,
}

impl Preprocessor<'_> {
    /// Leaves the macros whose tokens are used up.
    fn leave_spent_contexts(&mut self) {
        while let Some(context) = self
            .contexts
            .pop_if(|c| c.at == c.tokens.len() && c.name != 0)
        {
            self.names[context.name as usize].is_busy = false;
        }
    }

    pub(super) fn next_unexpanded(&mut self) -> Token {
        loop {
            let [.., context] = &mut *self.contexts else {
                return self.next_in_file();
            };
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

    pub(super) fn parenthesis_follows(&mut self) -> bool {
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
                format!(
                    "macro arguments are nested deeper than the limit of {}",
                    limits::NESTING
                ),
            );
            return (vec![], 0);
        }
        let (pending, floor) = (std::mem::take(&mut self.pending), self.contexts.len());
        let (mut result, mut flags) = (Vec::with_capacity(tokens.len()), 0);
        self.contexts.push(Context {
            tokens,
            at: 0,
            name: 0,
        });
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
        let Some(definition) = definition.filter(|_| token.flags & PAINTED == 0) else {
            return false;
        };
        if definition.pos == 0 {
            *token = self.built_in(*token);
            return false;
        }
        let mut call = Call {
            definition: &definition,
            pos: token.pos,
            arguments: vec![],
            expanded: vec![],
            doubt: 0,
            omits_rest: false,
        };
        let pending = std::mem::take(&mut self.pending) | token.flags & GAP;
        if definition.params.is_some()
            && !(self.parenthesis_follows() && self.collect_arguments(&mut call))
        {
            self.pending |= pending;
            return false;
        }
        let mut tokens = Vec::with_capacity(definition.body.len());
        self.substitute(&mut call, &definition.body, &mut tokens);
        inherited |= call.doubt;
        if inherited & OPEN != 0 {
            // Another definition could use an argument that this one drops.
            call.arguments
                .iter()
                .for_each(|argument| self.note_alternatives(argument));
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
        self.contexts.push(Context {
            tokens,
            at: 0,
            name: token.sym,
        });
        true
    }

    pub(super) fn note_alternatives(&mut self, tokens: &[Token]) {
        if !self.in_condition {
            let index = self.out.tokens.len();
            self.out
                .alternatives
                .extend(tokens.iter().map(|&token| (index, token)));
        }
    }

    pub(super) fn spend(&mut self, tokens: usize, pos: Pos) {
        self.expanded += tokens;
        if self.expanded > limits::EXPANDED_TOKENS && !self.stopped {
            self.stop(
                pos,
                format!(
                    "macros expand to more than the limit of {} tokens",
                    limits::EXPANDED_TOKENS
                ),
            );
        }
    }

    /// Runs `work` with a limit of its own on expansion, and says nothing of its faults.
    pub(crate) fn tentatively<T>(
        &mut self,
        tokens: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let (faults, expanded, stopped) = (self.faults.len(), self.expanded, self.stopped);
        self.expanded = limits::EXPANDED_TOKENS - tokens;
        let result = work(self);
        let failed = self.stopped || self.faults.len() > faults;
        self.faults.truncate(faults);
        (self.expanded, self.stopped) = (expanded, stopped);
        (!failed).then_some(result)
    }
}

/// The doubt of a run of tokens, given all their flags.
pub(super) fn doubt_of(flags: u8) -> u8 {
    if flags & GAP != 0 {
        DOUBT
    } else {
        flags & DOUBT
    }
}
