//! Writes the device source: the user's text, with includes in place and each line traceable to its file.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use crate::model::{LineSpan, Scalar};
use crate::source::File;
use crate::token::Pos;

/// One branch of a conditional, numbered from 1 in the order of the device source. 0 is outside them all.
pub(crate) type Branch = u32;

/// A part of the device source, as the preprocessor met it.
pub(crate) enum Piece {
    /// The user's text, which begins on `line` of the file that messages call `name`.
    Text {
        file: Rc<File>,
        range: Range<Pos>,
        name: Rc<str>,
        line: u32,
    },
    /// Text that stands for part of a line.
    Inline(String),
    /// Whole lines that stand for a directive of the user's, if any do.
    Lines(String),
    /// The start of a branch, inside `depth` conditionals counting its own.
    Branch { id: Branch, depth: usize },
    /// The end of a conditional, inside `depth` others.
    EndIf { depth: usize },
}

#[derive(Default)]
pub(crate) struct Writer {
    pub(crate) source: String,
    pub(crate) lines: Vec<LineSpan>,
    /// The lines in `source[..counted]`.
    line_count: u32,
    counted: usize,
}

impl Writer {
    /// Writes the pieces, and defines at the start of each branch the macros that `markers` has for it.
    pub(crate) fn embed(&mut self, pieces: &[Piece], markers: &HashMap<Branch, String>) {
        // A device that skips a branch skips its `#line`s too, so each conditional that holds one is followed
        // by another. `marked` counts the open conditionals that hold one.
        let (mut depth, mut marked, mut in_step) = (0, 0, false);
        for piece in pieces {
            match piece {
                Piece::Text {
                    file,
                    range,
                    name,
                    line,
                } => {
                    if !in_step {
                        self.start(name, *line);
                        (in_step, marked) = (true, depth);
                    }
                    self.source.push_str(file.slice(range.start, range.end));
                }
                Piece::Inline(text) => self.source.push_str(text),
                Piece::Lines(text) => {
                    self.end_line();
                    self.source.push_str(text);
                    (in_step, marked) = (false, depth);
                }
                Piece::Branch { id, depth: inside } => {
                    depth = *inside;
                    if let Some(text) = markers.get(id) {
                        self.source.push_str(text);
                        marked = depth;
                    }
                    in_step &= marked < depth;
                }
                Piece::EndIf { depth: outside } => {
                    depth = *outside;
                    in_step &= marked <= depth;
                    marked = marked.min(depth);
                }
            }
        }
    }

    fn end_line(&mut self) {
        if !self.source.is_empty() && !self.source.ends_with('\n') {
            self.source.push('\n');
        }
    }

    /// Says that what follows is `file` from `line` on.
    pub(crate) fn start(&mut self, file: &str, line: u32) {
        self.end_line();
        let offset = self.source.len();
        _ = writeln!(self.source, "#line {line} {}", quote(file));
        self.line_count += self.source[self.counted..].matches('\n').count() as u32;
        self.counted = self.source.len();
        self.lines.push(LineSpan {
            start: self.line_count + 1,
            file: file.into(),
            line,
            offset,
        });
    }
}

/// The lines that older compilers need before `scalar` can be used. Most types need none.
pub(crate) fn enable_extension_for(scalar: Scalar) -> String {
    let extension = match scalar {
        Scalar::Double => "cl_khr_fp64",
        Scalar::Half => "cl_khr_fp16",
        _ => return String::new(),
    };
    format!("#ifdef {extension}\n#pragma OPENCL EXTENSION {extension} : enable\n#endif\n")
}

/// `text` as a C string literal.
pub(crate) fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            // Two question marks could begin a trigraph.
            '"' | '\\' | '?' => literal.extend(['\\', character]),
            '\0'..' ' | '\x7f' => _ = write!(literal, "\\{:03o}", character as u32),
            _ => literal.push(character),
        }
    }
    literal + "\""
}
