//! Kernels, without the types of their parameters. Generated code supplies those.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fmt;
use std::mem::{ManuallyDrop, transmute_copy};
use std::sync::Arc;

use super::any_launch::AnyLaunch;
use super::context::Context;
use super::event::Event;
use super::launcher::Launcher;
use super::queue::Queue;
use crate::base::descriptor::{KernelDescriptor, ProgramDescriptor};
use crate::base::error::Result;
use crate::base::range::Range;
use crate::base::signature::Signature;
use crate::base::statics::{CrateFolder, StaticKernel};
use crate::command::{Args, Stored};
use crate::device::Device;
use crate::program::{BuildOptions, KernelInfo};

/// What every generated kernel type derefs to: the queries that don't depend on its parameters.
///
/// Clones are the same kernel, and threads may launch it at once.
#[derive(Clone)]
pub struct Kernel(Arc<Shared>);

struct Shared {
    launcher: Launcher,
    signature: &'static Signature,
}

impl Kernel {
    /// Loads a kernel that the macro has described.
    pub(crate) fn load_static(
        ctx: &Context,
        kernel: &'static StaticKernel,
        options: Option<&BuildOptions>,
        folder: CrateFolder,
    ) -> Result<Self> {
        let signature = &kernel.signature;
        let load = || {
            let program = kernel.program.descriptor(folder);
            Self::load(ctx, program, kernel.descriptor(), signature, options)
        };
        match options {
            Some(options) if options.is_kept() => {
                let identity = std::ptr::from_ref(kernel).addr();
                Self::kept(ctx, identity, signature, options, load)
            }
            _ => load(),
        }
    }

    fn load(
        ctx: &Context,
        program: ProgramDescriptor,
        kernel: KernelDescriptor,
        signature: &'static Signature,
        options: Option<&BuildOptions>,
    ) -> Result<Self> {
        let programs = &ctx.engine().programs;
        let created = programs.load(ctx.device_context(), program, kernel, options);
        Ok(Self(Arc::new(Shared {
            launcher: Launcher::new(ctx, signature.name(), created)?,
            signature,
        })))
    }

    /// The kernel that the context keeps for these options. `identity` tells it from all other
    /// kernels, and `load` loads it the first time.
    fn kept(
        ctx: &Context,
        identity: usize,
        signature: &'static Signature,
        options: &BuildOptions,
        load: impl FnOnce() -> Result<Self>,
    ) -> Result<Self> {
        let kept = &ctx.engine().kept;
        let Some(builds) = kept.find(identity, options) else {
            let kernel = load()?;
            kept.keep(identity, options, &kernel.0.launcher.builds);
            return Ok(kernel);
        };
        let launcher = Launcher {
            builds,
            ctx: ctx.clone(),
        };
        Ok(Self(Arc::new(Shared {
            launcher,
            signature,
        })))
    }

    /// # Safety
    /// The descriptors that the kernel was loaded from are true. `args` has one argument for each
    /// parameter, of its kind and type.
    #[inline]
    pub(crate) unsafe fn launch_with(
        &self,
        q: &Queue,
        after: &[&Event],
        range: &Range,
        args: Args<'_>,
    ) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.0.launcher.launch(q, after, range, args) }
    }

    /// # Safety
    /// As for `launch_with`, with `stored` as the arguments. Safe code may launch the kernel.
    pub(crate) unsafe fn bind_with(&self, range: Range, stored: Vec<Stored>) -> AnyLaunch {
        // SAFETY: the caller's promise.
        unsafe { AnyLaunch::new(&self.0.launcher, range, stored) }
    }

    /// # Safety
    /// `K` is a `#[repr(transparent)]` wrapper of `Kernel`, for this kernel.
    pub(crate) unsafe fn wrap<K>(self) -> K {
        const { assert!(size_of::<K>() == size_of::<Self>()) };
        let kernel = ManuallyDrop::new(self);
        // SAFETY: `K` has the layout of `Kernel`, and `kernel` is never dropped or used again.
        unsafe { transmute_copy::<Self, K>(&kernel) }
    }

    /// Its name in OpenCL C.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.0.signature.name()
    }

    /// Its name and parameters.
    pub fn signature(&self) -> &'static Signature {
        self.0.signature
    }

    /// The number of its parameters.
    pub fn parameter_count(&self) -> usize {
        self.0.launcher.loaded().descriptor.params.len()
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.0.launcher.ctx
    }

    /// The compiler's warnings for the kernel's file, with the user's files and lines.
    pub fn build_log(&self) -> &str {
        self.0.launcher.loaded().build_log()
    }

    /// The value that an integer macro or an enum's constant has in this build, at the end of the
    /// file. Run-time defines and the device's own macros are taken into account.
    ///
    /// It is `None` for any other name, for a value that no `i64` holds, and for one on which the
    /// context's devices differ.
    pub fn constant(&self, name: &str) -> Option<i64> {
        self.0.launcher.constant(name)
    }

    /// Its limits on one of the context's devices.
    pub fn info(&self, device: &Device) -> Result<KernelInfo> {
        self.0.launcher.info(device)
    }

    /// The `cl_kernel`, valid while this kernel lives.
    ///
    /// From now on, each launch sets every argument again. So other code may set them too, though
    /// not while another thread launches. It is the kernel as it was written, with no guards.
    pub fn raw(&self) -> *mut c_void {
        self.0.launcher.raw()
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({})", self.signature())
    }
}

#[cfg(test)]
mod tests {
    use super::{Args, Context, Kernel, KernelDescriptor, ProgramDescriptor, Range, Signature};
    use crate::api::Buffer;
    use crate::base::descriptor::{ParamDescriptor, ParamKind, Reading};
    use crate::base::error::{ErrorKind, Result};
    use crate::base::signature::signature;
    use crate::command::Arg;

    static SIGNATURE: Signature = signature("store", "made.cl", "", "");

    /// Loads a kernel of which nothing is static, but its signature.
    fn load(ctx: &Context, bounds: &str) -> Result<Kernel> {
        let name = SIGNATURE.name().to_owned();
        let source = format!("kernel void {name}(int value, global int* out) {{ *out = value; }}");
        let program = ProgramDescriptor {
            source: vec![source.into()],
            reading: Reading {
                std: "CL1.2".to_owned().into(),
                ..Reading::default()
            },
            ..ProgramDescriptor::default()
        };
        let param = |name: &str, kind| ParamDescriptor {
            name: name.to_owned().into(),
            kind,
            size: 4,
            written: kind == ParamKind::Global,
            restrict: false,
        };
        let kernel = KernelDescriptor {
            name: name.into(),
            params: vec![
                param("value", ParamKind::Value),
                param("out", ParamKind::Global),
            ],
            bounds: bounds.to_owned().into(),
            ..KernelDescriptor::default()
        };
        Kernel::load(ctx, program, kernel, &SIGNATURE, None)
    }

    #[test]
    fn an_owned_descriptor_launches_and_knows_its_parameters() -> Result<()> {
        let ctx = Context::new()?;
        let q = ctx.queue();
        let kernel = load(&ctx, "")?;
        let out = Buffer::<i32>::zeroed(&q, 1)?;
        let launch = |leading: &[Arg<'_>]| {
            let args = Args {
                leading,
                stored: &[],
            };
            // SAFETY: the descriptors are true. Until a launch has gone through, wrong arguments
            // are refused before the driver sees them.
            unsafe { kernel.launch_with(&q, &[], &Range::of(1), args) }
        };

        for (wrong, words) in [
            (&[Arg::value(&7)][..], "2 parameters"),
            (
                &[Arg::value(&7_i64), Arg::of_view::<i32>(&out.view)],
                "`value`",
            ),
            (&[Arg::value(&7), Arg::value(&7_u64)], "`out`"),
        ] {
            let error = launch(wrong).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::SignatureMismatch);
            assert!(error.to_string().contains(words), "{error}");
        }
        launch(&[Arg::value(&7), Arg::of_view::<i32>(&out.view)])?;
        assert_eq!(out.to_vec(&q)?, [7]);
        Ok(())
    }

    #[test]
    fn bounds_that_cannot_be_decoded_are_an_error_at_load() -> Result<()> {
        let error = load(&Context::new()?, "memory;no such step").unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("loading kernel `store`: its bounds can't be read"),
            "{error}"
        );
        Ok(())
    }
}
