//! Building a program from its text.

use std::collections::HashSet;
use std::ffi::{CStr, CString};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock};

use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS, CL_INVALID_KERNEL_NAME,
};

use super::capability;
use super::checks::FailedChecks;
use super::compiled::Compiled;
use super::log;
use super::names::is_outside_name;
use super::settled::Reread;
use super::text::DeviceText;
use super::workers::Workers;
use crate::base::descriptor::ProgramDescriptor;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::sync::lock;
use crate::device::{Device, DeviceContext};
use crate::driver;

#[derive(Debug)]
pub(crate) struct Program {
    pub(super) raw: driver::Program,
    /// The compiler's warnings, with the user's files and lines.
    pub(crate) log: String,
    pub(super) failed_checks: FailedChecks,
    /// Whether other code has one of its kernels, and so may run it without our knowledge.
    pub(crate) is_exposed: AtomicBool,
    /// The names of the kernels that the user has loaded.
    pub(super) loaded: Mutex<HashSet<String>>,
    /// Its text, if a plain `new` loaded it. That is read again only when a constant is asked for.
    pub(super) unread: OnceLock<ProgramDescriptor>,
    /// Its text as it is read for guards, once one of its kernels has needed that.
    pub(super) read_for_guards: OnceLock<Arc<Reread>>,
}

impl Program {
    pub(super) fn new(raw: driver::Program, log: String, failed_checks: FailedChecks) -> Self {
        Self {
            raw,
            log,
            failed_checks,
            is_exposed: AtomicBool::new(false),
            loaded: Mutex::default(),
            unread: OnceLock::new(),
            read_for_guards: OnceLock::new(),
        }
    }

    pub(super) fn compile(
        context: &DeviceContext,
        workers: &Workers,
        text: &DeviceText,
        flags: &CStr,
    ) -> Result<Self> {
        let mut failed_checks = FailedChecks::none(&context.devices);
        loop {
            let source = text.without_checks(&failed_checks.names());
            let building = |error: Error| error.during(format_args!("building {}", text.file));
            let Compiled { outcome, logs } =
                workers.compile(context, &source, flags).map_err(building)?;
            let mut logs: Vec<String> = logs.iter().map(|log| log::translate(log, text)).collect();
            let failure = match outcome {
                Ok(raw) => {
                    logs.dedup();
                    return Ok(Self::new(raw, logs.join("\n"), failed_checks));
                }
                Err(failure) if is_refusal(failure) => failure,
                Err(failure) => return Err(building(failure.into())),
            };
            if !failed_checks.add(&logs) {
                return Err(explain(failure, &logs, text, &context.devices));
            }
        }
    }

    /// None if the program has no such kernel.
    pub(super) fn kernel(&self, name: &str) -> Result<Option<driver::Kernel>> {
        lock(&self.loaded).insert(name.to_owned());
        // PoCL renames a kernel that is named like a built-in.
        for name in [name.to_owned(), format!("_cl_{name}")] {
            match self.raw.kernel(&CString::new(name).unwrap_or_default()) {
                Ok(kernel) => return Ok(Some(kernel)),
                Err(failure) if failure.code == CL_INVALID_KERNEL_NAME => {}
                Err(failure) => return Err(failure.into()),
            }
        }
        Ok(None)
    }
}

/// Whether the compiler has refused the source or the options.
fn is_refusal(failure: driver::Failure) -> bool {
    matches!(
        failure.code,
        CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS
    )
}

/// Explains a failed build, given the translated log of each device.
fn explain(
    failure: driver::Failure,
    logs: &[String],
    text: &DeviceText,
    devices: &[Device],
) -> Error {
    let blamed = logs
        .iter()
        .position(|log| log.contains("error"))
        .unwrap_or(0);
    let device = &devices[blamed];
    let log = &logs[blamed];
    let mut error = Error::from(failure).with_kind(ErrorKind::Build);
    let messages: Vec<&str> = log::errors(log).iter().map(|error| error.message).collect();
    if let Some(lack) = capability::lack(device, &messages) {
        error = error.during(lack);
    }
    let file = &text.file;
    let options = text.options.trim();
    let reason = format!("{file} does not build on {device} with the options `{options}`");
    error = error.during(reason).note(log);
    match prelude_hint(text, log) {
        Some(hint) => error.note(hint),
        None => error,
    }
}

/// Suggests the `prelude` option, if `log` names a function that another bound file defines.
fn prelude_hint(text: &DeviceText, log: &str) -> Option<String> {
    let words: HashSet<&str> = log.split(is_outside_name).collect();
    let mut definitions = text.defined_elsewhere.iter();
    let (function, file) = definitions.find(|(function, _)| words.contains(function))?;
    Some(format!(
        "`{function}` is defined in {file}, but each file is a program of its own. To put that \
         file in front of the others, add `prelude = [{file:?}]` to `#[cl_kernels]`."
    ))
}
