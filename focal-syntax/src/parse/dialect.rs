//! The places where an expression can stand, and which parts of C each of them allows.

use crate::symbols::{self as sym, Sym};

/// A subset of C's expressions. All of them have parentheses and every binary operator.
#[derive(Clone, Copy)]
pub(crate) enum Dialect {
    /// An expression in a function's body.
    Body,
    /// A constant: an array's length, an enum's value, or the body of a macro.
    Constant,
    /// The operand of `sizeof` or `typeof` in a constant or a declaration. Only its type matters,
    /// so it may also name a variable or a part of one.
    Unevaluated,
    /// The condition of an `#if`, in which every integer has 64 bits.
    Condition,
    /// The condition of a `@requires`. It has no types and no keywords.
    Contract,
}

impl Dialect {
    /// Whether the parser itself evaluates such expressions.
    pub(super) fn is_constant(self) -> bool {
        matches!(self, Self::Constant | Self::Unevaluated | Self::Condition)
    }

    pub(super) fn has_keywords(self) -> bool {
        !matches!(self, Self::Contract)
    }

    pub(super) fn has_prefix(self, operator: Sym) -> bool {
        match operator {
            sym::MINUS | sym::NOT => true,
            sym::PLUS | sym::TILDE => !matches!(self, Self::Contract),
            sym::SIZEOF..=sym::OFFSETOF | sym::EXTENSION => self.has_keywords(),
            sym::STAR => matches!(self, Self::Body | Self::Unevaluated),
            sym::AMP | sym::INC | sym::DEC => matches!(self, Self::Body),
            _ => false,
        }
    }

    pub(super) fn has_suffix(self, operator: Sym) -> bool {
        match operator {
            sym::LBRACKET | sym::DOT | sym::ARROW => matches!(self, Self::Body | Self::Unevaluated),
            sym::INC | sym::DEC => matches!(self, Self::Body),
            _ => false,
        }
    }

    /// Whether it has literals that are not integers.
    pub(super) fn has_other_literals(self) -> bool {
        !matches!(self, Self::Contract)
    }

    /// Whether it has `?:`.
    pub(super) fn has_choice(self) -> bool {
        !matches!(self, Self::Contract)
    }

    pub(super) fn has_assignment(self) -> bool {
        matches!(self, Self::Body)
    }

    /// Whether it has the comma operator.
    pub(super) fn has_comma(self) -> bool {
        matches!(self, Self::Body | Self::Condition)
    }
}
