//! Programs that no attribute has bound: all that we know of them is read at run time.

use std::path::Path;
use std::sync::Arc;

use focal_syntax::{Kernel, Std};

use super::build::Program;
use super::flags::Flags;
use super::guarded::Builds;
use super::loaded::Build;
use super::options::{BuildOptions, Source};
use super::programs::{Origin, Programs};
use super::read::Outcome;
use super::reread;
use super::settled::Settled;
use super::{describe, rigor, variant};
use crate::base::descriptor::{ProgramDescriptor, Reading};
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::device::DeviceContext;

/// What messages call text that came from no file.
const NAME_OF_TEXT: &str = "(source)";

pub(crate) struct Unbound {
    settled: Settled,
    built: Arc<Program>,
    options: BuildOptions,
    /// What tells its text from another in a profile.
    source_choice: String,
}

impl Programs {
    pub(crate) fn build_unbound(
        &self,
        context: &DeviceContext,
        source: &Source,
        options: &BuildOptions,
    ) -> Result<Unbound> {
        let settled = self.read_unbound(context, source, options)?;
        let options = options.without_includes();
        let program = &settled.program;
        let origin = Origin::Given(program.source.concat());
        Ok(Unbound {
            built: self.get(context, Some(origin), program, &options.for_compiler())?,
            source_choice: variant::of_source(program),
            settled,
            options,
        })
    }

    pub(super) fn read_unbound(
        &self,
        context: &DeviceContext,
        source: &Source,
        options: &BuildOptions,
    ) -> Result<Settled> {
        check_options(options)?;
        let mut no_attribute = ProgramDescriptor {
            reading: Reading {
                std: Std::default().to_string().into(),
                ..Reading::default()
            },
            ..ProgramDescriptor::default()
        };
        self.add_front(context, &mut no_attribute.reading, options)?;
        let reader = self.reader(context, &no_attribute, options);
        let folder = std::env::current_dir().unwrap_or_default();
        let text = source.text_at(Path::new(NAME_OF_TEXT));
        match reader.read(text, &folder)? {
            Outcome::Read(read) => Ok(Settled::new(&read, &no_attribute)),
            Outcome::Faulty(errors) if source.is_missing_file() => {
                Err(Error::new(ErrorKind::Io, errors))
            }
            Outcome::Faulty(errors) => Err(Error::new(ErrorKind::Build, errors)),
        }
    }
}

fn check_options(options: &BuildOptions) -> Result<()> {
    options.check()?;
    if options.source.is_some() {
        refuse!(
            InvalidInput,
            "the options have a source of their own; `source` and `source_file` are only for a \
             bound kernel's `with_options`"
        );
    }
    let flags = Flags::read(&options.flags);
    if let Some(name) = flags.opaque_defines.first() {
        refuse!(InvalidInput, "{}", reread::opaque(name));
    }
    if let Some(flag) = flags.unfollowed {
        let reason = reread::unfollowed(&flag);
        refuse!(InvalidInput, "{reason}, so no launch could be checked");
    }
    Ok(())
}

impl Unbound {
    pub(crate) fn file(&self) -> &str {
        &self.settled.program.file
    }

    pub(crate) fn kernels(&self) -> &[Kernel] {
        &self.settled.kernels
    }

    pub(crate) fn build_log(&self) -> &str {
        &self.built.log
    }

    pub(crate) fn constant(&self, name: &str) -> Option<i64> {
        self.settled.constants.get(name).copied()
    }

    /// Creates `kernel`, which is one of `kernels`. `programs` and `context` are the program's.
    pub(crate) fn load(
        &self,
        programs: &Programs,
        context: &DeviceContext,
        kernel: &Kernel,
    ) -> Result<Builds> {
        let build = Build {
            context,
            built: self.built.clone(),
            program: &self.settled.program,
            options: &self.options.for_compiler(),
        };
        let mut descriptor = describe::kernel(kernel, self.file());
        descriptor.given_name.clone_from(&self.options.name);
        rigor::settle(&mut descriptor, &self.options, context)?;
        let mut builds = programs.with_guards(&build, descriptor)?;
        builds.add_choice(&self.source_choice);
        if let Some(choice) = rigor::choice(&self.options) {
            builds.add_choice(choice);
        }
        builds.loaded().constants = self.settled.constants.clone().into();
        Ok(builds)
    }
}
