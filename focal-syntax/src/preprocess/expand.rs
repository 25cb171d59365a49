//! Macro expansion: which names are replaced, and how the replacement is scanned again.

use super::call::Call;
use super::preprocessor::Preprocessor;
use super::stacks::Context;
use crate::limits;
use crate::symbols as sym;
use crate::token::{DOUBT, GAP, Kind, OPEN, PAINTED, PRECISION, Pos, SPACE, Token, doubt_of};

impl Preprocessor<'_> {
    /// Leaves the macros whose tokens are used up.
    fn leave_finished_macros(&mut self) {
        let is_finished =
            |context: &mut Context| context.at == context.tokens.len() && context.name != sym::NONE;
        while let Some(context) = self.contexts.pop_if(is_finished) {
            self.names[context.name as usize].is_being_expanded = false;
        }
    }

    pub(super) fn next_unexpanded(&mut self) -> Token {
        loop {
            let [.., context] = &mut *self.contexts else {
                return self.next_in_file();
            };
            let tokens = &*context.tokens;
            let is_finished = context.at == tokens.len();
            if self.stopped || (is_finished && context.name == sym::NONE) {
                return Token::END;
            }
            if is_finished {
                self.leave_finished_macros();
                continue;
            }
            let mut token = tokens[context.at];
            context.at += 1;
            let names = &*self.names;
            if (token.sym as usize) < names.len() && names[token.sym as usize].is_being_expanded {
                token.flags |= PAINTED;
            }
            return token;
        }
    }

    pub(super) fn parenthesis_follows(&mut self) -> bool {
        self.leave_finished_macros();
        let next = if let Some(context) = self.contexts.last() {
            context.tokens.get(context.at)
        } else if let Some(frame) = self.frames.last() {
            frame.file.lexed.tokens.get(frame.at)
        } else {
            None
        };
        next.is_some_and(|token| token.sym == sym::LPAREN)
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let mut token = self.next_unexpanded();
            if let Kind::Name = token.kind {
                if self.in_condition && token.flags & PAINTED == 0 {
                    self.settle_value(token.sym);
                }
                let names = &*self.names;
                let index = token.sym as usize;
                // Inside a macro's arguments, which are nested deeper, `defined` is a plain name.
                if token.sym == sym::DEFINED && self.in_condition && self.nesting == 1 {
                    token = self.defined_operator(token);
                } else if index < names.len() && names[index].writes > 0 && self.expand(&mut token)
                {
                    continue;
                }
            }
            token.flags |= self.pending_flags;
            self.pending_flags = 0;
            return token;
        }
    }

    /// Expands `tokens` apart from the text around them. Also gives the doubt of the result, which
    /// includes that of any macro that expanded to nothing.
    pub(crate) fn expand_apart(&mut self, tokens: Vec<Token>) -> (Vec<Token>, u8) {
        if self.nesting >= limits::NESTING {
            let limit = limits::NESTING;
            let message = format!("macro arguments are nested deeper than the limit of {limit}");
            self.stop(tokens.first().map_or(0, |token| token.pos), message);
            self.is_past_limit = true;
            return (vec![], 0);
        }
        let outer_flags = std::mem::take(&mut self.pending_flags);
        let outer_contexts = self.contexts.len();
        let mut result = Vec::with_capacity(tokens.len());
        let mut all_flags = 0;
        self.contexts.push(Context {
            tokens,
            at: 0,
            name: sym::NONE,
        });
        self.nesting += 1;
        loop {
            let token = self.next_expanded();
            all_flags |= token.flags;
            if let Kind::End = token.kind {
                break;
            }
            result.push(token);
        }
        self.nesting -= 1;
        // After a fault, some macros may still be open.
        while self.contexts.len() > outer_contexts
            && let Some(context) = self.contexts.pop()
        {
            self.name(context.name).is_being_expanded = false;
        }
        self.pending_flags = outer_flags;
        (result, doubt_of(all_flags))
    }

    /// Starts to expand the macro that `token` names. Returns false if there is nothing to scan
    /// again, and `token` is then what comes next.
    fn expand(&mut self, token: &mut Token) -> bool {
        if self.options.rewrites() && self.is_left_to_device(token.sym) {
            return false;
        }
        let name = &mut self.names[token.sym as usize];
        name.was_used = true;
        let definition = name.definition.clone();
        // The flags that every token of the replacement gets.
        let mut inherited = token.flags & (DOUBT | PRECISION);
        if name.doubt != 0 && definition.is_some() && !name.is_general {
            inherited |= PRECISION;
        } else if name.doubt != 0 {
            inherited |= name.doubt;
            token.flags |= name.doubt;
            self.note_alternatives(&[*token]);
        }
        let definition = match definition {
            Some(definition) if token.flags & PAINTED == 0 => definition,
            _ => return false,
        };
        if definition.is_computed() {
            *token = self.computed_value(*token);
            return false;
        }

        let mut call = Call::new(&definition, token.pos);
        let flags_before = std::mem::take(&mut self.pending_flags) | (token.flags & GAP);
        if definition.params.is_some() {
            let is_called = self.parenthesis_follows() && self.collect_arguments(&mut call);
            if !is_called {
                self.pending_flags |= flags_before;
                return false;
            }
        }
        let mut tokens = Vec::with_capacity(definition.body.len());
        self.substitute(&mut call, &definition.body, &mut tokens);
        inherited |= call.doubt;
        if inherited & OPEN != 0 {
            // Another definition could use an argument that this one drops.
            for argument in &call.arguments {
                self.note_alternatives(argument);
            }
        }
        if inherited != 0 {
            for token in &mut tokens {
                token.flags |= inherited;
            }
        }
        // The space before the call replaces that before the body.
        if let Some(first) = tokens.first_mut() {
            first.flags &= !SPACE;
        }
        self.pending_flags = flags_before | (token.flags & SPACE) | (inherited & DOUBT);
        self.spend(1, token.pos);
        self.names[token.sym as usize].is_being_expanded = true;
        self.contexts.push(Context {
            tokens,
            at: 0,
            name: token.sym,
        });
        true
    }

    /// Counts `token_count` tokens towards the limit on expansion.
    pub(super) fn spend(&mut self, token_count: usize, pos: Pos) {
        self.expanded += token_count;
        if self.expanded > limits::EXPANDED_TOKENS && !self.stopped {
            let limit = limits::EXPANDED_TOKENS;
            let message = format!("macros expand to more than the limit of {limit} tokens");
            self.stop(pos, message);
            self.is_past_limit = true;
        }
    }

    /// Runs `work`, which may expand `most_tokens` tokens. If it has a fault, the result is `None`
    /// and the fault is not reported.
    pub(crate) fn tentatively<T>(
        &mut self,
        most_tokens: usize,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let fault_count = self.faults.len();
        let expanded = self.expanded;
        let stopped = self.stopped;
        let is_past_limit = self.is_past_limit;
        self.expanded = limits::EXPANDED_TOKENS - most_tokens;
        let result = work(self);
        let has_failed = self.stopped || self.faults.len() > fault_count;
        self.faults.truncate(fault_count);
        self.expanded = expanded;
        self.stopped = stopped;
        self.is_past_limit = is_past_limit;
        (!has_failed).then_some(result)
    }
}
