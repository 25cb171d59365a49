//! Finds the defines of the options that have no effect, because the text defines them again.

use std::rc::Rc;

use super::macros::{Macro, Origin};
use super::preprocessor::Preprocessor;
use crate::symbols::{self as sym, Sym};
use crate::token::{DEVICE, Kind};

impl Preprocessor<'_> {
    /// Looks at a definition that is about to take effect.
    pub(super) fn note_override(&mut self, new: &Rc<Macro>) {
        if new.origin == Origin::Option {
            self.given.insert(new.name, new.clone());
            return;
        }
        let Some(given) = self.given.get(&new.name).cloned() else {
            return;
        };
        let is_certain = self.doubt & DEVICE == 0;
        let name = self.name(new.name);
        let is_override = match &name.definition {
            Some(current) => Rc::ptr_eq(current, &given),
            // After an `#undef`, the author may be adjusting the value, or be done with it.
            None => !name.was_used && new.origin == Origin::Fixed,
        };
        if is_override && is_certain && !given.is_same_as(new) {
            self.out.overrides.push((new.name, new.pos));
        }
    }

    /// Notes that a conditional tests `sym`. A test that only guards an `#undef` makes no use of it.
    pub(super) fn note_tested(&mut self, sym: Sym) {
        let guards_undef = self.frames.last().is_some_and(|frame| {
            matches!(
                frame.file.lexed.tokens[frame.at..],
                [hash, word, operand, _newline, _next_hash, next_word, ..]
                    if hash.kind == Kind::Directive
                        && word.sym == sym::UNDEF
                        && operand.sym == sym
                        && next_word.sym == sym::ENDIF
            )
        });
        self.name(sym).was_used |= !guards_undef;
    }
}
