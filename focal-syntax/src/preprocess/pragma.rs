//! The pragmas that change how a file is read. The others are the device's.

use super::Preprocessor;
use crate::lex::lex;
use crate::parse::integer_literal;
use crate::symbols as s;
use crate::token::{DOUBT, GAP, Kind, Token};

impl Preprocessor<'_> {
    pub(super) fn pragma_operator(&mut self, operator: Token) {
        let [open, literal, close] = [(); 3].map(|()| self.next_expanded());
        if (open.sym, literal.kind, close.sym) != (s::LPAREN, Kind::Str, s::RPAREN) {
            return self.stop(operator.pos, "`_Pragma` needs a string in parentheses");
        }
        self.pending |= (operator.flags | open.flags | literal.flags | close.flags) & (DOUBT | GAP);
        let mut tokens = lex(&self.unquote(literal.sym), 0, &mut self.sources.symbols).tokens;
        tokens.retain(|token| !matches!(token.kind, Kind::Directive | Kind::Newline));
        tokens.iter_mut().for_each(|token| token.pos = operator.pos);
        self.pragma(&tokens);
    }

    pub(super) fn pragma(&mut self, tokens: &[Token]) {
        let [word, operands @ ..] = tokens else {
            return;
        };
        match (self.text(word.sym), operands) {
            ("once", _) => self.mark_once(),
            ("pack", _) => self.pack(operands),
            (verb @ ("push_macro" | "pop_macro"), [_, name, _]) if name.kind == Kind::Str => {
                let (pushes, name) = (verb == "push_macro", self.unquote(name.sym));
                let sym = self.sources.symbols.intern(&name);
                if pushes {
                    let definition = self.name(sym).definition.clone();
                    self.macro_stack.push((sym, definition));
                } else if let Some(index) =
                    self.macro_stack.iter().rposition(|saved| saved.0 == sym)
                {
                    let definition = self.macro_stack.remove(index).1;
                    let name = self.name(sym);
                    (name.definition, name.doubt, name.is_general) = (definition, DOUBT, true);
                    name.writes += 1;
                }
            }
            _ => {}
        }
    }

    /// As in clang, a `#pragma pack` that is malformed is ignored.
    fn pack(&mut self, operands: &[Token]) {
        let operands = self.expand_apart(operands.to_vec()).0;
        let [open, inner @ .., close] = &operands[..] else {
            return;
        };
        if (open.sym, close.sym) != (s::LPAREN, s::RPAREN) {
            return;
        }
        let value = match inner.last().filter(|last| last.kind == Kind::Number) {
            Some(number) => match integer_literal(self.text(number.sym)) {
                Some((value @ (0 | 1 | 2 | 4 | 8 | 16), _)) => Some(value as u64),
                _ => return,
            },
            None => None,
        };
        let label = inner
            .get(2)
            .filter(|label| label.is_name())
            .map_or(0, |label| label.sym);
        let mut current = self.out.packs.last().map_or(0, |pack| pack.1);
        match inner.first().map(|verb| self.text(verb.sym)) {
            None => current = 0,
            Some("push") => self.pack_stack.push((label, current)),
            Some("pop") => {
                if let Some(index) = self
                    .pack_stack
                    .iter()
                    .rposition(|saved| label == 0 || saved.0 == label)
                {
                    current = self.pack_stack[index].1;
                    self.pack_stack.truncate(index);
                }
            }
            Some(_) if inner.len() == 1 => {}
            Some(_) => return,
        }
        self.out
            .packs
            .push((self.out.tokens.len(), value.unwrap_or(current)));
    }
}
