//! The state of a walk: the values of the variables, the guards, and the uses so far.

use std::rc::Rc;

use super::allowance::Allowance;
use super::insight::Insight;
use super::library::Library;
use super::sites::Sites;
use super::value::Value;
use crate::analysis::term::{FALSE, TRUE, TermId, Terms};
use crate::analysis::uses::Uses;
use crate::parse::Scope;
use crate::parse::tree::{Body, Slot};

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
    /// Variables that may point into a parameter's buffer at a time when we don't follow them.
    pub(super) strays: Vec<(Slot, usize)>,
    /// The pointer variables that were read at such a time.
    pub(super) stray_reads: Vec<Slot>,
}

impl Frame {
    pub(super) fn new(body: Rc<Body>, first_guard: usize) -> Self {
        Self {
            values: vec![Value::Unknown; body.variables.len()],
            body,
            first_guard,
            returns: vec![],
            open_jumps: 0,
            strays: vec![],
            stray_reads: vec![],
        }
    }
}

pub(super) struct Walker<'a, 'f> {
    pub(super) library: &'a mut Library<'f>,
    pub(super) scope: &'a mut Scope,
    pub(super) terms: &'a mut Terms,
    pub(super) kernel: Rc<Body>,
    pub(super) frame: Frame,
    /// The conditions under which a work-item gets here. The last is [`FALSE`] if none does.
    pub(super) guards: Vec<TermId>,
    pub(super) uses: Uses,
    pub(super) sites: Sites,
    pub(super) insight: Insight,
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
        insight: Insight,
    ) -> Self {
        let kernel = library.body(index, scope);
        Self {
            frame: Frame::new(kernel.clone(), 0),
            kernel,
            allowance,
            library,
            scope,
            terms,
            guards: vec![],
            uses: Uses::new(param_count),
            sites: Sites::default(),
            insight,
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
        match self.terms.conjuncts(condition) {
            Some((first, second)) => {
                self.assume(first);
                self.assume(second);
            }
            None => self.guards.push(condition),
        }
    }

    /// Goes on with some of the work-items, without knowing which.
    pub(super) fn assume_unknown(&mut self) {
        let condition = self.terms.opaque();
        self.assume(condition);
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
