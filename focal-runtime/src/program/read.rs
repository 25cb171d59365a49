//! Reading text at run time, as the context's devices will: with every define, and their own macros.

use std::path::Path;

use focal_syntax::late::{self, Extraction, Text};
use focal_syntax::{Options, Program, Std};

use super::flags::Flags;
use super::options::BuildOptions;
use super::probe::Probes;
use super::text;
use crate::base::descriptor::Reading;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::device::DeviceContext;

/// How often the devices are asked for one text. An answer may open a branch that raises further
/// questions. Those that are left in the end stay in doubt, as they are at compile time.
const MOST_ROUNDS: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub(super) context: &'a DeviceContext,
    pub(super) probes: &'a Probes,
    /// The attribute's options.
    pub(super) bound: &'a Reading,
    pub(super) options: &'a BuildOptions,
    pub(super) purpose: Purpose<'a>,
}

/// What a text is read for.
#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    Kernels,
    Guards {
        host_declarations: &'a str,
    },
    /// To write out the plain function `name`.
    Function {
        name: &'a str,
        extraction: &'a Extraction,
    },
}

/// What comes of a text that is within the limits, and that overrides no define.
pub(super) enum Outcome {
    Read(Box<Program>),
    /// The text has these errors.
    Faulty(String),
}

impl<'a> Reader<'a> {
    pub(super) fn for_guards(self, host_declarations: &'a str) -> Self {
        Self {
            purpose: Purpose::Guards { host_declarations },
            ..self
        }
    }

    pub(super) fn for_function(self, name: &'a str, extraction: &'a Extraction) -> Self {
        Self {
            purpose: Purpose::Function { name, extraction },
            ..self
        }
    }

    /// `folder` is where the attribute's paths start.
    pub(super) fn read(self, text: Text<'_>, folder: &Path) -> Result<Outcome> {
        let flags = Flags::read(&self.options.flags);
        let reading =
            self.read_until_settled(text, &self.syntax_options(folder, &flags), &flags)?;
        for (name, place) in &reading.overrides {
            if self.options.define_names().any(|given| given == name) {
                refuse!(
                    Build,
                    "the run-time define `{name}` would have no effect, as {place} defines it \
                     again; put that under `#ifndef {name}`"
                );
            }
        }
        if let Some((header, place)) = reading.other_headers.first()
            && !self.options.defines.is_empty()
        {
            refuse!(
                Build,
                "with these defines, the `#include` at {place} names {header}, but only the file \
                 that it named at compile time is embedded; put a plain `#include` in each branch \
                 of an `#if`, or load the file with `source_file`"
            );
        }
        match reading.outcome {
            Ok(program) => Ok(Outcome::Read(Box::new(program))),
            Err(errors) if reading.is_past_limit => {
                Err(Error::new(ErrorKind::Build, errors.to_string()))
            }
            Err(errors) => Ok(Outcome::Faulty(errors.to_string())),
        }
    }

    fn read_until_settled(
        self,
        text: Text<'_>,
        options: &Options,
        flags: &Flags,
    ) -> Result<late::Reading> {
        let devices = &self.context.devices;
        let compiler_options = text::compiler_options(self.bound, &flags.without_includes, devices);
        let read_after_asking = |questions: &[String]| -> Result<late::Reading> {
            let answers = self
                .probes
                .answers(self.context, &compiler_options, questions)?;
            Ok(late::read(text, options, &flags.opaque_defines, answers))
        };
        let mut reading = read_after_asking(&[])?;
        for _ in 0..MOST_ROUNDS {
            if reading.questions.is_empty() || reading.is_past_limit {
                break;
            }
            reading = read_after_asking(&reading.questions)?;
        }
        Ok(reading)
    }

    fn syntax_options(self, folder: &Path, flags: &Flags) -> Options {
        let bound = self.bound;
        let bound_std: Std = bound.std.parse().unwrap_or_default();
        let mut all = Options::new()
            .base_dir(folder)
            .std(flags.std.unwrap_or(bound_std))
            .compiler_options(format!("{}{}", bound.options, self.options.flags));
        for (name, body) in text::defines(bound, self.options) {
            all = all.define(name, body);
        }
        for path in &bound.include {
            all = all.include(folder.join(&**path));
        }
        for path in &flags.includes {
            all = all.include(path);
        }
        for path in &bound.prelude {
            all = all.prelude(folder.join(&**path));
        }
        for (name, c_type) in &bound.generics {
            all = all.generic(&**name, &**c_type);
        }
        for name in &bound.host_types {
            all = all.host_type(&**name);
        }
        all = all
            .front(&*bound.front)
            .supplied_functions(bound.functions.clone());
        match self.purpose {
            Purpose::Kernels => all,
            Purpose::Guards { host_declarations } => {
                all.guards(true).host_declarations(host_declarations)
            }
            Purpose::Function { name, extraction } => all.extract(name, extraction.clone()),
        }
    }
}
