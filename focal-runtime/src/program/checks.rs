//! The checks that follow the user's text, when they fail on a device.
//!
//! A program is built again without the checks that failed. It keeps their errors, and refuses only
//! the kernels that depend on them.

use std::collections::HashSet;

use focal_syntax::CHECK_PREFIX;

use super::capability;
use super::log::{self, CompilerError};
use super::text::DeviceText;
use crate::base::error::{Result, refuse};
use crate::device::Device;

/// The errors in checks, as a translated log for each device of the context.
#[derive(Debug)]
pub(super) struct FailedChecks {
    pub(super) logs: Vec<String>,
}

impl FailedChecks {
    pub(super) fn none(devices: &[Device]) -> Self {
        Self {
            logs: vec![String::new(); devices.len()],
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.logs.iter().all(String::is_empty)
    }

    /// The names of the checks.
    pub(super) fn names(&self) -> HashSet<String> {
        let errors = self.logs.iter().flat_map(|log| log::errors(log));
        errors
            .filter_map(|error| error.file)
            .map(String::from)
            .collect()
    }

    /// Takes the errors from each device's log of a failed build. Returns whether a build without
    /// the failed checks may succeed: no error lies elsewhere, and some check is newly failed.
    pub(super) fn add(&mut self, logs: &[String]) -> bool {
        let known = self.names().len();
        for (kept, log) in self.logs.iter_mut().zip(logs) {
            for error in log::errors(log) {
                match error.file {
                    Some(file) if file.starts_with(CHECK_PREFIX) => {
                        *kept += &error.lines.join("\n");
                        kept.push('\n');
                    }
                    Some(_) => return false,
                    None => {}
                }
            }
        }
        self.names().len() > known
    }

    /// Refuses `kernel` if it depends on a failed check.
    pub(super) fn admit(&self, kernel: &str, text: &DeviceText, devices: &[Device]) -> Result<()> {
        let needed = text.checks_of_kernel(kernel);
        for (log, device) in self.logs.iter().zip(devices) {
            let mut errors = log::errors(log);
            errors.retain(|error| error.file.is_some_and(|name| needed.contains(name)));
            if errors.is_empty() {
                continue;
            }
            let lines: Vec<&str> = errors
                .iter()
                .flat_map(|error| &error.lines)
                .copied()
                .collect();
            refuse!(
                SignatureMismatch,
                "{device} reads {} of {} differently from how it was bound at compile time, so the \
                 Rust types would not fit{}\n{}",
                subjects(&errors),
                text.file,
                cause(device, &errors),
                lines.join("\n")
            );
        }
        Ok(())
    }
}

/// The kernels and structs whose checks have these errors.
fn subjects(errors: &[CompilerError<'_>]) -> String {
    let mut subjects: Vec<&str> = errors
        .iter()
        .filter_map(|error| error.file?.strip_prefix(CHECK_PREFIX)?.strip_suffix('>'))
        .collect();
    subjects.dedup();
    subjects.join(" and ")
}

/// The end of the message: why the device may read the text differently, and what to do.
fn cause(device: &Device, errors: &[CompilerError<'_>]) -> String {
    let messages: Vec<&str> = errors.iter().map(|error| error.message).collect();
    if let Some(lack) = capability::lack(device, &messages) {
        return format!(
            ": {lack}. To choose a type for each device, make it generic in `#[cl_kernels]`."
        );
    }
    let mut cause = String::from(
        ". A run-time define, or an `#if` on one of the device's own macros, changes it. Give the \
         same define in `#[cl_kernels(define = […])]` or in a choice of `generic`, or keep it out of \
         signatures and structs.",
    );
    if device.has_narrow_addresses() {
        cause += " This is also a 32-bit device, but `size_t` and pointers are bound with 64 bits; \
                  use `uint` or `ulong` for them.";
    }
    cause
}
