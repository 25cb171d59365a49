//! Remembers which file each `#include MACRO` named.
//!
//! Only that file is embedded. So the embedded text also keeps the directive's operands, in a macro
//! that nothing uses. A later reading expands them again, and finds out if they now name another.

use super::preprocessor::{Preprocessor, operands_of};
use crate::embed::quote;
use crate::token::{Kind, Token, spell};

const MARKER: &str = "__focal_chosen_header";

impl Preprocessor<'_> {
    /// The lines that stand for an include whose `operands` gave `name`. A plain one needs none.
    pub(super) fn header_marker(&self, operands: &[Token], name: &str) -> String {
        if operands
            .first()
            .is_none_or(|first| first.kind != Kind::Name)
        {
            return String::new();
        }
        let operands = spell(operands, &self.sources.symbols);
        format!(
            "#define {MARKER} {} {operands}\n#undef {MARKER}\n",
            quote(name)
        )
    }

    /// If the `#define` in `line` is such a marker, compares its two names.
    pub(super) fn check_header_marker(&mut self, line: &[Token]) {
        let [marker, chosen, operands @ ..] = operands_of(line) else {
            return;
        };
        if self.text(marker.sym) != MARKER {
            return;
        }
        if let Some(name) = self.header_name(operands)
            && quote(&name) != self.text(chosen.sym)
        {
            self.out.other_headers.push((name, line[0].pos));
        }
    }
}
