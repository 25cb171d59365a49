//! A kernel of a built program.

use std::sync::{Arc, OnceLock};

use focal_syntax::bounds::Bounds;
use focal_syntax::guards::Rewriting;

use super::build::Program;
use super::capability;
use super::describe::Constants;
use super::info::KernelInfo;
use super::options::BuildOptions;
use super::programs::Programs;
use super::settled::Reread;
use super::text::DeviceText;
use super::variant;
use crate::base::descriptor::{KernelDescriptor, ProgramDescriptor};
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::device::DeviceContext;
use crate::driver;

/// All that is known of a kernel.
pub(crate) struct Loaded {
    pub(crate) descriptor: KernelDescriptor,
    /// What holds for the text that the device compiled.
    pub(crate) bounds: Bounds,
    /// For each device of the context.
    pub(crate) infos: Vec<KernelInfo>,
    pub(crate) program: Arc<Program>,
    /// What tells it from the kernel's other builds.
    pub(crate) choices: Vec<String>,
    pub(super) constants: OnceLock<Arc<Constants>>,
    /// Its text, if this is a guarded build.
    pub(crate) rewriting: Option<Arc<Rewriting>>,
    pub(crate) when_undecided: WhenUndecided,
    /// The program's log after our own warnings, if we have any.
    own_log: Option<String>,
}

/// What becomes of a launch that the bounds neither refuse nor prove.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WhenUndecided {
    Run,
    /// It goes to the build that guards everything, or is refused if there is none.
    HandOn,
}

pub(super) type Created = (driver::Kernel, Loaded);

/// A built program, with the text and options that it was built from.
pub(super) struct Build<'a> {
    pub(super) context: &'a DeviceContext,
    pub(super) built: Arc<Program>,
    pub(super) program: &'a ProgramDescriptor,
    pub(super) options: &'a BuildOptions,
}

impl Build<'_> {
    /// Creates a kernel, unless a device reads it differently from `kernel`.
    pub(super) fn kernel(&self, kernel: KernelDescriptor) -> Result<Created> {
        let failed_checks = &self.built.failed_checks;
        if !failed_checks.is_empty() {
            failed_checks.admit(&kernel.name, &self.text(), &self.context.devices)?;
        }
        let Some(raw) = self.built.kernel(&kernel.name)? else {
            return Err(self.no_such_kernel());
        };
        let loaded = self.describe(&raw, kernel)?;
        Ok((raw, loaded))
    }

    /// `raw` is a kernel of this build that takes the arguments of `kernel`.
    pub(super) fn describe(
        &self,
        raw: &driver::Kernel,
        kernel: KernelDescriptor,
    ) -> Result<Loaded> {
        let bounds = match Bounds::decode(&kernel.bounds, kernel.params.len()) {
            Ok(bounds) => bounds,
            Err(error) => refuse!(
                SignatureMismatch,
                "its bounds can't be read, so no launch could be checked: {error}"
            ),
        };
        let mut infos: Vec<KernelInfo> = Vec::new();
        for device in &self.context.devices {
            infos.push(KernelInfo::ask(raw, device, &bounds)?);
        }
        Ok(Loaded {
            descriptor: kernel,
            bounds,
            infos,
            program: self.built.clone(),
            choices: variant::choices(self.program, self.options),
            constants: OnceLock::new(),
            rewriting: None,
            when_undecided: WhenUndecided::Run,
            own_log: None,
        })
    }

    fn text(&self) -> DeviceText {
        DeviceText::new(self.program, self.options, &self.context.devices)
    }

    /// Explains why the program lacks a kernel that we read in its text.
    fn no_such_kernel(&self) -> Error {
        let device = self.context.first_device();
        let mut message = format!(
            "{} has no such kernel as built for {device}: an `#if` on a macro of the device, or on \
             a run-time define, removes it",
            self.program.file
        );
        if let Some(lack) = capability::lack(device, &self.text().conditions()) {
            message += &format!("; {lack}");
        }
        Error::new(ErrorKind::SignatureMismatch, message)
    }
}

impl Loaded {
    pub(crate) fn build_log(&self) -> &str {
        self.own_log.as_deref().unwrap_or(&self.program.log)
    }

    /// Puts a warning in front of the log, and tells `tracing`.
    pub(super) fn warn(&mut self, warning: &str) {
        tracing::warn!("{warning}");
        let log = format!("warning: {warning}\n{}", self.build_log());
        self.own_log = Some(log.trim_end().to_owned());
    }

    /// The value of a constant in the kernel's text. `programs` and `context` are the kernel's.
    pub(crate) fn constant(
        &self,
        programs: &Programs,
        context: &DeviceContext,
        name: &str,
    ) -> Option<i64> {
        if self.constants.get().is_none() {
            let unread = self.program.unread.get()?;
            let reread = programs.reread(context, unread, &BuildOptions::new());
            let Reread::Read(settled) = &*reread.ok()? else {
                return None;
            };
            self.constants.get_or_init(|| settled.constants.clone());
        }
        self.constants.get()?.get(name).copied()
    }
}
