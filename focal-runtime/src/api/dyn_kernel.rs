//! Kernels whose arguments are checked when they are launched.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::any_launch::AnyLaunch;
use super::argument::Argument;
use super::context::Context;
use super::event::Event;
use super::launcher::Launcher;
use super::parameter::Parameter;
use super::queue::Queue;
use crate::base::error::{Result, refuse};
use crate::base::range::{Range, WorkSize};
use crate::command::{Arg, Args, ArgumentType, Stored};
use crate::device::Device;
use crate::program::KernelInfo;

/// A kernel of a [`Program`](crate::Program).
///
/// Its launches get the checks of a bound kernel. Those that rustc would make are made at the
/// launch. Clones are the same kernel, and threads may launch it at once.
///
/// `{}` prints its signature with the type names that the source uses. `{:#}` resolves the typedefs.
#[derive(Clone)]
pub struct DynKernel(Arc<Shared>);

struct Shared {
    launcher: Launcher,
    parameters: Vec<Parameter>,
    /// For each parameter, the address of the last `ArgumentType` that was found to fit it.
    fitting: Vec<AtomicUsize>,
}

impl DynKernel {
    /// `launcher` was loaded from the description in `read`.
    pub(super) fn new(launcher: Launcher, read: &focal_syntax::Kernel) -> Self {
        let descriptors = &launcher.loaded().descriptor.params;
        let parameters: Vec<Parameter> = std::iter::zip(read.params(), descriptors)
            .map(|(declared, descriptor)| Parameter::new(declared, descriptor))
            .collect();
        Self(Arc::new(Shared {
            launcher,
            parameters,
            fitting: read.params().iter().map(|_| AtomicUsize::new(0)).collect(),
        }))
    }

    /// Launches the kernel over `range`, with one argument for each parameter.
    ///
    /// A wrong count, kind, element type, struct or access is an
    /// [`ErrorKind::SignatureMismatch`](crate::ErrorKind::SignatureMismatch).
    pub fn launch(
        &self,
        q: &Queue,
        range: impl WorkSize,
        arguments: &[Argument<'_>],
    ) -> Result<Event> {
        self.launch_after(q, &[], range, arguments)
    }

    /// As [`launch`](Self::launch), once the events in `after` have ended.
    pub fn launch_after(
        &self,
        q: &Queue,
        after: &[&Event],
        range: impl WorkSize,
        arguments: &[Argument<'_>],
    ) -> Result<Event> {
        self.launch_over(q, after, &Range::of(range), arguments)
    }

    /// Stores a launch, which keeps its buffers alive. The arguments' types are checked now.
    pub fn bind(&self, range: impl WorkSize, arguments: &[Argument<'_>]) -> Result<AnyLaunch> {
        self.check(arguments)
            .map_err(|error| error.during(format_args!("binding kernel `{}`", self.name())))?;
        let store = |argument: &Argument<'_>| Stored::new(&argument.arg());
        let stored: Vec<Stored> = arguments.iter().map(store).collect();
        // SAFETY: the device has confirmed the signature that we read, and each argument fits it.
        Ok(unsafe { AnyLaunch::new(&self.0.launcher, Range::of(range), stored) })
    }

    fn launch_over(
        &self,
        q: &Queue,
        after: &[&Event],
        range: &Range,
        arguments: &[Argument<'_>],
    ) -> Result<Event> {
        let launcher = &self.0.launcher;
        self.check(arguments)
            .map_err(|error| launcher.while_launching(error))?;
        let untyped: Vec<Arg<'_>> = arguments.iter().map(Argument::arg).collect();
        let args = Args {
            leading: &untyped,
            stored: &[],
        };
        // SAFETY: the device has confirmed the signature that we read, and each argument fits it.
        unsafe { launcher.launch(q, after, range, args) }
    }

    fn check(&self, arguments: &[Argument<'_>]) -> Result<()> {
        if arguments.len() != self.0.parameters.len() {
            return self.refuse_count(arguments.len());
        }
        for (index, (argument, fitting)) in arguments.iter().zip(&self.0.fitting).enumerate() {
            let address = std::ptr::from_ref(argument.ty).addr();
            if fitting.load(Ordering::Relaxed) != address {
                self.check_type(index, argument.ty)?;
                fitting.store(address, Ordering::Relaxed);
            }
        }
        Ok(())
    }

    #[cold]
    fn check_type(&self, index: usize, given: &ArgumentType) -> Result<()> {
        let parameter = &self.0.parameters[index];
        match given.misfit(&parameter.declared) {
            None => Ok(()),
            Some(reason) => refuse!(
                SignatureMismatch,
                "{} is `{parameter}`, but is given `{}`: {reason}",
                self.mention(index),
                given.name()
            ),
        }
    }

    #[cold]
    fn refuse_count(&self, given: usize) -> Result<()> {
        let needed = self.0.parameters.len();
        let fault = match needed {
            _ if given < needed => format!("{} has no argument", self.mention(given)),
            0 => "it takes no argument".to_owned(),
            _ => format!("no argument may follow {}", self.mention(needed - 1)),
        };
        refuse!(
            SignatureMismatch,
            "{fault}: {given} given for the {needed} of `{self}`"
        )
    }

    /// How a message refers to parameter `index`.
    fn mention(&self, index: usize) -> String {
        match self.0.parameters[index].name() {
            "" => format!("parameter {}", index + 1),
            name => format!("parameter `{name}`"),
        }
    }

    /// Its name in OpenCL C.
    pub fn name(&self) -> &str {
        &self.0.launcher.loaded().descriptor.name
    }

    /// Its parameters, in order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.0.parameters
    }

    /// As [`Kernel::constant`](crate::Kernel::constant).
    pub fn constant(&self, name: &str) -> Option<i64> {
        self.0.launcher.constant(name)
    }

    /// The compiler's warnings for its program, after Focal's own for this kernel.
    pub fn build_log(&self) -> &str {
        self.0.launcher.loaded().build_log()
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.0.launcher.ctx
    }

    /// Its limits on one of the context's devices.
    pub fn info(&self, device: &Device) -> Result<KernelInfo> {
        self.0.launcher.info(device)
    }

    /// As [`Kernel::raw`](crate::Kernel::raw).
    pub fn raw(&self) -> *mut c_void {
        self.0.launcher.raw()
    }
}

impl fmt::Display for DynKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let descriptor = &self.0.launcher.loaded().descriptor;
        f.pad(if f.alternate() {
            &descriptor.resolved
        } else {
            &descriptor.written
        })
    }
}

impl fmt::Debug for DynKernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DynKernel({self})")
    }
}
