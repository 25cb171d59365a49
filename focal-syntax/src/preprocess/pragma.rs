//! The pragmas that change how a file is read. The others are left to the device.

use super::macros::Presence;
use super::preprocessor::Preprocessor;
use crate::lex::lex;
use crate::parse::integer_literal;
use crate::symbols::{self as sym, Sym};
use crate::token::{DOUBT, GAP, Kind, Token, spell};

/// The most tokens that the macros in one pragma may expand to.
const MOST_PRAGMA_TOKENS: usize = 1 << 12;

impl Preprocessor<'_> {
    /// Reads the operand of `_Pragma`, and carries it out.
    pub(super) fn pragma_operator(&mut self, operator: Token) {
        let open = self.next_expanded();
        let literal = self.next_expanded();
        let close = self.next_expanded();
        if open.sym != sym::LPAREN || literal.kind != Kind::Str || close.sym != sym::RPAREN {
            return self.stop(operator.pos, "`_Pragma` needs a string in parentheses");
        }
        let flags = operator.flags | open.flags | literal.flags | close.flags;
        self.pending_flags |= flags & (DOUBT | GAP);
        let mut tokens = lex(&self.unquote(literal.sym), 0, &mut self.sources.symbols).tokens;
        tokens.retain(|token| !matches!(token.kind, Kind::Directive | Kind::Newline));
        for token in &mut tokens {
            token.pos = operator.pos;
        }
        self.pragma(&tokens);
    }

    pub(super) fn pragma(&mut self, tokens: &[Token]) {
        let [word, operands @ ..] = tokens else {
            return;
        };
        match self.text(word.sym) {
            "once" => self.mark_once(),
            "push_macro" => self.push_macro(operands),
            "pop_macro" => self.pop_macro(operands),
            "pack" => {
                self.keep_pragma(*word, operands);
                self.pack(operands);
            }
            _ => self.keep_pragma(*word, operands),
        }
    }

    /// Keeps a pragma for a rewritten text, in which no macro of the user's is defined.
    fn keep_pragma(&mut self, word: Token, operands: &[Token]) {
        if !self.options.rewrites() {
            return;
        }
        let mut operands = operands.to_vec();
        if !matches!(self.text(word.sym), "OPENCL" | "STDC") {
            let expand = |this: &mut Self| this.expand_apart(operands.clone()).0;
            operands = self
                .tentatively(MOST_PRAGMA_TOKENS, expand)
                .unwrap_or(operands);
        }
        let operands = spell(&operands, &self.sources.symbols);
        let pragma = format!("#pragma {} {operands}", self.text(word.sym));
        self.out.directives.push((self.out.tokens.len(), pragma));
    }

    /// The macro that the operands `("NAME")` name.
    fn quoted_macro(&mut self, operands: &[Token]) -> Option<Sym> {
        match operands {
            [_, literal, _] if literal.kind == Kind::Str => {
                let name = self.unquote(literal.sym);
                Some(self.sources.symbols.intern(&name))
            }
            _ => None,
        }
    }

    fn push_macro(&mut self, operands: &[Token]) {
        if let Some(sym) = self.quoted_macro(operands) {
            let definition = self.name(sym).definition.clone();
            self.macro_stack.push((sym, definition));
        }
    }

    fn pop_macro(&mut self, operands: &[Token]) {
        if let Some(sym) = self.quoted_macro(operands)
            && let Some(index) = self
                .macro_stack
                .iter()
                .rposition(|(saved, _)| *saved == sym)
        {
            let (_, definition) = self.macro_stack.remove(index);
            let name = self.name(sym);
            name.definition = definition;
            // The doubt about the saved definition was not saved, so assume the worst.
            name.doubt = DOUBT;
            name.is_general = true;
            name.presence = Presence::InDoubt;
            name.writes += 1;
        }
    }

    /// `#pragma pack(verb, label, value)`, in which each part may be left out. As in clang, one
    /// that is malformed is ignored.
    fn pack(&mut self, operands: &[Token]) {
        let (operands, _) = self.expand_apart(operands.to_vec());
        let inner = match &operands[..] {
            [open, inner @ .., close] if open.sym == sym::LPAREN && close.sym == sym::RPAREN => {
                inner
            }
            _ => return,
        };
        let mut value = None;
        if let Some(last) = inner.last()
            && last.kind == Kind::Number
        {
            match integer_literal(self.text(last.sym)) {
                Some((number @ (0 | 1 | 2 | 4 | 8 | 16), _)) => value = Some(number as u64),
                _ => return,
            }
        }
        let label = match inner.get(2) {
            Some(label) if label.is_name() => label.sym,
            _ => sym::NONE,
        };
        let mut current = self.out.packs.last().map_or(0, |&(_, limit)| limit);
        match inner.first().map(|verb| self.text(verb.sym)) {
            None => current = 0,
            Some("push") => self.pack_stack.push((label, current)),
            Some("pop") => current = self.pop_pack(label).unwrap_or(current),
            Some(_) if inner.len() == 1 => {}
            Some(_) => return,
        }
        let next_token = self.out.tokens.len();
        self.out.packs.push((next_token, value.unwrap_or(current)));
    }

    /// Pops the saved values down to the one with `label`, or just one if there is no label.
    fn pop_pack(&mut self, label: Sym) -> Option<u64> {
        let mut saved = self.pack_stack.iter();
        let index = saved.rposition(|&(own, _)| label == sym::NONE || own == label)?;
        let (_, value) = self.pack_stack[index];
        self.pack_stack.truncate(index);
        Some(value)
    }
}
