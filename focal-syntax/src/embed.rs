//! Writes the device source: the user's text with its includes in place, and `#line` directives
//! that say where each part came from.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use crate::model::{LineSpan, Scalar};
use crate::source::File;
use crate::token::Pos;

/// The name of the part of the device source that declares the generic types.
pub(crate) const GENERIC_TYPES: &str = "<generic types>";

/// One branch of a conditional, numbered from 1 in the order of the device source. 0 stands for the
/// text outside all conditionals.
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
    /// Text that replaces part of a line.
    Inline(String),
    /// Whole lines that replace a directive of the user's. There may be none.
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
    /// The number of lines in `source[..counted]`.
    line_count: u32,
    counted: usize,
}

impl Writer {
    /// Writes the pieces, and defines at the start of each branch the macros that `markers` has for
    /// it.
    pub(crate) fn embed(&mut self, pieces: &[Piece], markers: &HashMap<Branch, String>) {
        let mut depth = 0;
        // Whether every device has the right line number here. If not, a `#line` must come next.
        let mut in_step = false;
        // The number of open conditionals in which we added or removed lines. A device that skips a
        // branch also skips its `#line`, so after such a branch it is out of step.
        let mut edited_depth = 0;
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
                        in_step = true;
                        edited_depth = depth;
                    }
                    self.source.push_str(file.slice(range.start, range.end));
                }
                Piece::Inline(text) => self.source.push_str(text),
                Piece::Lines(text) => {
                    self.end_line();
                    self.source.push_str(text);
                    in_step = false;
                    edited_depth = depth;
                }
                Piece::Branch { id, depth: inside } => {
                    depth = *inside;
                    if let Some(text) = markers.get(id) {
                        self.source.push_str(text);
                        edited_depth = depth;
                    }
                    in_step &= edited_depth < depth;
                }
                Piece::EndIf { depth: outside } => {
                    depth = *outside;
                    in_step &= edited_depth <= depth;
                    edited_depth = edited_depth.min(depth);
                }
            }
        }
    }

    pub(crate) fn end_line(&mut self) {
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
