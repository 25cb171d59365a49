//! Pointers, and the bounds that travel with them.
//!
//! The text for a pointer also assigns its bounds to a variable that the caller names. The caller
//! has made that variable empty, which is right for a null pointer.

use super::rewriter::{Origin, Rewriter};
use crate::model::guards::{Extent, Object};
use crate::parse::Shape;
use crate::parse::tree::{Expr, ExprKind, Slot};
use crate::symbols::Sym;
use crate::token::Kind;

/// The declaration of empty bounds.
pub(super) fn declare_bounds(name: &str) -> String {
    format!("__focal_bounds {name} = {{0}};")
}

/// `text`, after `source` is assigned to `bounds`.
pub(super) fn with_bounds(bounds: Option<&str>, source: &str, text: String) -> String {
    match bounds {
        Some(bounds) => format!("({bounds} = {source}, {text})"),
        None => text,
    }
}

impl Rewriter<'_> {
    /// The variable that holds the bounds of a pointer variable. One that other code could change
    /// has none.
    pub(super) fn shadow(&self, slot: Slot) -> Option<String> {
        let variable = &self.body().variables[slot];
        let is_pointer = matches!(variable.ty.shape, Shape::Pointer(_));
        (is_pointer && variable.is_private).then(|| format!("__focal_bounds_{slot}"))
    }

    /// The text of a pointer, which also sets `bounds`.
    pub(super) fn pointer(&mut self, pointer: &Expr, bounds: &str) -> String {
        let rewritten = self.nested(pointer, |this| this.rewrite_pointer(pointer, bounds));
        rewritten
            .unwrap_or_else(|| format!("({bounds} = __FOCAL_UNTESTED, {})", self.original(pointer)))
    }

    /// The same if `bounds` are wanted, and otherwise only its value.
    pub(super) fn pointer_or_value(&mut self, pointer: &Expr, bounds: Option<&str>) -> String {
        match bounds {
            Some(bounds) => self.pointer(pointer, bounds),
            None => self.value(pointer),
        }
    }

    fn rewrite_pointer(&mut self, pointer: &Expr, bounds: &str) -> String {
        if is_null(pointer) {
            // It would be no null pointer constant with a comma before it.
            return self.original(pointer);
        }
        if self.is_string(pointer) {
            return self.string(pointer, bounds);
        }
        if self.typing().is_array(pointer) {
            return self.unaccessed(pointer, Some(bounds));
        }
        self.has_unqualified |= self.may_be_generic(pointer);
        match &pointer.kind {
            ExprKind::Variable(slot) => match self.shadow(*slot) {
                Some(shadow) => with_bounds(Some(bounds), &shadow, self.original(pointer)),
                None => self.of_unknown_origin(pointer, bounds),
            },
            ExprKind::AddressOf(place) => self.address(place, bounds),
            ExprKind::Assign(assignment) => self.assign(pointer, assignment, Some(bounds)),
            ExprKind::Call(name, arguments) => self.call(pointer, *name, arguments, Some(bounds)),
            ExprKind::Statements(statements) => self.block_value(pointer, statements, Some(bounds)),
            // A scalar's initializer may stand in braces.
            ExprKind::List(None, _) => {
                self.with_operands(pointer, |this, only| this.pointer(only, bounds))
            }
            ExprKind::Choice(choice) => self.with_operands(pointer, |this, operand| {
                let is_arm = !std::ptr::eq(operand, &choice.test);
                this.pointer_or_value(operand, is_arm.then_some(bounds))
            }),
            _ => match self.carrier(pointer) {
                Some(carrier) => self.with_operands(pointer, |this, operand| {
                    this.pointer_or_value(operand, std::ptr::eq(operand, carrier).then_some(bounds))
                }),
                None => self.of_unknown_origin(pointer, bounds),
            },
        }
    }

    fn may_be_generic(&self, pointer: &Expr) -> bool {
        let space = |pointer: &Expr| Some(self.typing().pointee(pointer)?.qualifiers.space);
        match &pointer.kind {
            ExprKind::AddressOf(_) => false,
            ExprKind::Choice(choice) => {
                let arms = choice.first.iter().chain([&choice.second]);
                let mut arms = arms.filter(|arm| !is_null(arm));
                arms.any(|arm| space(arm) != space(pointer))
            }
            _ => space(pointer).flatten().is_none(),
        }
    }

    /// The operand that a cast, a sum or a comma expression derives its pointer from.
    fn carrier<'e>(&self, pointer: &'e Expr) -> Option<&'e Expr> {
        let operands = pointer.operands();
        let candidates = match &pointer.kind {
            ExprKind::Cast(..) | ExprKind::Chain(_) => &operands[..],
            ExprKind::Comma(_) => &operands[operands.len() - 1..],
            _ => &[],
        };
        // In `p - q + r`, only the last pointer counts.
        let mut last_first = candidates.iter().rev().copied();
        last_first.find(|operand| self.is_pointer(operand))
    }

    fn of_unknown_origin(&mut self, pointer: &Expr, bounds: &str) -> String {
        let value = self.value(pointer);
        self.anywhere(Some(bounds), value)
    }

    /// `text`, which is a pointer into any object.
    pub(super) fn anywhere(&mut self, bounds: Option<&str>, text: String) -> String {
        self.searches |= bounds.is_some();
        with_bounds(bounds, "__FOCAL_ANYWHERE", text)
    }

    pub(super) fn is_pointer(&self, expression: &Expr) -> bool {
        self.is_string(expression) || self.typing().pointee(expression).is_some()
    }

    pub(super) fn is_string(&self, expression: &Expr) -> bool {
        let first = self.file.text.tokens[expression.tokens.start];
        matches!(expression.kind, ExprKind::OtherLiteral) && first.kind == Kind::Str
    }

    /// A value that goes into memory or becomes a number. If it is a pointer, its object is
    /// remembered, so that the pointer can be tested when it comes back.
    pub(super) fn escaping(&mut self, expression: &Expr) -> String {
        // A string may initialize an array, so it must stay a literal.
        if self.typing().pointee(expression).is_none() || is_null(expression) {
            return self.value(expression);
        }
        if let ExprKind::List(..) = expression.kind {
            self.gap(expression.tokens.start, "a pointer to a compound literal");
            return self.value(expression);
        }
        let bounds = self.temporary();
        let name = self.temporary();
        let declaration = declare_bounds(&bounds);
        let ty = self.type_text(expression);
        let pointer = self.pointer(expression, &bounds);
        format!(
            "({{ {declaration} {ty} {name} = ({pointer}); \
             __focal_remember(__focal_g, {bounds}); {name}; }})"
        )
    }

    /// `&place`, with the bounds of the whole variable or buffer.
    fn address(&mut self, place: &Expr, bounds: &str) -> String {
        match self.bounds_of_root(place) {
            Some(whole) => {
                let place = self.unaccessed(place, None);
                format!("({bounds} = {whole}, &({place}))")
            }
            None => format!("&({})", self.unaccessed(place, Some(bounds))),
        }
    }

    /// A place that is not read or written: the operand of `&`, or an array. `bounds` get those of
    /// the whole variable or buffer, because real kernels step from one member to the next.
    pub(super) fn unaccessed(&mut self, place: &Expr, bounds: Option<&str>) -> String {
        if bounds.is_some()
            && let Some(whole) = self.bounds_of_root(place)
        {
            return with_bounds(bounds, &whole, self.unaccessed(place, None));
        }
        let (outer, is_through_pointer) = match self.outer_part(place) {
            Some(found) => found,
            None if is_name_or_literal(place) => return self.original(place),
            None => return self.value(place),
        };
        let rewritten = self.nested(place, |this| {
            this.with_operands(place, |this, operand| {
                if !std::ptr::eq(operand, outer) {
                    this.value(operand)
                } else if is_through_pointer {
                    this.pointer_or_value(operand, bounds)
                } else {
                    this.unaccessed(operand, bounds)
                }
            })
        });
        rewritten.unwrap_or_else(|| self.original(place))
    }

    /// The operand that `place` is a part of, or that points to it. The flag tells the latter.
    pub(super) fn outer_part<'e>(&self, place: &'e Expr) -> Option<(&'e Expr, bool)> {
        match &place.kind {
            ExprKind::Dereference(pointer) => Some((pointer, true)),
            ExprKind::Member(access) => Some((&access.whole, access.is_arrow)),
            ExprKind::Index(element) => {
                let typing = self.typing();
                let (array, _) = typing.array_and_index(element);
                Some((array, self.is_pointer(array) && !typing.is_array(array)))
            }
            _ => None,
        }
    }

    /// The bounds of the object that holds `place`, unless a pointer leads to it.
    fn bounds_of_root(&mut self, mut place: &Expr) -> Option<String> {
        while let Some((outer, is_through_pointer)) = self.outer_part(place) {
            if is_through_pointer {
                return None;
            }
            place = outer;
        }
        Some(match place.kind {
            ExprKind::Variable(slot) => self.bounds_of_variable(slot),
            ExprKind::Name(name) if self.file.scope.variables.contains_key(&name) => {
                self.bounds_of_global(name)
            }
            _ => {
                self.gap(
                    place.tokens.start,
                    "a pointer to an object that has no name",
                );
                "__FOCAL_UNTESTED".to_owned()
            }
        })
    }

    pub(super) fn bounds_of_variable(&mut self, slot: Slot) -> String {
        let variable = &self.body().variables[slot];
        let number = self.object(Origin::Variable(self.function, slot), |this| {
            this.describe_variable(variable.name, variable.ty)
        });
        named_bounds(self.file.name(variable.name), variable.ty.shape, number)
    }

    pub(super) fn bounds_of_global(&mut self, name: Sym) -> String {
        let (ty, _) = self.file.scope.variables[&name];
        let number = self.object(Origin::Global(name), |this| {
            this.describe_variable(name, ty)
        });
        named_bounds(self.file.name(name), ty.shape, number)
    }

    /// A string literal as a pointer. It is evaluated once, since two may not share their memory.
    fn string(&mut self, literal: &Expr, bounds: &str) -> String {
        let text = self.original(literal);
        let number = self.object(Origin::Literal(literal.tokens.start), |_| Object {
            name: text.trim_end().to_owned(),
            element: Some(1),
            extent: Extent::Unknown,
        });
        let name = self.temporary();
        format!(
            "({{ __FOCAL_TYPE(({text})) {name} = {text}; \
             {bounds} = __FOCAL_BOUNDS({name}, sizeof({text}), {number}); {name}; }})"
        )
    }
}

fn named_bounds(name: &str, shape: Shape, number: usize) -> String {
    let start = if let Shape::Array(..) = shape {
        ""
    } else {
        "&"
    };
    format!("__FOCAL_BOUNDS({start}{name}, sizeof({name}), {number})")
}

pub(super) fn is_name_or_literal(expression: &Expr) -> bool {
    matches!(
        expression.kind,
        ExprKind::Variable(_) | ExprKind::Name(_) | ExprKind::Integer(..) | ExprKind::OtherLiteral
    )
}

pub(super) fn is_null(expression: &Expr) -> bool {
    match &expression.kind {
        ExprKind::Integer(value, _) => *value == 0,
        ExprKind::Cast(_, operand) => is_null(operand),
        _ => false,
    }
}
