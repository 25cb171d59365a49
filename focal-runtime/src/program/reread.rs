//! Reading the embedded text again, so that the checks describe what the device compiles.

use std::path::Path;

use focal_syntax::late::{LineOrigin, Text};

use super::flags::Flags;
use super::read::{Outcome, Reader};
use super::settled::{Reread, Settled};
use crate::base::descriptor::{ProgramDescriptor, Stretch};
use crate::base::error::Result;

pub(super) fn reread(reader: Reader<'_>, bound: &ProgramDescriptor) -> Result<Reread> {
    if let Some(flag) = Flags::read(&reader.options.flags).unfollowed {
        return Ok(Reread::Unreadable(unfollowed(&flag)));
    }
    Ok(match embedded(reader, bound)? {
        Outcome::Read(read) => Reread::Read(Box::new(Settled::new(&read, bound))),
        Outcome::Faulty(errors) => Reread::Unreadable(errors),
    })
}

/// Reads the text that `bound` holds.
pub(super) fn embedded(reader: Reader<'_>, bound: &ProgramDescriptor) -> Result<Outcome> {
    let text = Text::Embedded {
        file: &bound.file,
        source: &bound.source.concat(),
        origins: &origins(bound),
    };
    reader.read(text, Path::new(""))
}

/// Where the lines of a program's source came from.
pub(super) fn origins(program: &ProgramDescriptor) -> Vec<LineOrigin> {
    let origin = |stretch: &Stretch| LineOrigin {
        start: stretch.start as u32,
        file: stretch.file.to_string(),
        line: stretch.line as u32,
    };
    program.stretches.iter().map(origin).collect()
}

pub(super) fn unfollowed(flag: &str) -> String {
    format!("Focal can't tell how the compiler option `{flag}` changes the text")
}

pub(super) fn opaque(name: &str) -> String {
    format!(
        "the option `-D{name}` has quotes, which each driver reads in its own way; give it with \
         `BuildOptions::define`"
    )
}
