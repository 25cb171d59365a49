//! Entering and embedding included files.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::outline::Outline;
use super::{Frame, Macro, Preprocessor};
use crate::embed::{Piece, quote};
use crate::limits;
use crate::source::File;
use crate::symbols::{self as s, Sym};
use crate::token::{Pos, Token};

#[derive(Default)]
pub(super) struct Inclusion {
    outlines: HashMap<usize, Outline>,
    /// The files that any device has read on its way to the text at hand, and the order in which they came.
    known: HashSet<usize>,
    known_order: Vec<usize>,
    /// The files whose `#pragma once` was carried out, and the doubt of that.
    once: HashMap<usize, u8>,
    /// The macros that some branch undefines. As guards they promise nothing.
    pub(super) undefined: HashSet<Sym>,
    /// For computed includes in branches that are not taken.
    pub(super) untaken_definitions: HashMap<Sym, Rc<Macro>>,
    /// The answer of each `__has_include` that was evaluated.
    pub(super) answers: HashMap<Pos, bool>,
    bytes: usize,
    untaken_bytes: usize,
}

impl Inclusion {
    pub(super) fn guard(&self, file: &File) -> Sym {
        self.outlines
            .get(&file.id)
            .map_or(0, |outline| outline.guard)
    }

    pub(super) fn known_count(&self) -> usize {
        self.known_order.len()
    }

    /// Forgets what a branch included, since a device may not have taken it.
    pub(super) fn forget_since(&mut self, count: usize) {
        for id in self.known_order.drain(count..) {
            self.known.remove(&id);
        }
    }

    fn outline(&mut self, file: &File) -> Outline {
        *self
            .outlines
            .entry(file.id)
            .or_insert_with(|| Outline::of(file))
    }
}

/// The macro that stands for a file's `#pragma once`, which means nothing once the file is embedded.
fn once_marker(file: &File) -> String {
    format!("__focal_once_{}", file.id)
}

impl Preprocessor<'_> {
    pub(super) fn enter(&mut self, file: Rc<File>, path: &Path, next_dir: usize, embedded: bool) {
        if let Some(pos) = file.lexed.open_comment {
            self.stop(pos, "this comment never ends");
        }
        let outline = self.inclusion.outline(&file);
        if self.inclusion.known.insert(file.id) {
            self.inclusion.known_order.push(file.id);
        }
        let opening = if outline.has_pragma_once {
            format!("#ifndef {}\n", once_marker(&file))
        } else {
            String::new()
        };
        self.out.pieces.push(Piece::Lines(opening));
        let (dir, name) = (
            path.parent().unwrap_or(path).into(),
            file.name.as_str().into(),
        );
        let (depth, outer) = (self.conditionals.len(), (self.active, self.doubt));
        // We have had this file, but a device that took other branches has not.
        if let Some(doubt) = self.inclusion.once.get(&file.id) {
            (self.active, self.doubt) = (false, if *doubt == 0 { 0 } else { self.doubt | doubt });
        }
        let copied = file.base;
        self.frames.push(Frame {
            file,
            dir,
            next_dir,
            at: 0,
            copied,
            depth,
            outer,
            name,
            shift: 0,
            embedded,
        });
    }

    pub(super) fn leave(&mut self) {
        let end = self.frames.last().map_or(0, |frame| frame.file.end());
        self.copy(end, end);
        let Some(frame) = self.frames.pop() else {
            return;
        };
        if let Some(open) = self.conditionals.get(frame.depth) {
            self.stop(open.pos, "this conditional has no `#endif`");
        }
        (self.active, self.doubt) = frame.outer;
        let closing = if self.inclusion.outline(&frame.file).has_pragma_once {
            "#endif\n"
        } else {
            ""
        };
        self.out.pieces.push(Piece::Lines(closing.into()));
    }

    pub(super) fn pragma_once(&mut self, line: &[Token]) {
        if let Some(frame) = self.frames.last() {
            self.replace(line, format!("#define {}\n", once_marker(&frame.file)));
        }
        self.mark_once();
    }

    pub(super) fn mark_once(&mut self) {
        if let Some(frame) = self.frames.last().filter(|_| self.active) {
            self.inclusion.once.insert(frame.file.id, self.doubt);
        }
    }

    pub(super) fn include(&mut self, line: &[Token]) {
        let (word, operands) = (line[1], &line[2..line.len() - 1]);
        let pos = operands.first().map_or(word.pos, |operand| operand.pos);
        let name = match self.active {
            true => self.header_name(operands),
            false => {
                let definition = operands
                    .first()
                    .and_then(|name| self.inclusion.untaken_definitions.get(&name.sym));
                let operands =
                    definition.map_or(operands.to_vec(), |definition| definition.body.clone());
                self.tentatively(1 << 10, |this| this.header_name(&operands))
                    .flatten()
            }
        };
        let found = match &name {
            Some(name) => self.find(name, word.sym == s::INCLUDE_NEXT),
            None => return self.stop_if_active(pos, "`#include` needs \"file\" or <file>".into()),
        };
        let Some((path, next_dir)) = found else {
            let name = name.unwrap_or_default();
            // Compilers have read this header before the file begins.
            if matches!(&name[1..name.len() - 1], "opencl-c.h" | "opencl-c-base.h") {
                return self.replace(line, String::new());
            }
            // In a branch that is not taken it stays: a device that takes the branch may have the file.
            return self.stop_if_active(
                pos,
                format!("can't find {name}: give its folder in the `include` option"),
            );
        };
        let embedded = self.sources.open(&path).and_then(|file| {
            let is_needed = self.is_needed(&file, word.sym == s::IMPORT)?;
            self.replace(line, String::new());
            if is_needed {
                self.enter(file, &path, next_dir, true);
            }
            Ok(())
        });
        if let Err(message) = embedded {
            self.replace(line, format!("#error {}\n", quote(&message)));
            self.stop_if_active(pos, message);
        }
    }

    fn stop_if_active(&mut self, pos: Pos, message: String) {
        if self.active {
            self.stop(pos, message);
        }
    }

    /// Whether including `file` here could have an effect on some device. An error says why it can't be embedded.
    fn is_needed(&mut self, file: &Rc<File>, is_import: bool) -> Result<bool, String> {
        let outline = self.inclusion.outline(file);
        let is_once = self.inclusion.once.contains_key(&file.id);
        let is_guarded = outline.guard != 0
            && !self.inclusion.undefined.contains(&outline.guard)
            && (!self.active || self.name(outline.guard).definition.is_some());
        let is_protected =
            is_guarded || is_import || outline.is_always_once && (is_once || !self.active);
        if is_protected && self.inclusion.known.contains(&file.id) {
            return Ok(false);
        }
        let size = file.text.len().max(limits::INCLUDE_BYTES);
        if self.frames.len() > limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            return Err(format!(
                "includes are nested deeper than the limit of {limit}: does {} lack a guard?",
                file.name
            ));
        }
        if self.active {
            self.inclusion.bytes += size;
            if self.inclusion.bytes > limits::PROGRAM_BYTES {
                let limit = limits::PROGRAM_BYTES >> 20;
                return Err(format!(
                    "{} takes the program past the limit of {limit} MiB",
                    file.name
                ));
            }
            // `_Pragma("once")` leaves the device nothing to tell a second copy by.
            return Ok(!is_once || outline.has_pragma_once);
        }
        if !outline.is_balanced {
            return Err(format!(
                "{} has a conditional or a comment that is not closed",
                file.name
            ));
        }
        if self
            .frames
            .iter()
            .filter(|frame| frame.file.id == file.id)
            .count()
            > 1
        {
            return Err(format!(
                "{} includes itself in a branch that was not taken at build time",
                file.name
            ));
        }
        self.inclusion.untaken_bytes += size;
        if self.inclusion.untaken_bytes > limits::UNTAKEN_BYTES {
            let limit = limits::UNTAKEN_BYTES >> 20;
            return Err(format!(
                "{} is past the limit of {limit} MiB for branches not taken at build time",
                file.name
            ));
        }
        Ok(true)
    }
}
