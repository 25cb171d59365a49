//! The functions of a file, whose bodies are parsed when they are first needed.

use std::borrow::Cow;
use std::rc::Rc;

use crate::parse::tree::Body;
use crate::parse::{Bindings, Function, Scope, read_body};
use crate::symbols::Symbols;
use crate::token::Token;

pub(crate) struct Library<'a> {
    tokens: Cow<'a, [Token]>,
    pub(super) functions: &'a [Function],
    pub(super) symbols: &'a Symbols,
    bodies: Vec<Option<Rc<Body>>>,
    bindings: Bindings,
}

impl<'a> Library<'a> {
    pub(crate) fn new(
        tokens: Cow<'a, [Token]>,
        functions: &'a [Function],
        symbols: &'a Symbols,
    ) -> Self {
        Self {
            tokens,
            functions,
            symbols,
            bodies: vec![None; functions.len()],
            bindings: Bindings::new(symbols),
        }
    }

    pub(crate) fn body(&mut self, index: usize, scope: &mut Scope) -> Rc<Body> {
        let body = self.bodies[index].get_or_insert_with(|| {
            let function = &self.functions[index];
            let bindings = &mut self.bindings;
            let body = read_body(function, &self.tokens, self.symbols, scope, bindings);
            Rc::new(body)
        });
        body.clone()
    }
}
