//! What a bound kernel and a `DynKernel` have in common: all that follows the check of types.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::{Arc, OnceLock};

use super::context::Context;
use super::event::Event;
use super::queue::Queue;
use crate::base::error::{Error, Result, refuse};
use crate::base::range::Range;
use crate::command::{Args, UntypedKernel};
use crate::device::Device;
use crate::engine::Route;
use crate::program::{Builds, KernelInfo, Loaded, Recipe};
use crate::timeline::Ticket;

pub(super) struct Launcher {
    /// The build that gets each launch first.
    first: UntypedKernel,
    /// The plain build, if `first` is a guarded one.
    plain: Option<UntypedKernel>,
    /// The build for the launches that `first` hands on, and how to make it.
    fully_guarded: OnceLock<UntypedKernel>,
    recipe: Option<Recipe>,
    /// After the builds, so that the context outlives the driver's kernels.
    pub(super) ctx: Context,
}

impl Launcher {
    /// `created` is the outcome of loading the kernel `name` in `ctx`.
    pub(super) fn new(ctx: &Context, name: &str, created: Result<Builds>) -> Result<Self> {
        let builds =
            created.map_err(|error| error.during(format_args!("loading kernel `{name}`")))?;
        let untyped = |(raw, loaded)| UntypedKernel::new(raw, loaded);
        let (first, plain) = match builds.guarded {
            Some(guarded) => (guarded, Some(builds.plain)),
            None => (builds.plain, None),
        };
        Ok(Self {
            first: untyped(first),
            plain: plain.map(untyped),
            fully_guarded: OnceLock::new(),
            recipe: builds.fully_guarded,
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
        let mut kernel = &self.first;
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

    /// The build that guards everything. It hands on no launch.
    #[cold]
    fn fully_guarded(&self) -> Result<&UntypedKernel> {
        if let Some(kernel) = self.fully_guarded.get() {
            return Ok(kernel);
        }
        let Some(recipe) = &self.recipe else {
            refuse!(
                OutOfBounds,
                "`strict` can't show that this launch stays within its memory, and the kernel \
                 can't be guarded: its build log says why"
            );
        };
        let (raw, loaded) =
            recipe.create(&self.ctx.engine().programs, self.ctx.device_context())?;
        Ok(self
            .fully_guarded
            .get_or_init(|| UntypedKernel::new(raw, loaded)))
    }

    fn plain(&self) -> &UntypedKernel {
        self.plain.as_ref().unwrap_or(&self.first)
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
        Ok(self.first.described.loaded.infos[index])
    }

    pub(super) fn raw(&self) -> *mut c_void {
        self.plain().expose()
    }

    pub(super) fn loaded(&self) -> &Loaded {
        &self.plain().described.loaded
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
