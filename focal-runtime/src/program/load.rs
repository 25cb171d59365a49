//! Loading a kernel that the macro has bound.

use std::sync::Arc;

use super::compare::{self, Change};
use super::flags::Flags;
use super::guarded::Builds;
use super::loaded::Build;
use super::options::{BuildOptions, Source};
use super::programs::{Origin, Programs};
use super::reread;
use super::settled::{Reread, Settled};
use super::{reload, rigor, variant};
use crate::base::descriptor::{KernelDescriptor, ProgramDescriptor};
use crate::base::error::{Error, ErrorKind, Result};
use crate::device::DeviceContext;

impl Programs {
    /// Creates a kernel, and builds its program unless the context has it. With `options`, even
    /// empty ones, the text is read again.
    pub(crate) fn load(
        &self,
        context: &DeviceContext,
        mut program: ProgramDescriptor,
        mut kernel: KernelDescriptor,
        options: Option<&BuildOptions>,
    ) -> Result<Builds> {
        let no_options = BuildOptions::new();
        let given = options.unwrap_or(&no_options);
        rigor::settle(&mut kernel, given, context)?;
        kernel.given_name.clone_from(&given.name);
        given.check()?;
        self.add_front(context, &mut program.reading, given)?;
        let loading = Loading {
            programs: self,
            context,
            bound: &program,
            options: &given.for_compiler(),
        };
        let Some(options) = options else {
            let mut builds = loading.embedded(kernel)?;
            builds.loaded().program.unread.get_or_init(|| program);
            return Ok(builds);
        };
        let mut builds = match &options.source {
            Some(source) => loading.replaced(kernel, source)?,
            None => loading.read_again(kernel)?,
        };
        for name in Flags::read(&options.flags).opaque_defines {
            let reason = reread::opaque(&name);
            builds.loaded().warn(&format!(
                "bounds that depend on `{name}` are not checked: {reason}"
            ));
        }
        if let Some(choice) = rigor::choice(options) {
            builds.add_choice(choice);
        }
        Ok(builds)
    }
}

#[derive(Clone, Copy)]
struct Loading<'a> {
    programs: &'a Programs,
    context: &'a DeviceContext,
    bound: &'a ProgramDescriptor,
    options: &'a BuildOptions,
}

impl Loading<'_> {
    fn create(
        self,
        origin: Option<Origin>,
        program: &ProgramDescriptor,
        kernel: KernelDescriptor,
    ) -> Result<Builds> {
        let Self {
            context, options, ..
        } = self;
        let built = self.programs.get(context, origin, program, options)?;
        let build = Build {
            context,
            built,
            program,
            options,
        };
        self.programs.with_guards(&build, kernel)
    }

    /// Loads from the text that the macro wrote, in which the device checks the bound signatures.
    fn embedded(self, kernel: KernelDescriptor) -> Result<Builds> {
        self.create(
            self.bound.identity.map(Origin::Embedded),
            self.bound,
            kernel,
        )
    }

    fn reread(self) -> Result<Arc<Reread>> {
        self.programs.reread(self.context, self.bound, self.options)
    }

    fn read_again(self, kernel: KernelDescriptor) -> Result<Builds> {
        let reread = self.reread()?;
        let settled: &Settled = match &*reread {
            Reread::Read(settled) => settled,
            Reread::Unreadable(reason) => return self.unread(kernel, reason),
        };
        let Some(read) = settled.kernel(&kernel.name) else {
            return self.unread(kernel, "with these options, Focal finds no such kernel");
        };

        let mut builds = match compare::change(&kernel, read) {
            // This shares the program of a plain `new`.
            Change::None if self.options.is_empty() => {
                self.embedded(compare::updated(kernel, read))?
            }
            Change::None | Change::Widths => {
                let origin = self.bound.identity.map(Origin::Reread);
                self.create(origin, &settled.program, compare::updated(kernel, read))?
            }
            Change::Members(difference) => self
                .embedded(compare::updated(kernel, read))
                .map_err(|error| error.during(difference))?,
            // The device's own words show where the difference comes from.
            Change::Other(difference) => {
                return Err(match self.embedded(kernel) {
                    Ok(_) => Error::new(ErrorKind::SignatureMismatch, difference),
                    Err(error) => error.during(difference),
                });
            }
        };
        builds
            .loaded()
            .constants
            .get_or_init(|| settled.constants.clone());
        Ok(builds)
    }

    /// Leaves it to the device to build the embedded text or to refuse it.
    fn unread(self, kernel: KernelDescriptor, reason: &str) -> Result<Builds> {
        if !self.options.changes_source() {
            // What the macro learnt still holds.
            return self.embedded(kernel);
        }
        Ok(with_warning(self.embedded(without_bounds(kernel))?, reason))
    }

    fn replaced(self, kernel: KernelDescriptor, source: &Source) -> Result<Builds> {
        let reader = self.programs.reader(self.context, self.bound, self.options);
        let settled = reload::read(reader, self.bound, source)?;
        let read = reload::find_kernel(&settled, &kernel)?;
        let file = &settled.program.file;
        if let Err(error) = reload::check_signature(file, read, &kernel) {
            match self.with_widths_of_defines(&kernel) {
                Some(widened) => reload::check_signature(file, read, &widened)?,
                None => return Err(error),
            }
        }

        let mut kernel = compare::updated(kernel, read);
        let unfollowed = Flags::read(&self.options.flags).unfollowed;
        if unfollowed.is_some() {
            kernel = without_bounds(kernel);
        }
        // A file may change between two loads, so the context must not keep its program.
        let mut builds = self.create(None, &settled.program, kernel)?;
        builds.add_choice(&variant::of_source(&settled.program));
        if let Some(flag) = unfollowed {
            return Ok(with_warning(builds, &reread::unfollowed(&flag)));
        }
        builds
            .loaded()
            .constants
            .get_or_init(|| settled.constants.clone());
        Ok(builds)
    }

    /// The bound kernel as the defines make it, if they change its vector widths.
    fn with_widths_of_defines(self, kernel: &KernelDescriptor) -> Option<KernelDescriptor> {
        let reread = self.reread().ok()?;
        let Reread::Read(settled) = &*reread else {
            return None;
        };
        let read = settled.kernel(&kernel.name)?;
        matches!(compare::change(kernel, read), Change::Widths)
            .then(|| compare::updated(kernel.clone(), read))
    }
}

fn without_bounds(kernel: KernelDescriptor) -> KernelDescriptor {
    KernelDescriptor {
        bounds: "".into(),
        ..kernel
    }
}

/// Tells that a kernel's launches are not checked.
fn with_warning(mut builds: Builds, reason: &str) -> Builds {
    let loaded = builds.loaded();
    let name = &loaded.descriptor.name;
    loaded.warn(&format!(
        "the bounds of kernel `{name}` are not checked in this build: {reason}"
    ));
    builds
}
