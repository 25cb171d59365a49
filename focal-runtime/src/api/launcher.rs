//! What a bound kernel and a `DynKernel` have in common: all that follows the check of types.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::Arc;

use super::context::Context;
use super::event::Event;
use super::queue::Queue;
use crate::base::error::{Error, Result};
use crate::base::range::Range;
use crate::command::{Args, UntypedKernel};
use crate::device::Device;
use crate::driver;
use crate::engine::Route;
use crate::program::{KernelInfo, Loaded};
use crate::timeline::Ticket;

pub(super) struct Launcher {
    untyped: UntypedKernel,
    /// After `untyped`, so that the context outlives the driver's kernel.
    pub(super) ctx: Context,
}

impl Launcher {
    /// `created` is the outcome of loading the kernel `name` in `ctx`.
    pub(super) fn new(
        ctx: &Context,
        name: &str,
        created: Result<(driver::Kernel, Loaded)>,
    ) -> Result<Self> {
        let (raw, loaded) =
            created.map_err(|error| error.during(format_args!("loading kernel `{name}`")))?;
        Ok(Self {
            untyped: UntypedKernel::new(raw, loaded),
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
        let Self { untyped, ctx } = self;
        let tickets = TicketsOf::new(after);
        let route = Route {
            also_after: tickets.as_slice(),
            ..q.route()
        };
        // SAFETY: the caller's promise, and the kernel is of its own context.
        match unsafe { ctx.engine().launch(route, untyped, range, args) } {
            Ok(ticket) => Ok(Event::new(ctx, ticket)),
            Err(error) => Err(self.while_launching(error)),
        }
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
        Ok(self.loaded().infos[index])
    }

    pub(super) fn raw(&self) -> *mut c_void {
        self.untyped.expose()
    }

    pub(super) fn loaded(&self) -> &Loaded {
        &self.untyped.described.loaded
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
