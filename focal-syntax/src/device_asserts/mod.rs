//! The C that follows the user's text in the device source. It fails to build on a device that
//! reads a kernel's signature differently from us.
//!
//! A device may take other branches than we did. So each branch defines a marker macro for every
//! kernel and type in it, and an assertion is compiled only if its marker is defined.

mod kernel;
mod layout;
mod needs;
mod preamble;
pub(crate) mod reach;
mod sections;

pub(crate) use needs::Needs;
use needs::Tagged;
use sections::Sections;

use crate::embed::{GENERIC_TYPES, Writer};
use crate::parse::{Function, Scope};
use crate::preprocess::{Output, Preprocessor};
use crate::source::LineOrigin;

/// The name of the part of the device source with which the assertions begin.
const CHECKS: &str = "<checks>";

/// How the lines that define markers begin.
const MARKER_LINES: [&str; 3] = [
    "#define __focal_kernel_",
    "#define __focal_record_",
    "#define __focal_enum_",
];

/// The user's text with its markers, and then the assertions.
pub(crate) fn device_source(
    needs: &Needs,
    functions: &[Function],
    scope: &Scope,
    preprocessor: &Preprocessor,
    output: &Output,
) -> Writer {
    let mut sections = Sections::new(scope, &preprocessor.sources.symbols, output);
    sections.mark_other_versions(needs, functions);
    for &tagged in &needs.types {
        sections.mark(tagged.heading(scope).keyword_at, &tagged.marker());
    }
    for kernel in &needs.kernels {
        sections.add_kernel(&functions[kernel.index], kernel);
    }
    // A record's section defines the markers of the types that it holds, so it must come first.
    for &index in scope.completed.iter().rev() {
        if needs.has_record(index) {
            sections.add_type(Tagged::Record(index));
        }
    }
    for &tagged in &needs.types {
        if let Tagged::Enum(_) = tagged {
            sections.add_type(tagged);
        }
    }

    let mut writer = Writer::default();
    writer.embed(&output.pieces, &sections.markers);
    if !sections.written.is_empty() {
        writer.start(CHECKS, 1);
        writer.source += &preamble::preamble(&sections.written, preprocessor);
        writer.source += sections.markers.get(&0).map_or("", String::as_str);
    }
    for section in &sections.written {
        writer.start(&section.name, 1);
        writer.source += &section.text;
    }
    writer
}

/// Undoes [`device_source`]: the user's text on the same lines, without the generic types, the
/// markers and the assertions.
pub(crate) fn without_our_lines(source: &str, origins: &[LineOrigin]) -> String {
    let mut text = String::with_capacity(source.len());
    let mut later = origins.iter().peekable();
    let mut file = "";
    for (line, number) in source.lines().zip(1..) {
        // A part's `#line` comes just before its start.
        while let Some(origin) = later.next_if(|origin| origin.start <= number + 1) {
            file = &origin.file;
        }
        if file == CHECKS {
            break;
        }
        let is_marker = MARKER_LINES.iter().any(|start| line.starts_with(start));
        if file != GENERIC_TYPES && !is_marker {
            text += line;
        }
        text.push('\n');
    }
    text
}
