//! What a bound kernel and a `DynKernel` have in common: all that follows the check of types.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::Arc;

use super::context::Context;
use super::event::Event;
use super::queue::Queue;
use crate::base::error::{Error, Result};
use crate::base::range::Range;
use crate::command::{Args, KernelBuilds, UntypedKernel};
use crate::device::Device;
use crate::engine::Route;
use crate::program::{Builds, KernelInfo, Loaded};
use crate::timeline::Ticket;

#[derive(Clone)]
pub(super) struct Launcher {
    pub(super) builds: Arc<KernelBuilds>,
    /// After the builds, so that the context outlives the driver's kernels.
    pub(super) ctx: Context,
}

impl Launcher {
    /// `created` is the outcome of loading the kernel `name` in `ctx`.
    pub(super) fn new(ctx: &Context, name: &str, created: Result<Builds>) -> Result<Self> {
        let builds =
            created.map_err(|error| error.during(format_args!("loading kernel `{name}`")))?;
        Ok(Self {
            builds: Arc::new(KernelBuilds::new(builds)),
            ctx: ctx.clone(),
        })
    }

    /// # Safety
    /// The descriptors that the kernel was loaded from are true. `args` has one argument for each
    /// parameter, of its kind and type.
    pub(super) unsafe fn launch(
        &self,
        q: &Queue,
        after: &[&Event],
        range: &Range,
        args: Args<'_>,
    ) -> Result<Event> {
        let tickets = TicketsOf::new(after);
        let route = Route {
            also_after: tickets.as_slice(),
            ..q.route()
        };
        let mut kernel = &self.builds.first;
        loop {
            // SAFETY: the caller's promise. Each build takes the same arguments, and is of this context.
            let outcome = match unsafe { self.ctx.engine().launch(route, kernel, range, args) } {
                Ok(Some(ticket)) => return Ok(Event::new(&self.ctx, ticket)),
                Ok(None) => self.fully_guarded(),
                Err(error) => Err(error),
            };
            kernel = outcome.map_err(|error| self.while_launching(error))?;
        }
    }

    fn fully_guarded(&self) -> Result<&UntypedKernel> {
        let programs = &self.ctx.engine().programs;
        self.builds
            .fully_guarded(programs, self.ctx.device_context())
    }

    #[cold]
    pub(super) fn while_launching(&self, error: Error) -> Error {
        let name = &self.loaded().descriptor.name;
        error.during(format_args!("launching kernel `{name}`"))
    }

    pub(super) fn constant(&self, name: &str) -> Option<i64> {
        let programs = &self.ctx.engine().programs;
        self.loaded()
            .constant(programs, self.ctx.device_context(), name)
    }

    pub(super) fn info(&self, device: &Device) -> Result<KernelInfo> {
        let index = self.ctx.device_context().require_device(device)?;
        Ok(self.builds.first.described.loaded.infos[index])
    }

    pub(super) fn raw(&self) -> *mut c_void {
        self.builds.plain().expose()
    }

    pub(super) fn loaded(&self) -> &Loaded {
        &self.builds.plain().described.loaded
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
