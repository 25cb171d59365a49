//! What is known about the files that were included so far.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::macros::Macro;
use super::outline::Outline;
use crate::source::File;
use crate::symbols::{self as sym, Sym};
use crate::token::Pos;

/// Each `usize` key is the id of a file.
#[derive(Default)]
pub(super) struct Inclusion {
    outlines: HashMap<usize, Outline>,
    /// The files that every device has read on its way to the current text.
    known: HashSet<usize>,
    /// The same files, in the order in which they were read.
    known_order: Vec<usize>,
    /// The files whose `#pragma once` was carried out, each with the doubt about that.
    pub(super) once: HashMap<usize, u8>,
    /// The macros that some branch undefines. Such a macro can't be trusted as a guard.
    pub(super) undefined: HashSet<Sym>,
    /// The macros of the branches that are not taken, for an `#include MACRO` in such a branch.
    pub(super) untaken_definitions: HashMap<Sym, Rc<Macro>>,
    /// The answer of each `__has_include` that was evaluated.
    pub(super) answers: HashMap<Pos, bool>,
    /// The bytes that were included in branches that are taken, and in those that are not.
    pub(super) taken_bytes: usize,
    pub(super) untaken_bytes: usize,
}

impl Inclusion {
    pub(super) fn outline(&mut self, file: &File) -> Outline {
        let entry = self.outlines.entry(file.id);
        *entry.or_insert_with(|| Outline::of(file))
    }

    /// The guard macro of a file that was entered.
    pub(super) fn guard(&self, file: &File) -> Sym {
        let outline = self.outlines.get(&file.id);
        outline.map_or(sym::NONE, |outline| outline.guard)
    }

    pub(super) fn add_known(&mut self, file: &File) {
        if self.known.insert(file.id) {
            self.known_order.push(file.id);
        }
    }

    pub(super) fn is_known(&self, file: &File) -> bool {
        self.known.contains(&file.id)
    }

    pub(super) fn known_count(&self) -> usize {
        self.known_order.len()
    }

    /// Forgets the files that a branch included, because a device may not have taken it.
    pub(super) fn forget_since(&mut self, count: usize) {
        for id in self.known_order.drain(count..) {
            self.known.remove(&id);
        }
    }
}
