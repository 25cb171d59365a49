//! The functions of a file, whose bodies are parsed when they are first needed.

use std::borrow::Cow;
use std::rc::Rc;

use crate::parse::tree::Body;
use crate::parse::{Bindings, Function, Meaning, Scope, read_body};
use crate::symbols::{self as sym, Symbols};
use crate::token::{Kind, Token};

pub(crate) struct Library<'a> {
    tokens: Cow<'a, [Token]>,
    pub(crate) functions: &'a [Function],
    pub(crate) symbols: &'a Symbols,
    bodies: Vec<Option<Rc<Body>>>,
    outlines: Vec<Option<Outline>>,
    bindings: Bindings,
}

/// What a function's tokens show, even where they can't be parsed.
#[derive(Clone)]
struct Outline {
    /// The functions that it names, as often as it does.
    callees: Rc<[usize]>,
    has_subscripts: bool,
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
            outlines: vec![None; functions.len()],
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

    /// The functions that function `index` may call. Each stands for all of its name.
    pub(crate) fn callees(&mut self, index: usize, scope: &Scope) -> Rc<[usize]> {
        self.outline(index, scope).callees.clone()
    }

    /// Whether it has a subscript, or calls a function of the file, which may have one.
    pub(super) fn has_subscripts(&mut self, index: usize, scope: &Scope) -> bool {
        let outline = self.outline(index, scope);
        outline.has_subscripts || !outline.callees.is_empty()
    }

    /// Function `index`, and the others of its name.
    pub(super) fn overloads(&self, index: usize) -> Vec<usize> {
        let function = &self.functions[index];
        if !function.is_overloaded {
            return vec![index];
        }
        let all = 0..self.functions.len();
        all.filter(|&other| self.functions[other].name == function.name)
            .collect()
    }

    fn outline(&mut self, index: usize, scope: &Scope) -> &Outline {
        self.outlines[index].get_or_insert_with(|| {
            let mut callees = vec![];
            let mut has_subscripts = false;
            for token in &self.tokens[self.functions[index].body.clone()] {
                has_subscripts |= token.sym == sym::LBRACKET;
                if let Kind::Name = token.kind
                    && let Meaning::Function(callee) = scope.meaning(token.sym)
                {
                    callees.push(callee);
                }
            }
            Outline {
                callees: callees.into(),
                has_subscripts,
            }
        })
    }
}
