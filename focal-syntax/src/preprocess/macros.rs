//! The definitions of macros, and what is known about each name.

use std::rc::Rc;

use crate::symbols::Sym;
use crate::token::{Pos, Token};

/// What decides a macro's definition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The language.
    Predefined,
    /// The `define` option.
    Option,
    /// A file, outside any conditional.
    Fixed,
    /// A file, inside a conditional.
    Conditional,
}

pub(crate) struct Macro {
    pub(crate) name: Sym,
    /// The number of its parameters, unless it is object-like.
    pub(crate) params: Option<usize>,
    pub(super) is_variadic: bool,
    pub(crate) body: Vec<Token>,
    pub(crate) origin: Origin,
    /// Where its `#` is.
    pub(crate) start: Pos,
    /// Where its name is. It is 0 if no text defines it.
    pub(super) pos: Pos,
}

impl Macro {
    pub(super) fn computed(name: Sym) -> Self {
        Self {
            name,
            params: None,
            is_variadic: false,
            body: vec![],
            origin: Origin::Predefined,
            start: 0,
            pos: 0,
        }
    }

    /// A macro of the device's that expands to `body`.
    pub(super) fn predefined(name: Sym, body: Token) -> Self {
        Self {
            body: vec![body],
            ..Self::computed(name)
        }
    }

    /// Whether it is a macro such as `__LINE__`, whose value we compute.
    pub(super) fn is_computed(&self) -> bool {
        self.pos == 0 && self.body.is_empty()
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let spelling = |token: &Token| token.sym;
        let own_body = self.body.iter().map(spelling);
        self.params == other.params && own_body.eq(other.body.iter().map(spelling))
    }
}

/// What is known of whether a name is a macro on the device.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Presence {
    /// Neither the text nor the device has said.
    #[default]
    Guessed,
    Known,
    /// The text changes it in a branch that the device may take or not.
    InDoubt,
}

/// What is known of a symbol as a macro's name.
#[derive(Clone, Default)]
pub(crate) struct Name {
    pub(crate) definition: Option<Rc<Macro>>,
    /// The doubt about whether every device has this definition.
    pub(crate) doubt: u8,
    /// How many directives define or undefine it, in any branch. A default that was not needed
    /// doesn't count.
    pub(crate) writes: u32,
    /// Whether some definition of it is more than a floating type or literal. If none is, it only
    /// chooses a precision, and can't change an index.
    pub(super) is_general: bool,
    pub(super) presence: Presence,
    /// Whether it was expanded or tested.
    pub(super) was_used: bool,
    pub(super) is_being_expanded: bool,
}
