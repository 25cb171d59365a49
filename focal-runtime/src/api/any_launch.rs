//! Stored launches of any kernel, for code that is generic over kernels.
#![allow(unsafe_code)]

use std::fmt;

use super::event::Event;
use super::kernel_output::KernelOutput;
use super::launcher::Launcher;
use super::queue::Queue;
use crate::base::error::Result;
use crate::base::range::Range;
use crate::base::types::value_bytes::numbers_in;
use crate::command::{Args, Stored};

/// A kernel with its work size and all its arguments, whose memory it keeps alive.
///
/// It comes from [`DynKernel::bind`](crate::DynKernel::bind), or from a generated launch through
/// [`IntoAnyLaunch`].
#[derive(Clone)]
pub struct AnyLaunch {
    launcher: Launcher,
    range: Range,
    stored: Vec<Stored>,
}

/// What a kernel's `bind` returns, or a `Result` of that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a stored launch that safe code may run",
    label = "expected what a kernel's `bind` returns",
    note = "in a `strict` module, a kernel whose `launch` is `unsafe` needs the option `guarded`"
)]
pub trait IntoAnyLaunch {
    /// The same launch, without the types of its parameters.
    fn into_any_launch(self) -> Result<AnyLaunch>;
}

impl IntoAnyLaunch for AnyLaunch {
    fn into_any_launch(self) -> Result<AnyLaunch> {
        Ok(self)
    }
}

impl<L: IntoAnyLaunch> IntoAnyLaunch for Result<L> {
    fn into_any_launch(self) -> Result<AnyLaunch> {
        self?.into_any_launch()
    }
}

impl AnyLaunch {
    /// # Safety
    /// The descriptors that the kernel was loaded from are true, and safe code may launch it.
    /// `stored` has one argument for each parameter, of its kind and type.
    pub(super) unsafe fn new(launcher: &Launcher, range: Range, stored: Vec<Stored>) -> Self {
        Self {
            launcher: launcher.clone(),
            range,
            stored,
        }
    }

    /// Enqueues the kernel with what is stored.
    pub fn launch(&self, q: &Queue) -> Result<Event> {
        self.launch_after(q, &[])
    }

    /// As [`launch`](Self::launch), once the events in `after` have ended.
    pub fn launch_after(&self, q: &Queue, after: &[&Event]) -> Result<Event> {
        let args = Args {
            leading: &[],
            stored: &self.stored,
        };
        // SAFETY: the promise made to `new`.
        unsafe { self.launcher.launch(q, after, &self.range, args) }
    }

    /// The stored work size.
    pub fn range(&self) -> Range {
        self.range
    }

    /// The name of each parameter that has a buffer or an image, with the number of its elements.
    pub fn lengths(&self) -> Vec<(&str, usize)> {
        let params = &self.launcher.loaded().descriptor.params;
        std::iter::zip(params, &self.stored)
            .filter_map(|(param, stored)| Some((&*param.name, stored.arg().view()?.len())))
            .collect()
    }

    /// The numbers that are passed by value. Each entry is a parameter's name, a scalar type of
    /// OpenCL C, and the bytes of one or more of those. A struct has an entry for each member.
    pub fn values(&self) -> Vec<(&str, &'static str, Vec<u8>)> {
        let params = &self.launcher.loaded().descriptor.params;
        let mut values = Vec::new();
        for (param, stored) in std::iter::zip(params, &self.stored) {
            let Some((bytes, ty)) = stored.value() else {
                continue;
            };
            for (scalar, place) in numbers_in(ty, bytes.len()) {
                values.push((&*param.name, scalar, bytes[place].to_vec()));
            }
        }
        values
    }

    /// The buffers and images that the kernel may write to, in the order of its parameters.
    pub fn outputs(&self) -> Vec<KernelOutput> {
        let params = &self.launcher.loaded().descriptor.params;
        std::iter::zip(params, &self.stored)
            .filter(|(param, _)| param.written)
            .filter_map(|(param, stored)| {
                Some(KernelOutput {
                    name: param.name.clone(),
                    memory: stored.memory()?,
                    ctx: self.launcher.ctx.clone(),
                })
            })
            .collect()
    }
}

impl fmt::Debug for AnyLaunch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signature = &self.launcher.loaded().descriptor.written;
        write!(f, "{signature} over {:?}", self.range)
    }
}
