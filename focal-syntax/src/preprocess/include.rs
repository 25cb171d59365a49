//! Enters and embeds included files.

use std::path::Path;
use std::rc::Rc;

use super::preprocessor::{Preprocessor, operands_of};
use super::search::Found;
use super::stacks::Frame;
use crate::embed::{Piece, quote};
use crate::limits;
use crate::source::File;
use crate::symbols as sym;
use crate::token::{Pos, Token};

/// The most tokens that an `#include MACRO` may expand in a branch that is not taken.
const MOST_UNTAKEN_TOKENS: usize = 1 << 10;

/// The macro that replaces a file's `#pragma once`, which has no effect once the file is embedded.
fn once_marker(file: &File) -> String {
    format!("__focal_once_{}", file.id)
}

impl Preprocessor<'_> {
    /// Starts to read `file`, which was found at `path`.
    pub(super) fn enter(
        &mut self,
        file: Rc<File>,
        path: &Path,
        next_dir: usize,
        is_embedded: bool,
    ) {
        if let Some(pos) = file.lexed.open_comment {
            self.stop(pos, "this comment never ends");
        }
        self.inclusion.add_known(&file);
        let mut opening = String::new();
        if self.inclusion.outline(&file).has_pragma_once {
            opening = format!("#ifndef {}\n", once_marker(&file));
        }
        self.out.pieces.push(Piece::Lines(opening));
        let once_doubt = self.inclusion.once.get(&file.id).copied();
        let (name, first_line) = file.origin(file.base);
        self.frames.push(Frame {
            dir: path.parent().unwrap_or(path).into(),
            next_dir,
            at: 0,
            copied: file.base,
            outer_conditionals: self.conditionals.len(),
            outer_active: self.active,
            outer_doubt: self.doubt,
            name: name.into(),
            line_shift: i64::from(first_line) - 1,
            is_embedded,
            file,
        });
        // We have already read this file, but a device that took other branches may not have.
        if let Some(doubt) = once_doubt {
            self.active = false;
            self.doubt = if doubt == 0 { 0 } else { self.doubt | doubt };
        }
    }

    pub(super) fn leave(&mut self) {
        let end = self.frames.last().map_or(0, |frame| frame.file.end());
        self.copy(end, end);
        let Some(frame) = self.frames.pop() else {
            return;
        };
        if let Some(open) = self.conditionals.get(frame.outer_conditionals) {
            self.stop(open.pos, "this conditional has no `#endif`");
        }
        self.active = frame.outer_active;
        self.doubt = frame.outer_doubt;
        let has_pragma_once = self.inclusion.outline(&frame.file).has_pragma_once;
        let closing = if has_pragma_once { "#endif\n" } else { "" };
        self.out.pieces.push(Piece::Lines(closing.into()));
    }

    pub(super) fn pragma_once(&mut self, line: &[Token]) {
        if let Some(frame) = self.frames.last() {
            self.replace(line, format!("#define {}\n", once_marker(&frame.file)));
        }
        self.mark_once();
    }

    pub(super) fn mark_once(&mut self) {
        if self.active
            && let Some(frame) = self.frames.last()
        {
            self.inclusion.once.insert(frame.file.id, self.doubt);
        }
    }

    /// Carries out an `#include`, `#include_next` or `#import`.
    ///
    /// In a branch that is not taken, one that names no file of ours is left as it is. A device
    /// that takes the branch may have the file.
    pub(super) fn include(&mut self, line: &[Token]) {
        let word = line[1];
        let operands = operands_of(line);
        let pos = operands.first().map_or(word.pos, |operand| operand.pos);
        let name = if self.active {
            self.header_name(operands)
        } else {
            self.untaken_header_name(operands)
        };
        let Some(name) = name else {
            return self.stop_if_active(pos, "`#include` needs \"file\" or <file>".into());
        };
        let Some(found) = self.find(&name, word.sym == sym::INCLUDE_NEXT) else {
            // Compilers have read these headers before the file begins.
            if matches!(&name[1..name.len() - 1], "opencl-c.h" | "opencl-c-base.h") {
                return self.replace(line, String::new());
            }
            let message = format!("can't find {name}: give its folder in the `include` option");
            return self.stop_if_active(pos, message);
        };
        let marker = self.header_marker(operands, &name);
        if let Err(message) = self.embed(line, &found, marker) {
            self.replace(line, format!("#error {}\n", quote(&message)));
            self.stop_if_active(pos, message);
        }
    }

    fn untaken_header_name(&mut self, operands: &[Token]) -> Option<String> {
        let operands = match self
            .inclusion
            .untaken_definitions
            .get(&operands.first()?.sym)
        {
            Some(definition) => definition.body.clone(),
            None => operands.to_vec(),
        };
        self.tentatively(MOST_UNTAKEN_TOKENS, |this| this.header_name(&operands))?
    }

    fn stop_if_active(&mut self, pos: Pos, message: String) {
        if self.active {
            self.stop(pos, message);
        }
    }

    /// Puts `marker` and a file in place of the directive `line`, or says why it can't.
    fn embed(&mut self, line: &[Token], found: &Found, marker: String) -> Result<(), String> {
        let (file, path, next_dir) = match found {
            Found::OnDisk { path, next_dir } => (self.sources.open(path)?, &**path, *next_dir),
            Found::Ours(header) => (self.sources.open_header(header), Path::new(""), 0),
        };
        let mut is_needed = !self.is_repeated(&file, line[1].sym == sym::IMPORT);
        if is_needed {
            self.check_limits(&file)?;
            // After `_Pragma("once")`, a device would have no macro to skip a second copy by.
            let is_once_by_operator = self.inclusion.once.contains_key(&file.id)
                && !self.inclusion.outline(&file).has_pragma_once;
            is_needed = !(self.active && is_once_by_operator);
        }
        self.replace(line, marker);
        if is_needed {
            self.enter(file, path, next_dir, true);
        }
        Ok(())
    }

    /// Whether every device has read `file` already, and would skip it here.
    fn is_repeated(&mut self, file: &File, is_import: bool) -> bool {
        let outline = self.inclusion.outline(file);
        let is_guarded = outline.guard != sym::NONE
            && !self.inclusion.undefined.contains(&outline.guard)
            && (!self.active || self.name(outline.guard).definition.is_some());
        let is_once =
            outline.is_always_once && (!self.active || self.inclusion.once.contains_key(&file.id));
        (is_guarded || is_once || is_import) && self.inclusion.is_known(file)
    }

    /// Counts one more copy of `file` towards the limits, or says which of them it exceeds.
    fn check_limits(&mut self, file: &File) -> Result<(), String> {
        let name = &file.name;
        if self.frames.len() > limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            return Err(format!(
                "includes are nested deeper than the limit of {limit}: does {name} lack a guard?"
            ));
        }
        let size = file.text.len().max(limits::INCLUDE_BYTES);
        if !self.active {
            return self.check_untaken(file, size);
        }
        self.inclusion.taken_bytes += size;
        if self.inclusion.taken_bytes > limits::PROGRAM_BYTES {
            let limit = limits::PROGRAM_BYTES >> 20;
            return Err(format!(
                "{name} takes the program past the limit of {limit} MiB"
            ));
        }
        Ok(())
    }

    /// Checks that `file` can be embedded in a branch that is not taken.
    fn check_untaken(&mut self, file: &File, size: usize) -> Result<(), String> {
        let name = &file.name;
        if !self.inclusion.outline(file).is_balanced {
            return Err(format!(
                "{name} has a conditional or a comment that is not closed"
            ));
        }
        let open_copies = self.frames.iter().filter(|frame| frame.file.id == file.id);
        if open_copies.count() > 1 {
            return Err(format!(
                "{name} includes itself in a branch that was not taken at build time"
            ));
        }
        self.inclusion.untaken_bytes += size;
        if self.inclusion.untaken_bytes > limits::UNTAKEN_BYTES {
            let limit = limits::UNTAKEN_BYTES >> 20;
            return Err(format!(
                "{name} is past the limit of {limit} MiB for branches not taken at build time"
            ));
        }
        Ok(())
    }
}
