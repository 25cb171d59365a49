//! Kernels, without the types of their parameters. Generated code supplies those.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use super::context::Context;
use super::event::Event;
use super::queue::Queue;
use crate::base::descriptor::{KernelDescriptor, ProgramDescriptor};
use crate::base::error::Result;
use crate::base::range::Range;
use crate::base::signature::Signature;
use crate::command::{Args, UntypedKernel};
use crate::device::Device;
use crate::engine::Route;
use crate::program::{BuildOptions, KernelInfo, Loaded};
use crate::timeline::Ticket;

/// What every generated kernel type derefs to: the queries that don't depend on its parameters.
///
/// Clones are the same kernel, and threads may launch it at once.
#[derive(Clone)]
pub struct Kernel(Arc<Shared>);

struct Shared {
    untyped: UntypedKernel,
    signature: &'static Signature,
    ctx: Context,
}

impl Kernel {
    pub(crate) fn load(
        ctx: &Context,
        program: ProgramDescriptor,
        kernel: KernelDescriptor,
        signature: &'static Signature,
        options: &BuildOptions,
    ) -> Result<Self> {
        let (raw, loaded) = ctx
            .engine()
            .programs
            .load(ctx.device_context(), program, kernel, options)
            .map_err(|error| error.during(format_args!("loading kernel `{}`", signature.name())))?;
        Ok(Self(Arc::new(Shared {
            untyped: UntypedKernel::new(raw, loaded),
            signature,
            ctx: ctx.clone(),
        })))
    }

    /// # Safety
    /// The descriptors that the kernel was loaded from are true. `args` has one argument for each
    /// parameter, of its kind and type.
    pub(crate) unsafe fn launch_with(
        &self,
        q: &Queue,
        after: &[&Event],
        range: &Range,
        args: Args<'_>,
    ) -> Result<Event> {
        let Shared { untyped, ctx, .. } = &*self.0;
        let tickets = TicketsOf::new(after);
        let route = Route {
            also_after: tickets.as_slice(),
            ..q.route()
        };
        // SAFETY: the caller's promise, and the kernel is of its own context.
        match unsafe { ctx.engine().launch(route, untyped, range, args) } {
            Ok(ticket) => Ok(Event::new(ctx, ticket)),
            Err(error) => Err(error.during(format_args!("launching kernel `{}`", self.name()))),
        }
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
        self.loaded().descriptor.params.len()
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.0.ctx
    }

    /// The compiler's warnings for the kernel's file, with the user's files and lines.
    pub fn build_log(&self) -> &str {
        &self.loaded().program.log
    }

    /// Its limits on one of the context's devices.
    pub fn info(&self, device: &Device) -> Result<KernelInfo> {
        let index = self.context().device_context().require_device(device)?;
        Ok(self.loaded().infos[index])
    }

    /// The `cl_kernel`, valid while this kernel lives.
    ///
    /// From now on, each launch sets every argument again. So other code may set them too, though
    /// not while another thread launches.
    pub fn raw(&self) -> *mut c_void {
        self.0.untyped.expose()
    }

    fn loaded(&self) -> &Loaded {
        &self.0.untyped.described.loaded
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kernel({})", self.signature())
    }
}

const SHORT_LIST: usize = 8;

/// The tickets of a launch's wait list. A short list needs no allocation.
enum TicketsOf<'a> {
    None,
    /// The slots from `len` on repeat the first ticket.
    Short {
        tickets: [&'a Arc<Ticket>; SHORT_LIST],
        len: usize,
    },
    Long(Vec<&'a Arc<Ticket>>),
}

impl<'a> TicketsOf<'a> {
    #[inline]
    fn new(events: &[&'a Event]) -> Self {
        let Some(first) = events.first() else {
            return Self::None;
        };
        if events.len() > SHORT_LIST {
            return Self::Long(events.iter().map(|event| event.ticket()).collect());
        }
        let tickets = std::array::from_fn(|index| events.get(index).unwrap_or(first).ticket());
        Self::Short {
            tickets,
            len: events.len(),
        }
    }

    #[inline]
    fn as_slice(&self) -> &[&'a Arc<Ticket>] {
        match self {
            Self::None => &[],
            Self::Short { tickets, len } => &tickets[..*len],
            Self::Long(tickets) => tickets,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{
        Args, BuildOptions, Context, Kernel, KernelDescriptor, ProgramDescriptor, Range, Signature,
    };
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
        Kernel::load(ctx, program, kernel, &SIGNATURE, &BuildOptions::new())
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
            (&[Arg::value(&7_i64), Arg::of_view(&out.view)], "`value`"),
            (&[Arg::value(&7), Arg::value(&7_u64)], "`out`"),
        ] {
            let error = launch(wrong).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::SignatureMismatch);
            assert!(error.to_string().contains(words), "{error}");
        }
        launch(&[Arg::value(&7), Arg::of_view(&out.view)])?;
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
