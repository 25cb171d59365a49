//! The variables of the function that is being parsed.

use super::tree::{Expr, ExprKind, Slot, Variable, Writes};
use super::ty::{Shape, Ty};
use crate::model::Space;
use crate::symbols::{Sym, Symbols};

/// For each symbol, the variable that it names. One table serves all the bodies of a file, because
/// making a new one for each would take quadratic time.
#[derive(Default)]
pub(crate) struct Bindings(Vec<Option<Slot>>);

impl Bindings {
    pub(crate) fn new(symbols: &Symbols) -> Self {
        Self(vec![None; symbols.len()])
    }
}

pub(super) struct Locals {
    pub(super) variables: Vec<Variable>,
    /// The variable of each assignment so far.
    pub(super) writes: Vec<Slot>,
    pub(super) bindings: Bindings,
    /// For each declaration in scope, its name and the variable that it hides.
    in_scope: Vec<(Sym, Option<Slot>)>,
}

impl Locals {
    /// No variables, as at file scope.
    pub(super) const NONE: Self = Self {
        variables: vec![],
        writes: vec![],
        bindings: Bindings(vec![]),
        in_scope: vec![],
    };

    pub(super) fn find(&self, name: Sym) -> Option<Slot> {
        let slots = &*self.bindings.0;
        if (name as usize) < slots.len() {
            slots[name as usize]
        } else {
            None
        }
    }

    pub(super) fn declare(&mut self, name: Sym, ty: Ty, is_static: bool) -> Slot {
        let slot = self.variables.len();
        let is_shared = matches!(ty.qualifiers.space, Some(Space::Local | Space::Global));
        self.variables.push(Variable {
            name,
            ty,
            is_private: !is_shared && !is_static,
        });
        let hidden = self.bindings.0[name as usize].replace(slot);
        self.in_scope.push((name, hidden));
        slot
    }

    /// The number of declarations in scope, which [`Self::leave_scope`] can return to.
    pub(super) fn scope_len(&self) -> usize {
        self.in_scope.len()
    }

    pub(super) fn leave_scope(&mut self, len: usize) {
        while self.in_scope.len() > len
            && let Some((name, hidden)) = self.in_scope.pop()
        {
            self.bindings.0[name as usize] = hidden;
        }
    }

    /// Notes an assignment to `target`, and returns the variable that it changes.
    pub(super) fn note_write(&mut self, target: &Expr) -> Option<Slot> {
        let slot = self.root(target)?;
        self.writes.push(slot);
        Some(slot)
    }

    /// Notes that the address of `operand` is taken, so that a pointer may change it.
    pub(super) fn note_address(&mut self, operand: &Expr) {
        if let Some(slot) = self.root(operand) {
            self.variables[slot].is_private = false;
        }
    }

    pub(super) fn writes_since(&self, start: usize) -> Writes {
        start..self.writes.len()
    }

    /// The variable that an lvalue is, or is a part of.
    fn root(&self, lvalue: &Expr) -> Option<Slot> {
        match &lvalue.kind {
            ExprKind::Variable(slot) => Some(*slot),
            ExprKind::Member(access) if !access.is_arrow => self.root(&access.whole),
            ExprKind::Index(element) => {
                let slot = self.root(&element.array)?;
                let is_pointer = matches!(self.variables[slot].ty.shape, Shape::Pointer(_));
                (!is_pointer).then_some(slot)
            }
            _ => None,
        }
    }
}
