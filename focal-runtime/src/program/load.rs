//! Loading a kernel that the macro has bound.

use std::sync::Arc;

use focal_syntax::bounds::Rigor;

use super::compare::{self, Change};
use super::flags::Flags;
use super::loaded::{Build, Loaded};
use super::options::{BuildOptions, Source};
use super::programs::{Origin, Programs};
use super::reread::{self, Reread, Settled};
use super::{reload, variant};
use crate::base::descriptor::{KernelDescriptor, ProgramDescriptor};
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::device::DeviceContext;
use crate::driver;

type Created = (driver::Kernel, Loaded);

impl Programs {
    /// Creates a kernel, and builds its program unless the context has it. With `options`, even
    /// empty ones, the text is read again.
    pub(crate) fn load(
        &self,
        context: &DeviceContext,
        program: ProgramDescriptor,
        mut kernel: KernelDescriptor,
        options: Option<&BuildOptions>,
    ) -> Result<Created> {
        if options.is_some_and(BuildOptions::changes_source) {
            kernel.rigor = Rigor::Plain;
        }
        if kernel.rigor == Rigor::Strict {
            require_wide_addresses(context)?;
        }
        let no_options = BuildOptions::new();
        let loading = Loading {
            programs: self,
            context,
            bound: &program,
            options: options.unwrap_or(&no_options),
        };
        let Some(options) = options else {
            let (raw, loaded) = loading.embedded(kernel)?;
            loaded.program.unread.get_or_init(|| program);
            return Ok((raw, loaded));
        };
        options.check()?;
        let (raw, mut loaded) = match &options.source {
            Some(source) => loading.replaced(kernel, source)?,
            None => loading.read_again(kernel)?,
        };
        for name in Flags::read(&options.flags).opaque_defines {
            let reason = reread::opaque(&name);
            loaded.warn(&format!(
                "bounds that depend on `{name}` are not checked: {reason}"
            ));
        }
        Ok((raw, loaded))
    }
}

fn require_wide_addresses(context: &DeviceContext) -> Result<()> {
    let mut devices = context.devices.iter();
    if let Some(device) = devices.find(|device| device.has_narrow_addresses()) {
        refuse!(
            Unsupported,
            "`strict` proves bounds for a `size_t` of 64 bits, but {device} is a 32-bit device"
        );
    }
    Ok(())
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
    ) -> Result<Created> {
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
        build.kernel(kernel)
    }

    /// Loads from the text that the macro wrote, in which the device checks the bound signatures.
    fn embedded(self, kernel: KernelDescriptor) -> Result<Created> {
        self.create(
            self.bound.identity.map(Origin::Embedded),
            self.bound,
            kernel,
        )
    }

    fn reread(self) -> Result<Arc<Reread>> {
        self.programs.reread(self.context, self.bound, self.options)
    }

    fn read_again(self, kernel: KernelDescriptor) -> Result<Created> {
        let reread = self.reread()?;
        let settled: &Settled = match &*reread {
            Reread::Read(settled) => settled,
            Reread::Unreadable(reason) => return self.unread(kernel, reason),
        };
        let Some(read) = settled.kernel(&kernel.name) else {
            return self.unread(kernel, "with these options, Focal finds no such kernel");
        };

        let (raw, loaded) = match compare::change(&kernel, read) {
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
        loaded.constants.get_or_init(|| settled.constants.clone());
        Ok((raw, loaded))
    }

    /// Leaves it to the device to build the embedded text or to refuse it.
    fn unread(self, kernel: KernelDescriptor, reason: &str) -> Result<Created> {
        if !self.options.changes_source() {
            // What the macro learnt still holds.
            return self.embedded(kernel);
        }
        let (raw, loaded) = self.embedded(without_bounds(kernel))?;
        Ok((raw, with_warning(loaded, reason)))
    }

    fn replaced(self, kernel: KernelDescriptor, source: &Source) -> Result<Created> {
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
        let (raw, mut loaded) = self.create(None, &settled.program, kernel)?;
        loaded.choices.push(variant::of_source(&settled.program));
        if let Some(flag) = unfollowed {
            return Ok((raw, with_warning(loaded, &reread::unfollowed(&flag))));
        }
        loaded.constants.get_or_init(|| settled.constants.clone());
        Ok((raw, loaded))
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
fn with_warning(mut loaded: Loaded, reason: &str) -> Loaded {
    let name = &loaded.descriptor.name;
    loaded.warn(&format!(
        "the bounds of kernel `{name}` are not checked in this build: {reason}"
    ));
    loaded
}
