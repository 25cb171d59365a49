//! The entries of the preprocessor's three stacks: open files, open conditionals, and macros that
//! are being expanded.

use std::path::PathBuf;
use std::rc::Rc;

use crate::embed::Branch;
use crate::source::File;
use crate::symbols::Sym;
use crate::token::{Pos, Token};

/// A file that is being read.
pub(super) struct Frame {
    pub(super) file: Rc<File>,
    /// The folder that it was found in, where its quoted includes are looked for first.
    pub(super) dir: PathBuf,
    /// The first folder of the `include` option that its `#include_next` searches.
    pub(super) next_dir: usize,
    /// The index of its next token.
    pub(super) at: usize,
    /// How far its text was copied to the device source.
    pub(super) copied: Pos,
    /// The number of conditionals that were open when it was entered.
    pub(super) outer_conditionals: usize,
    /// The preprocessor's `active` and `doubt` where it was included.
    pub(super) outer_active: bool,
    pub(super) outer_doubt: u8,
    /// Its name, and what is added to its line numbers, after any `#line`.
    pub(super) name: Rc<str>,
    pub(super) line_shift: i64,
    /// Whether it is part of the device source.
    pub(super) is_embedded: bool,
}

impl Frame {
    /// The line number that a compiler gives `pos`.
    pub(super) fn line(&self, pos: Pos) -> u32 {
        let line = i64::from(self.file.line(pos)) + self.line_shift;
        line.clamp(1, i32::MAX.into()) as u32
    }
}

/// An `#if`, `#ifdef` or `#ifndef` whose `#endif` is still to come.
pub(super) struct Conditional {
    pub(super) pos: Pos,
    /// Its current branch, and where that begins.
    pub(super) branch: Branch,
    pub(super) branch_start: Pos,
    /// Whether it is its file's include guard, and didn't itself keep the file from being read.
    pub(super) is_guard: bool,
    /// In the first branch of `#ifndef X`, `#define X`, this is `X`.
    pub(super) default_for: Sym,
    /// How many of the open conditionals are not include guards, counting this one.
    pub(super) depth_without_guards: usize,
    /// The number of files that were known to be included when it began.
    pub(super) known_files: usize,
    /// The preprocessor's `active` and `doubt` outside it.
    pub(super) outer_active: bool,
    pub(super) outer_doubt: u8,
    /// The doubt of its tests so far.
    pub(super) doubt: u8,
    /// Whether one of its branches so far was taken.
    pub(super) was_taken: bool,
    pub(super) had_else: bool,
}

/// Tokens that are being scanned for macros.
pub(super) struct Context {
    pub(super) tokens: Vec<Token>,
    /// The index of its next token.
    pub(super) at: usize,
    /// The macro that gave the tokens. If there is none, they are expanded apart from what follows.
    pub(super) name: Sym,
}
