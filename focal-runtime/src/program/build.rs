//! Building a program from its text.

use std::collections::HashSet;
use std::ffi::{CStr, CString};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS, CL_INVALID_KERNEL_NAME,
};

use super::capability;
use super::checks::FailedChecks;
use super::log;
use super::options::BuildOptions;
use super::text::DeviceText;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::sync::lock;
use crate::device::{Device, DeviceContext, Quirk};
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
}

impl Program {
    pub(super) fn new(raw: driver::Program, log: String, failed_checks: FailedChecks) -> Self {
        Self {
            raw,
            log,
            failed_checks,
            is_exposed: AtomicBool::new(false),
            loaded: Mutex::default(),
        }
    }

    pub(super) fn compile(
        context: &DeviceContext,
        text: &DeviceText,
        options: &BuildOptions,
        flags: &CStr,
    ) -> Result<Self> {
        let may_override = |name: &str| text.may_define_again(name);
        let needs_warnings = options.define_names().any(may_override);
        let mut ending = String::new();
        if needs_warnings {
            // Only the log tells that a define has no effect, and NVIDIA gives no log for a text
            // that its own cache knows. So such a text is made unique.
            ending = format!("\n// {:?}", SystemTime::now());
        }
        if needs_warnings && context.first_device().has_quirk(Quirk::LogsOnlyFailures) {
            let failing = format!("{}\n#error Focal asks for the warnings", text.source);
            check_defines(options, &Attempt::run(context, text, &failing, flags)?.logs)?;
        }

        let mut failed_checks = FailedChecks::none(&context.devices);
        loop {
            let source = text.without_checks(&failed_checks.names()) + &ending;
            let Attempt {
                raw,
                failure,
                mut logs,
            } = Attempt::run(context, text, &source, flags)?;
            let Some(failure) = failure else {
                check_defines(options, &logs)?;
                logs.dedup();
                return Ok(Self::new(raw, logs.join("\n"), failed_checks));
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

/// One run of the compiler.
struct Attempt {
    raw: driver::Program,
    /// Set if the compiler refused the source or the options.
    failure: Option<driver::Failure>,
    /// The translated log of each device.
    logs: Vec<String>,
}

impl Attempt {
    /// Builds `source`, which has the lines of `text`.
    fn run(context: &DeviceContext, text: &DeviceText, source: &str, flags: &CStr) -> Result<Self> {
        let mut raw = driver::Program::from_source(&context.raw, source)?;
        let failure = raw.build(flags).err();
        driver::exit::renew_hook();
        if let Some(failure) = failure
            && !matches!(
                failure.code,
                CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS
            )
        {
            return Err(Error::from(failure).during(format_args!("building {}", text.file)));
        }
        let mut logs: Vec<String> = Vec::new();
        for device in &context.devices {
            logs.push(log::translate(&raw.log(device.id())?, text));
        }
        Ok(Self { raw, failure, logs })
    }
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
    error.during(reason).note(log)
}

/// Refuses a run-time define that the source overrides.
fn check_defines(options: &BuildOptions, logs: &[String]) -> Result<()> {
    for name in options.define_names() {
        let warning = format!("'{name}' macro redefined");
        let mut lines = logs.iter().flat_map(|log| log.lines());
        if let Some(line) = lines.find(|line| line.contains(&warning)) {
            refuse!(
                Build,
                "the run-time define `{name}` would have no effect, as the source defines it \
                 again; put that under `#ifndef {name}`\n{line}"
            );
        }
    }
    Ok(())
}
