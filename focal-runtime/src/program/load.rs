//! Loading a kernel. Its program comes from the context's table, from the cache or from source.

use std::ffi::CString;
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use focal_syntax::bounds::Bounds;

use super::build::Program;
use super::cache::Entry;
use super::capability;
use super::export::Exports;
use super::info::KernelInfo;
use super::options::BuildOptions;
use super::reload;
use super::table::{Stay, Table};
use super::text::DeviceText;
use crate::base::descriptor::{KernelDescriptor, ProgramDescriptor};
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::device::DeviceContext;
use crate::driver;

/// A kernel of a built program, and all that is known of it.
pub(crate) struct Loaded {
    pub(crate) descriptor: KernelDescriptor,
    /// What holds for the text that the device compiled.
    pub(crate) bounds: Bounds,
    /// For each device of the context.
    pub(crate) infos: Vec<KernelInfo>,
    pub(crate) program: Arc<Program>,
}

/// A context's programs.
pub(crate) struct Programs {
    /// By the descriptor's identity, and the options.
    built: Table<(usize, BuildOptions), Program>,
    exports: Exports,
}

/// How a program was made. It is logged once no lock is held, because a subscriber is user code.
enum Made {
    FromCache,
    FromSource {
        flags: String,
        elapsed: Duration,
        export: io::Result<()>,
    },
}

impl Programs {
    pub(crate) fn new() -> Self {
        Self {
            built: Table::new(),
            exports: Exports::new(),
        }
    }

    /// Creates a kernel, and builds its program unless the context has it.
    pub(crate) fn load(
        &self,
        context: &DeviceContext,
        mut program: ProgramDescriptor,
        mut kernel: KernelDescriptor,
        options: &BuildOptions,
    ) -> Result<(driver::Kernel, Loaded)> {
        options.check()?;
        let mut bounds_are_stale = options.changes_source();
        kernel.strict &= !options.changes_source();
        if let Some(source) = &options.source {
            (program, kernel) = reload::read(program, kernel, options, source)?;
            // The new source was read with the run-time defines.
            bounds_are_stale = options.has_unknown_flags();
        }
        let mut bounds = match Bounds::decode(&kernel.bounds, kernel.params.len()) {
            Ok(bounds) => bounds,
            Err(error) => refuse!(
                SignatureMismatch,
                "its bounds can't be read, so no launch could be checked: {error}"
            ),
        };
        if bounds_are_stale {
            bounds = Bounds::default();
        }

        let narrow = context
            .devices
            .iter()
            .find(|device| device.has_narrow_addresses());
        if let Some(device) = narrow.filter(|_| kernel.strict) {
            refuse!(
                Unsupported,
                "`strict` proves bounds for a `size_t` of 64 bits, but {device} is a 32-bit device"
            );
        }

        let built = self.get(context, &program, options)?;
        if !built.failed_checks.is_empty() {
            let text = DeviceText::new(&program, options, &context.devices);
            built
                .failed_checks
                .admit(&kernel.name, &text, &context.devices)?;
        }
        let Some(raw) = built.kernel(&kernel.name)? else {
            return Err(no_such_kernel(context, &program, options));
        };
        let mut infos: Vec<KernelInfo> = Vec::new();
        for device in &context.devices {
            infos.push(KernelInfo::ask(&raw, device, &bounds)?);
        }
        Ok((
            raw,
            Loaded {
                descriptor: kernel,
                bounds,
                infos,
                program: built,
            },
        ))
    }

    fn get(
        &self,
        context: &DeviceContext,
        program: &ProgramDescriptor,
        options: &BuildOptions,
    ) -> Result<Arc<Program>> {
        let mut made: Option<Made> = None;
        let mut make = || {
            let (built, how) = self.make(context, program, options)?;
            made = Some(how);
            Ok(built)
        };
        let built = match program.identity {
            Some(identity) => {
                let stay = if *options == BuildOptions::new() {
                    Stay::Always
                } else {
                    Stay::Variant
                };
                self.built
                    .get_or_build((identity, options.clone()), stay, make)?
            }
            None => make()?,
        };

        let file = &*program.file;
        match made {
            None => {}
            Some(Made::FromCache) => tracing::debug!(file, "loaded a program from the cache"),
            Some(Made::FromSource {
                flags,
                elapsed,
                export,
            }) => {
                tracing::info!(file, options = flags, ?elapsed, "built a program");
                if let Err(error) = export {
                    tracing::debug!(%error, "could not store a program's binary");
                }
            }
        }
        Ok(built)
    }

    fn make(
        &self,
        context: &DeviceContext,
        program: &ProgramDescriptor,
        options: &BuildOptions,
    ) -> Result<(Arc<Program>, Made)> {
        let text = DeviceText::new(program, options, &context.devices);
        let Ok(flags) = CString::new(text.options.as_str()) else {
            refuse!(InvalidInput, "the compiler options hold a NUL")
        };
        let folder = context.settings.cache.as_ref();
        let entry = folder.and_then(|folder| Entry::new(folder, &text, &context.devices));
        if let Some(cached) = entry.as_ref().and_then(|entry| entry.load(context, &flags)) {
            return Ok((Arc::new(cached), Made::FromCache));
        }

        let start = Instant::now();
        let built = Arc::new(Program::compile(context, &text, options, &flags)?);
        let elapsed = start.elapsed();
        let export = entry.map_or(Ok(()), |entry| self.exports.add(context, &built, entry));
        Ok((
            built,
            Made::FromSource {
                flags: text.options,
                elapsed,
                export,
            },
        ))
    }

    /// Runs the exports that wait for the context's end. `keep_idle` must wait for the context's
    /// kernels, and return a guard that lets no new one start. If it can't, nothing is exported.
    pub(crate) fn finish_exports<Guard>(&self, keep_idle: impl FnOnce() -> Option<Guard>) {
        if self.exports.is_empty() {
            return;
        }
        if let Some(_idle) = keep_idle() {
            self.exports.finish();
        }
    }

    /// Tells that the context's kernels may run until the process ends.
    pub(crate) fn abandon(&self) {
        self.exports.abandon();
    }
}

/// Explains why a program that was built lacks a kernel that was bound.
fn no_such_kernel(
    context: &DeviceContext,
    program: &ProgramDescriptor,
    options: &BuildOptions,
) -> Error {
    let device = context.first_device();
    let mut message = format!(
        "{} has no such kernel as built for {device}: an `#if` on a macro of the device, or on a \
         run-time define, removes it",
        program.file
    );
    let text = DeviceText::new(program, options, &context.devices);
    if let Some(lack) = capability::lack(device, &text.conditions()) {
        message += &format!("; {lack}");
    }
    Error::new(ErrorKind::SignatureMismatch, message)
}
