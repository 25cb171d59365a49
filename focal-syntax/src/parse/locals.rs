//! The variables and other names of the function that is being parsed.

use super::scope::{Meaning, Scope};
use super::tree::{Expr, ExprKind, Slot, Variable, Writes};
use super::ty::{Shape, Ty};
use super::typing::Typing;
use crate::model::{Number, Scalar, Space};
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
    /// Whether anything so far is irregular, as [`Body`](super::tree::Body) explains.
    pub(super) is_irregular: bool,
    /// For each declaration in scope, its name and what it hides.
    in_scope: Vec<(Sym, Hidden)>,
}

enum Hidden {
    Variable(Option<Slot>),
    Meaning(Meaning),
    Tag(Option<Shape>),
}

impl Locals {
    /// No variables, as at file scope.
    pub(super) const NONE: Self = Self {
        variables: vec![],
        writes: vec![],
        bindings: Bindings(vec![]),
        is_irregular: false,
        in_scope: vec![],
    };

    /// Whether a function's body is being parsed.
    pub(super) fn exist(&self) -> bool {
        !self.bindings.0.is_empty()
    }

    pub(super) fn find(&self, name: Sym) -> Option<Slot> {
        let slots = &*self.bindings.0;
        if (name as usize) < slots.len() {
            slots[name as usize]
        } else {
            None
        }
    }

    pub(super) fn declare(&mut self, name: Sym, ty: Ty, at: usize, is_static: bool) -> Slot {
        let slot = self.variables.len();
        let is_shared = matches!(ty.qualifiers.space, Some(Space::Local | Space::Global));
        self.variables.push(Variable {
            name,
            ty,
            declared_at: at,
            is_private: !is_shared && !is_static,
            has_address_taken: false,
            is_static: is_static || ty.qualifiers.space == Some(Space::Constant),
            has_decayed: false,
        });
        let hidden = self.bindings.0[name as usize].replace(slot);
        self.in_scope.push((name, Hidden::Variable(hidden)));
        slot
    }

    /// Declares a typedef or an enum's constant in `scope`, until the end of the current block.
    pub(super) fn declare_meaning(&mut self, name: Sym, meaning: Meaning, scope: &mut Scope) {
        let variable = self.bindings.0[name as usize].take();
        self.in_scope.push((name, Hidden::Variable(variable)));
        self.in_scope
            .push((name, Hidden::Meaning(scope.meaning(name))));
        self.is_irregular = true;
        scope.declare(name, meaning);
    }

    /// The same for a tag.
    pub(super) fn declare_tag(&mut self, tag: Sym, shape: Shape, scope: &mut Scope) {
        let hidden = scope.tags.insert(tag, shape);
        self.in_scope.push((tag, Hidden::Tag(hidden)));
    }

    /// The value of `name`, if it may be a constant of a local enum. The tree must hold that value,
    /// because the name has another meaning afterwards.
    pub(super) fn enumerator(&self, name: Sym, scope: &Scope) -> Option<(i128, Scalar)> {
        if self.is_irregular
            && let Meaning::Constant { value, .. } = scope.meaning(name)
            && let Number::Int(number) = value.number
            && !scope.variables.contains_key(&name)
        {
            return Some((number, value.scalar));
        }
        None
    }

    /// The number of declarations in scope, which [`Self::leave_scope`] can return to.
    pub(super) fn scope_len(&self) -> usize {
        self.in_scope.len()
    }

    pub(super) fn leave_scope(&mut self, len: usize, scope: &mut Scope) {
        while self.in_scope.len() > len
            && let Some((name, hidden)) = self.in_scope.pop()
        {
            match hidden {
                Hidden::Variable(slot) => self.bindings.0[name as usize] = slot,
                Hidden::Meaning(meaning) => scope.declare(name, meaning),
                Hidden::Tag(Some(shape)) => _ = scope.tags.insert(name, shape),
                Hidden::Tag(None) => _ = scope.tags.remove(&name),
            }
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
            self.variables[slot].has_address_taken = true;
        }
    }

    /// Notes that the value of `operand` is used. If it is an array, it becomes a pointer.
    pub(super) fn note_value(&mut self, operand: &Expr, scope: &Scope) {
        let Some(slot) = self.root(operand) else {
            return;
        };
        let may_hold_array = matches!(
            self.variables[slot].ty.shape,
            Shape::Array(..) | Shape::Record(_)
        );
        if may_hold_array && Typing::new(&self.variables, scope).is_array(operand) {
            self.variables[slot].has_decayed = true;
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
