//! What the preprocessor leaves for the later stages.

use std::ops::Range;
use std::rc::Rc;

use super::macros::Macro;
use crate::embed::{Branch, Piece};
use crate::source::{Fault, File};
use crate::symbols::Sym;
use crate::token::{DEVICE, GAP, PRECISION, Pos, Token};

#[derive(Default)]
pub(crate) struct Output {
    pub(crate) tokens: Vec<Token>,
    /// Each index of `tokens` at which `#pragma pack` changes, with its new value. 0 is no limit.
    pub(crate) packs: Vec<(usize, u64)>,
    /// If the text is to be rewritten, each `#pragma` and `#undef`, with the index of the next token.
    pub(crate) directives: Vec<(usize, String)>,
    /// Each index of `tokens` at which another branch begins, with that branch.
    pub(super) branches: Vec<(usize, Branch)>,
    /// The text that was skipped: its branch, its file, and its range in that file's tokens.
    pub(crate) skipped: Vec<(Branch, Rc<File>, Range<usize>)>,
    /// The parts of the files that lie in branches that are not taken.
    pub(crate) untaken: Vec<Range<Pos>>,
    /// Unexpanded tokens that other macros could bring in, each with the index of `tokens` where it
    /// would go.
    pub(crate) alternatives: Vec<(usize, Token)>,
    /// Each definition of a macro, in any branch that could be taken.
    pub(crate) definitions: Vec<Rc<Macro>>,
    /// The text for the device.
    pub(crate) pieces: Vec<Piece>,
    /// The `#error`s that a device's macros may avoid. They can explain a failure, but cause none.
    pub(crate) suspicions: Vec<Fault>,
    /// Each macro of the `define` option that the text replaces, with the place where it does.
    pub(crate) overrides: Vec<(Sym, Pos)>,
    /// Each header that an `#include MACRO` names, in a text that has another one embedded there.
    pub(crate) other_headers: Vec<(String, Pos)>,
    /// Whether a device's macros decide on any text or directive that we read.
    pub(super) has_doubtful_branch: bool,
}

impl Output {
    /// Whether a device's macros could change anything here.
    pub(crate) fn depends_on_device(&self) -> bool {
        let is_doubtful = |token: &Token| token.flags & (DEVICE | GAP | PRECISION) != 0;
        self.has_doubtful_branch || self.tokens.iter().any(is_doubtful)
    }

    /// The branch that holds token `index`.
    pub(crate) fn branch(&self, index: usize) -> Branch {
        let begun = self.branches.partition_point(|&(start, _)| start <= index);
        let last = self.branches[..begun].last();
        last.map_or(0, |&(_, branch)| branch)
    }
}
