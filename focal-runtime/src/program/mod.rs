//! Building programs, once for each context.

mod cache;
mod export;
mod log;
mod options;
#[cfg(feature = "reload")]
mod reload;
mod text;

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::{Arc, Mutex};
use std::time::{Instant, SystemTime};

use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS};

use crate::error::refuse;
use crate::facts::Facts;
use crate::spec::KernelSpec;
use crate::sync::lock;
use crate::{Context, Device, Error, Result, driver, shutdown};
use cache::Entry;
use export::Exports;
use text::Text;

pub use options::BuildOptions;

pub(crate) struct Program {
    pub(crate) raw: driver::Program,
    pub(crate) log: String,
}

/// Locked while its program builds, so that other threads wait for that and for nothing else.
type Slot = Arc<Mutex<Option<Arc<Program>>>>;

#[derive(Default)]
pub(crate) struct Programs {
    /// By the address of the program's spec, and the options.
    built: Mutex<HashMap<(usize, BuildOptions), Slot>>,
    exports: Exports,
}

impl Programs {
    /// The program of a kernel, and what is known of that kernel in it.
    pub(crate) fn get(
        &self,
        ctx: &Context,
        kernel: &'static KernelSpec,
        options: &BuildOptions,
    ) -> Result<(Arc<Program>, Facts)> {
        options.check()?;
        let known = |facts: &str, stale: bool| {
            let facts = Facts::decode(facts);
            if stale {
                facts.with_run_time_defines(&options.defines)
            } else {
                facts
            }
        };
        #[cfg(feature = "reload")]
        if let Some(source) = &options.source {
            // Not kept, or each edit would add one for good.
            let (text, facts) = reload::read(kernel, options, source)?;
            return Ok((
                self.build(ctx, &text, options)?,
                known(&facts, options.has_unknown_flags()),
            ));
        }
        let spec = kernel.program;
        let slot = lock(&self.built)
            .entry((std::ptr::from_ref(spec).addr(), options.clone()))
            .or_default()
            .clone();
        let mut slot = lock(&slot);
        let program = match &*slot {
            Some(program) => program.clone(),
            None => {
                let text = Text::new(
                    spec,
                    options,
                    spec.file,
                    &spec.source.concat(),
                    spec.lines.iter().copied(),
                );
                slot.insert(self.build(ctx, &text, options)?).clone()
            }
        };
        Ok((program, known(kernel.facts, options.changes_source())))
    }

    fn build(&self, ctx: &Context, text: &Text, options: &BuildOptions) -> Result<Arc<Program>> {
        let Ok(flags) = CString::new(text.options.as_str()) else {
            refuse!(InvalidInput, "the compiler options hold a NUL")
        };
        let entry = ctx
            .0
            .settings
            .cache
            .as_ref()
            .and_then(|folder| Entry::new(folder, text, ctx.devices()));
        if let Some(program) = entry
            .as_ref()
            .and_then(|entry| from_cache(ctx, entry, &flags))
        {
            tracing::debug!(file = text.file, "loaded a program from the cache");
            return Ok(Arc::new(program));
        }
        let start = Instant::now();
        let program = Arc::new(compile(ctx, text, options, &flags)?);
        tracing::info!(file = text.file, options = text.options, elapsed = ?start.elapsed(), "built a program");
        for name in options
            .defines
            .iter()
            .map(|(name, _)| options::macro_name(name))
        {
            if let Some(line) = program
                .log
                .lines()
                .find(|line| line.contains(&format!("'{name}' macro redefined")))
            {
                refuse!(
                    Build,
                    "the run-time define `{name}` would have no effect, as the source defines it again; put that under `#ifndef {name}`\n{line}"
                );
            }
        }
        if let Some(entry) = entry {
            self.exports.start(program.clone(), entry);
        }
        Ok(program)
    }

    /// Calls off the exports that have not begun.
    pub(crate) fn cancel_exports(&self) {
        self.exports.cancel();
    }

    pub(crate) fn finish_exports(&self) {
        self.exports.finish();
    }
}

fn from_cache(ctx: &Context, entry: &Entry, flags: &CString) -> Option<Program> {
    let program = entry.load(|log, binaries| {
        let paired: Vec<_> = ctx
            .devices()
            .iter()
            .map(Device::id)
            .zip(binaries.iter().copied())
            .collect();
        let mut raw = driver::Program::from_binaries(&ctx.0.raw, &paired).ok()?;
        raw.build(flags).ok().map(|()| Program {
            raw,
            log: log.to_owned(),
        })
    })?;
    entry.touch();
    Some(program)
}

fn compile(ctx: &Context, text: &Text, options: &BuildOptions, flags: &CString) -> Result<Program> {
    // Only the log tells that a define has no effect, and NVIDIA gives none for a text that its own cache knows.
    let needs_log = options
        .defines
        .iter()
        .any(|(name, _)| text.may_define_again(options::macro_name(name)));
    let stamp = if needs_log {
        format!("\n// {:?}", SystemTime::now())
    } else {
        String::new()
    };
    let mut raw = driver::Program::from_source(&ctx.0.raw, &format!("{}{stamp}", text.source))?;
    let built = raw.build(flags);
    shutdown::renew_exit_hook();
    if let Err(failure) = built
        && !matches!(
            failure.code,
            CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS
        )
    {
        return Err(Error::from(failure).during(format_args!("building {}", text.file)));
    }
    let mut logs: Vec<(&Device, String)> = Vec::new();
    for device in ctx.devices() {
        logs.push((device, log::translate(&raw.log(device.id())?, text)));
    }
    logs.dedup_by(|a, b| a.1 == b.1);
    match built {
        Ok(()) => Ok(Program {
            raw,
            log: logs
                .into_iter()
                .map(|(_, log)| log)
                .collect::<Vec<String>>()
                .join("\n"),
        }),
        Err(failure) => {
            let (device, log) = logs
                .iter()
                .find(|(_, log)| log.contains("error"))
                .unwrap_or(&logs[0]);
            Err(log::explain(failure.into(), log, text, device))
        }
    }
}
