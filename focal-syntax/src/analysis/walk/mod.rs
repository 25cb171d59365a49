//! Runs a kernel's body on formulas in place of numbers, and notes each use of its buffers and images.
//!
//! A use comes with the conditions under which a work-item gets there. Where a pointer's value is lost sight of,
//! its parameter is marked as not accounted for.

mod call;
mod expression;
mod loops;
mod memory;
mod statement;
mod value;

use std::rc::Rc;

use value::Value;

use super::body::{self, Body, Slot};
use super::term::{FALSE, Id, TRUE, Term, Terms};
use super::uses::{Reach, Uses};
use crate::integer::operation::Operation;
use crate::parse::{Function, Scope};
use crate::symbols::Symbols;
use crate::token::Token;

/// The tokens of called functions that are followed for each token of a kernel, and for any kernel.
const CALL_TOKENS: (usize, usize) = (2, 1500);
/// Statements, expressions and calls inside one another.
const MOST_DEPTH: u32 = 100;

/// A file's functions, each read when it is first needed.
pub(super) struct Library<'a> {
    tokens: &'a [Token],
    functions: &'a [Function],
    symbols: &'a Symbols,
    bodies: Vec<Option<Rc<Body>>>,
    bindings: Vec<Option<Slot>>,
}

impl<'a> Library<'a> {
    pub(super) fn new(
        tokens: &'a [Token],
        functions: &'a [Function],
        symbols: &'a Symbols,
    ) -> Self {
        let (bodies, bindings) = (vec![None; functions.len()], vec![None; symbols.len()]);
        Self {
            tokens,
            functions,
            symbols,
            bodies,
            bindings,
        }
    }

    fn body(&mut self, index: usize, scope: &mut Scope) -> Rc<Body> {
        let function = &self.functions[index];
        let read = || {
            Rc::new(body::read(
                function,
                self.tokens,
                self.symbols,
                scope,
                &mut self.bindings,
            ))
        };
        self.bodies[index].get_or_insert_with(read).clone()
    }

    /// The uses that the kernel at `index` makes of its `count` parameters.
    pub(super) fn uses(
        &mut self,
        index: usize,
        count: usize,
        scope: &mut Scope,
        terms: &mut Terms,
    ) -> Uses {
        let body = self.body(index, scope);
        let call_tokens = self.functions[index].body.len() * CALL_TOKENS.0 + CALL_TOKENS.1;
        let mut walker = Walker {
            library: self,
            scope,
            terms,
            frame: Frame::new(body.clone(), 0),
            guards: vec![],
            uses: Uses::new(count),
            element_sizes: vec![0; count],
            call_tokens,
            jumps: 0,
            depth: 0,
            is_lost: false,
        };
        for slot in 0..body.parameter_count.min(count) {
            let value = walker.parameter(slot);
            walker.set(slot, value);
        }
        body.statements
            .iter()
            .for_each(|statement| walker.run(statement));
        if walker.is_lost || !body.is_whole {
            (0..count).for_each(|param| walker.uses.lose(param));
        }
        walker.uses
    }
}

/// One call of a function.
struct Frame {
    body: Rc<Body>,
    values: Vec<Value>,
    /// The number of guards at its start.
    first_guard: usize,
    /// The condition and the value of each `return` so far.
    returns: Vec<(Id, Value)>,
}

impl Frame {
    fn new(body: Rc<Body>, first_guard: usize) -> Self {
        Self {
            values: vec![Value::Unknown; body.variables.len()],
            body,
            first_guard,
            returns: vec![],
        }
    }
}

struct Walker<'a, 'f> {
    library: &'a mut Library<'f>,
    scope: &'a mut Scope,
    terms: &'a mut Terms,
    frame: Frame,
    /// The conditions under which a work-item gets here. They end in [`FALSE`] if none does.
    guards: Vec<Id>,
    uses: Uses,
    /// By parameter, the bytes of what it points to.
    element_sizes: Vec<u64>,
    call_tokens: usize,
    /// The open constructs that can be left part-way: loops, switches, `&&` and `||`.
    jumps: u32,
    depth: u32,
    /// Whether a part of the body was passed over, so that nothing after it is known.
    is_lost: bool,
}

impl Walker<'_, '_> {
    fn is_reached(&self) -> bool {
        !matches!(*self.guards, [.., FALSE])
    }

    /// Goes on only with the work-items for which `condition` holds.
    fn assume(&mut self, condition: Id) {
        let parts = match self.terms[condition].term {
            _ if condition == TRUE || !self.is_reached() => return,
            Term::Binary(Operation::Min, a, b) if self.terms.are_conditions(a, b) => [a, b],
            Term::Not(inner) => match self.terms[inner].term {
                Term::Binary(Operation::Max, a, b) if self.terms.are_conditions(a, b) => {
                    [self.terms.not(a), self.terms.not(b)]
                }
                _ => return self.guards.push(condition),
            },
            _ => return self.guards.push(condition),
        };
        parts.into_iter().for_each(|part| self.assume(part));
    }

    /// From here on, only running the kernel would tell which work-items are left.
    fn assume_anything(&mut self) {
        let condition = self.terms.opaque();
        self.assume(condition);
    }

    fn note(&mut self, param: usize, reach: Reach) {
        if self.is_reached() && !self.is_lost {
            self.uses.add(param, reach, &self.guards, self.terms);
        }
    }

    /// Goes one level deeper, unless that could overflow the stack.
    fn descend(&mut self) -> bool {
        self.is_lost |= self.depth >= MOST_DEPTH;
        self.depth += u32::from(!self.is_lost);
        !self.is_lost
    }
}
