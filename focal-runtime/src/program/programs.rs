//! A context's programs. Each comes from the context's table, from the cache or from source.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::build::Program;
use super::cache::Entry;
use super::export::Exports;
use super::options::BuildOptions;
use super::probe::Probes;
use super::read::{Purpose, Reader};
use super::reread;
use super::settled::Reread;
use super::table::{Stay, Table};
use super::text::{DeviceText, terminated};
use super::workers::Workers;
use crate::base::descriptor::ProgramDescriptor;
use crate::base::error::Result;
use crate::device::DeviceContext;

pub(crate) struct Programs {
    built: Table<(Origin, BuildOptions), Program>,
    /// By the descriptor's identity, and the options.
    reread: Table<(usize, BuildOptions), Reread>,
    probes: Probes,
    exports: Exports,
    workers: Workers,
}

/// Which text a program is built from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// That of the descriptor with this identity.
    Embedded(usize),
    /// The same, with checks for the signatures that the options give it.
    Reread(usize),
    /// This text, for a program that has no attribute, or a guarded one.
    Given(String),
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
            reread: Table::new(),
            probes: Probes::new(),
            exports: Exports::new(),
            workers: Workers::default(),
        }
    }

    pub(super) fn reader<'a>(
        &'a self,
        context: &'a DeviceContext,
        program: &'a ProgramDescriptor,
        options: &'a BuildOptions,
    ) -> Reader<'a> {
        Reader {
            context,
            probes: &self.probes,
            bound: &program.reading,
            options,
            purpose: Purpose::Kernels,
        }
    }

    /// The embedded text as the devices read it. A file's kernels share one reading.
    pub(super) fn reread(
        &self,
        context: &DeviceContext,
        program: &ProgramDescriptor,
        options: &BuildOptions,
    ) -> Result<Arc<Reread>> {
        let mut elapsed: Option<Duration> = None;
        let mut read = || {
            let start = Instant::now();
            let outcome = reread::reread(self.reader(context, program, options), program)?;
            elapsed = Some(start.elapsed());
            Ok(Arc::new(outcome))
        };
        let outcome = match program.identity {
            Some(identity) => {
                let key = (identity, options.clone());
                self.reread.get_or_build(key, Stay::Variant, read)?
            }
            None => read()?,
        };
        if let Some(elapsed) = elapsed {
            tracing::debug!(file = &*program.file, ?elapsed, "read a program again");
        }
        Ok(outcome)
    }

    /// Builds a program, unless the context has it. The context doesn't keep one with no `origin`.
    pub(super) fn get(
        &self,
        context: &DeviceContext,
        origin: Option<Origin>,
        program: &ProgramDescriptor,
        options: &BuildOptions,
    ) -> Result<Arc<Program>> {
        let mut made: Option<Made> = None;
        let mut make = || {
            let (built, how) = self.make(context, program, options)?;
            made = Some(how);
            Ok(built)
        };
        let built = match origin {
            Some(origin) => {
                let is_plain = matches!(origin, Origin::Embedded(_)) && options.is_empty();
                let stay = if is_plain {
                    Stay::Always
                } else {
                    Stay::Variant
                };
                self.built
                    .get_or_build((origin, options.clone()), stay, make)?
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
        let flags = terminated(&text.options)?;
        let folder = context.settings.cache.as_ref();
        let entry = folder
            .and_then(|folder| Entry::new(folder, &text.options, &text.source, &context.devices));
        if let Some(cached) = entry.as_ref().and_then(|entry| entry.load(context, &flags)) {
            return Ok((Arc::new(cached), Made::FromCache));
        }

        let start = Instant::now();
        let built = Arc::new(Program::compile(context, &self.workers, &text, &flags)?);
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

    /// Has workers build the programs, until as many calls of `release_workers`.
    pub(crate) fn hold_workers(&self) {
        self.workers.hold();
    }

    /// Returns why a worker didn't start, if one didn't.
    pub(crate) fn release_workers(&self) -> Option<io::Error> {
        self.workers.release()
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
