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
            .load(ctx.core(), program, kernel, options)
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
        let index = self.context().core().require_device(device)?;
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
