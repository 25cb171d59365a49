//! Loading and launching kernels.
//!
//! These functions are `unsafe` because the driver believes what it is told of a kernel.

use crate::api::{AnyLaunch, Context, Event, Kernel, Queue};
use crate::base::error::Result;
use crate::base::range::{Range, WorkSize};
use crate::base::statics::{CrateFolder, StaticKernel};
use crate::command::{Arg, Args, Stored};
use crate::program::BuildOptions;

/// The events that a plain `launch` waits for. A name costs rustc less than `&[]` in each kernel.
pub const NO_EVENTS: &[&Event] = &[];

/// Builds a kernel's program, unless the context has it, and creates the kernel as a `K`.
///
/// The kernel is wrapped here so that rustc needn't check a `match` for each kernel of a crate.
///
/// # Safety
/// `kernel` truly describes a kernel of its program. `K` is the type of that kernel, and is a
/// `#[repr(transparent)]` wrapper of [`Kernel`].
pub unsafe fn load<K>(ctx: &Context, kernel: &'static StaticKernel) -> Result<K> {
    let loaded = Kernel::load_static(ctx, kernel, None, None)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { loaded.wrap() })
}

/// As [`load`], after reading the text again with `options`.
///
/// # Safety
/// As for `load`.
pub unsafe fn load_with<K>(
    ctx: &Context,
    kernel: &'static StaticKernel,
    options: &BuildOptions,
    folder: CrateFolder,
) -> Result<K> {
    let loaded = Kernel::load_static(ctx, kernel, Some(options), folder)?;
    // SAFETY: the caller's promise.
    Ok(unsafe { loaded.wrap() })
}

/// Launches a kernel.
///
/// # Safety
/// `args` has one argument for each parameter, of its kind and type.
#[inline]
pub unsafe fn launch(
    kernel: &Kernel,
    queue: &Queue,
    after: &[&Event],
    range: impl WorkSize,
    args: &[Arg<'_>],
) -> Result<Event> {
    let args = Args {
        leading: args,
        stored: &[],
    };
    // SAFETY: the caller's promise, and that of the caller of `load`.
    unsafe { kernel.launch_with(queue, after, &Range::of(range), args) }
}

/// A kernel with a work size and its last arguments, whose memory it keeps alive.
#[derive(Clone)]
pub struct Launch {
    kernel: Kernel,
    range: Range,
    stored: Vec<Stored>,
}

impl Launch {
    /// Stores the arguments of the last `args.len()` parameters.
    ///
    /// # Safety
    /// Each argument is of its parameter's kind and type.
    pub unsafe fn new(kernel: &Kernel, range: impl WorkSize, args: &[Arg<'_>]) -> Self {
        Self {
            kernel: kernel.clone(),
            range: Range::of(range),
            stored: args.iter().map(Stored::new).collect(),
        }
    }

    /// Replaces the stored argument of parameter `index`.
    ///
    /// # Safety
    /// The argument is of the parameter's kind and type, and that parameter is a stored one.
    pub unsafe fn set(&mut self, index: usize, arg: Arg<'_>) {
        let leading = self.kernel.parameter_count() - self.stored.len();
        self.stored[index - leading].set(&arg);
    }

    /// Replaces the work size.
    pub fn resize(&mut self, range: impl WorkSize) {
        self.range = Range::of(range);
    }

    /// The work size.
    pub fn range(&self) -> Range {
        self.range
    }

    /// The kernel.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// The kernel's name in OpenCL C.
    pub fn name(&self) -> &'static str {
        self.kernel.name()
    }

    /// The same launch, for generic code.
    ///
    /// # Safety
    /// Every argument is stored, and safe code may launch the kernel.
    pub unsafe fn into_any(self) -> Result<AnyLaunch> {
        // SAFETY: the caller's promise, and those made to `load`, `new` and `set`.
        Ok(unsafe { self.kernel.bind_with(self.range, self.stored) })
    }

    /// Launches with what is stored.
    ///
    /// # Safety
    /// Every argument is stored.
    #[inline]
    pub unsafe fn launch_stored(&self, queue: &Queue, after: &[&Event]) -> Result<Event> {
        // SAFETY: no parameter lacks a stored argument.
        unsafe { self.launch(queue, after, None, &[]) }
    }

    /// Launches over `range`, or else the stored work size.
    ///
    /// # Safety
    /// `leading` has one argument for each parameter that is not stored, of its kind and type.
    pub unsafe fn launch(
        &self,
        queue: &Queue,
        after: &[&Event],
        range: Option<Range>,
        leading: &[Arg<'_>],
    ) -> Result<Event> {
        let range = range.as_ref().unwrap_or(&self.range);
        let args = Args {
            leading,
            stored: &self.stored,
        };
        // SAFETY: the caller's promise, and those made to `load`, `new` and `set`.
        unsafe { self.kernel.launch_with(queue, after, range, args) }
    }
}

impl std::fmt::Debug for Launch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} over {:?}", self.kernel.signature(), self.range)
    }
}
