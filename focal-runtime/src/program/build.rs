//! Building a program from its text.

use std::collections::HashSet;
use std::ffi::{CStr, CString};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::SystemTime;

use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_INVALID_BUILD_OPTIONS, CL_INVALID_KERNEL_NAME,
};

use super::log;
use super::options::BuildOptions;
use super::text::DeviceText;
use crate::base::error::{Error, Result, refuse};
use crate::base::sync::lock;
use crate::device::{Device, DeviceContext};
use crate::driver;

#[derive(Debug)]
pub(crate) struct Program {
    pub(super) raw: driver::Program,
    /// The compiler's warnings, with the user's files and lines.
    pub(crate) log: String,
    /// Whether other code has one of its kernels, and so may run it without our knowledge.
    pub(crate) is_exposed: AtomicBool,
    /// The names of the kernels that the user has loaded.
    pub(super) loaded: Mutex<HashSet<String>>,
}

impl Program {
    pub(super) fn new(raw: driver::Program, log: String) -> Self {
        Self {
            raw,
            log,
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
        let mut source = text.source.clone();
        // Only the log tells that a define has no effect, and NVIDIA gives no log for a text that
        // its own cache knows. So such a text is made unique.
        if options
            .define_names()
            .any(|name| text.may_define_again(name))
        {
            source += &format!("\n// {:?}", SystemTime::now());
        }
        let mut raw = driver::Program::from_source(&context.raw, &source)?;
        let built = raw.build(flags);
        driver::exit::renew_hook();
        if let Err(failure) = built
            && !matches!(
                failure.code,
                CL_BUILD_PROGRAM_FAILURE | CL_INVALID_BUILD_OPTIONS
            )
        {
            return Err(Error::from(failure).during(format_args!("building {}", text.file)));
        }

        let mut logs: Vec<(&Device, String)> = Vec::new();
        for device in &context.devices {
            logs.push((device, log::translate(&raw.log(device.id())?, text)));
        }
        if let Err(failure) = built {
            let with_error = logs.iter().find(|(_, log)| log.contains("error"));
            let (device, log) = with_error.unwrap_or(&logs[0]);
            return Err(log::explain(failure.into(), log, text, device));
        }
        let mut logs: Vec<String> = logs.into_iter().map(|(_, log)| log).collect();
        logs.dedup();
        let program = Self::new(raw, logs.join("\n"));
        program.check_defines(options)?;
        Ok(program)
    }

    /// Refuses a run-time define that the source overrides.
    fn check_defines(&self, options: &BuildOptions) -> Result<()> {
        for name in options.define_names() {
            let warning = format!("'{name}' macro redefined");
            if let Some(line) = self.log.lines().find(|line| line.contains(&warning)) {
                refuse!(
                    Build,
                    "the run-time define `{name}` would have no effect, as the source defines it \
                     again; put that under `#ifndef {name}`\n{line}"
                );
            }
        }
        Ok(())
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
