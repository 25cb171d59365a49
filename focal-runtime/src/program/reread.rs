//! Reading the embedded text again, so that the checks describe what the device compiles.

use std::path::Path;
use std::sync::Arc;

use focal_syntax::Kernel;
use focal_syntax::guards::Guards;
use focal_syntax::late::{LineOrigin, Text};

use super::describe::{self, Constants};
use super::flags::Flags;
use super::read::{Outcome, Reader};
use crate::base::descriptor::ProgramDescriptor;
use crate::base::error::Result;

#[derive(Debug)]
pub(super) enum Reread {
    Read(Box<Settled>),
    /// Why we can't tell what the device will compile.
    Unreadable(String),
}

/// A text as the devices read it.
#[derive(Debug)]
pub(super) struct Settled {
    /// It ends with checks of the signatures in `kernels`.
    pub(super) program: ProgramDescriptor,
    pub(super) kernels: Vec<Kernel>,
    /// Those of each kernel, if the text was read for them.
    pub(super) guards: Vec<Guards>,
    pub(super) constants: Arc<Constants>,
}

impl Settled {
    /// `bound` has the options that `read` was read with.
    pub(super) fn new(read: &focal_syntax::Program, bound: &ProgramDescriptor) -> Self {
        Self {
            program: describe::program(read, bound),
            kernels: read.kernels().to_vec(),
            guards: read.guards().to_vec(),
            constants: Arc::new(describe::constants(read)),
        }
    }

    pub(super) fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name() == name)
    }
}

pub(super) fn reread(reader: Reader<'_>, bound: &ProgramDescriptor) -> Result<Reread> {
    if let Some(flag) = Flags::read(&reader.options.flags).unfollowed {
        return Ok(Reread::Unreadable(unfollowed(&flag)));
    }
    let origins: Vec<LineOrigin> = bound
        .stretches
        .iter()
        .map(|stretch| LineOrigin {
            start: stretch.start as u32,
            file: stretch.file.to_string(),
            line: stretch.line as u32,
        })
        .collect();
    let text = Text::Embedded {
        file: &bound.file,
        source: &bound.source.concat(),
        origins: &origins,
    };
    Ok(match reader.read(text, Path::new(""))? {
        Outcome::Read(read) => Reread::Read(Box::new(Settled::new(&read, bound))),
        Outcome::Faulty(errors) => Reread::Unreadable(errors),
    })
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
