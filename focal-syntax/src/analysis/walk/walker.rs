//! The state of a walk: the values of the variables, the guards, and the uses so far.

use std::rc::Rc;

use super::allowance::Allowance;
use super::library::Library;
use super::value::Value;
use crate::analysis::term::{FALSE, TRUE, Term, TermId, Terms};
use crate::analysis::uses::{Reach, Uses};
use crate::integer::arithmetic::Arithmetic;
use crate::integer::operation::Operation;
use crate::parse::Scope;
use crate::parse::tree::Body;

/// The most statements, expressions and calls inside one another.
pub(super) const MOST_DEPTH: u32 = 100;

/// One call of a function.
pub(super) struct Frame {
    pub(super) body: Rc<Body>,
    /// The value of each variable.
    pub(super) values: Vec<Value>,
    /// The number of guards at its start.
    pub(super) first_guard: usize,
    /// The condition and the value of each `return` so far.
    pub(super) returns: Vec<(TermId, Value)>,
    /// The number of open loops, switches, `&&` and `||`, all of which can be left part-way.
    pub(super) open_jumps: u32,
}

impl Frame {
    pub(super) fn new(body: Rc<Body>, first_guard: usize) -> Self {
        Self {
            values: vec![Value::Unknown; body.variables.len()],
            body,
            first_guard,
            returns: vec![],
            open_jumps: 0,
        }
    }
}

pub(super) struct Walker<'a, 'f> {
    pub(super) library: &'a mut Library<'f>,
    pub(super) scope: &'a mut Scope,
    pub(super) terms: &'a mut Terms,
    pub(super) frame: Frame,
    /// The conditions under which a work-item gets here. The last is [`FALSE`] if none does.
    pub(super) guards: Vec<TermId>,
    pub(super) uses: Uses,
    /// For each parameter, the size of what it points to.
    pub(super) element_sizes: Vec<u64>,
    pub(super) allowance: &'a mut Allowance,
    pub(super) depth: u32,
    /// Whether a part of the body was too deep, so that nothing after it is known.
    pub(super) gave_up: bool,
}

impl<'a, 'f> Walker<'a, 'f> {
    /// A walker at the start of the kernel at `index`, whose parameters have no values yet.
    pub(super) fn new(
        library: &'a mut Library<'f>,
        index: usize,
        param_count: usize,
        scope: &'a mut Scope,
        terms: &'a mut Terms,
        allowance: &'a mut Allowance,
    ) -> Self {
        Self {
            frame: Frame::new(library.body(index, scope), 0),
            allowance,
            library,
            scope,
            terms,
            guards: vec![],
            uses: Uses::new(param_count),
            element_sizes: vec![0; param_count],
            depth: 0,
            gave_up: false,
        }
    }

    pub(super) fn is_reached(&self) -> bool {
        !matches!(*self.guards, [.., FALSE])
    }

    /// Goes on only with the work-items for which `condition` holds.
    pub(super) fn assume(&mut self, condition: TermId) {
        if condition == TRUE || !self.is_reached() {
            return;
        }
        match self.conjuncts(condition) {
            Some((first, second)) => {
                self.assume(first);
                self.assume(second);
            }
            None => self.guards.push(condition),
        }
    }

    /// The two conditions that must both hold, if `condition` is `a && b` or `!(a || b)`.
    fn conjuncts(&mut self, condition: TermId) -> Option<(TermId, TermId)> {
        let terms = &mut *self.terms;
        match terms[condition].term {
            Term::Binary(Operation::Min, left, right) if terms.are_conditions(left, right) => {
                Some((left, right))
            }
            Term::Not(inner) => match terms[inner].term {
                Term::Binary(Operation::Max, left, right) if terms.are_conditions(left, right) => {
                    Some((terms.not(left), terms.not(right)))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// Goes on with some of the work-items, without knowing which.
    pub(super) fn assume_unknown(&mut self) {
        let condition = self.terms.opaque();
        self.assume(condition);
    }

    pub(super) fn note_use(&mut self, param: usize, reach: Reach) {
        if self.is_reached() && !self.gave_up {
            self.uses.add(param, reach, &self.guards, self.terms);
        }
    }

    /// Goes one level deeper. Returns false, and gives up, if that could overflow the stack.
    pub(super) fn descend(&mut self) -> bool {
        if self.gave_up || self.depth >= MOST_DEPTH {
            self.gave_up = true;
            return false;
        }
        self.depth += 1;
        true
    }
}
