//! Events.

mod future;
mod user;

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::error::refuse;
use crate::order::Ticket;
use crate::profile::HOW_TO_PROFILE;
use crate::{Context, Error, Result, driver};

pub use future::EventFuture;
pub use user::UserEvent;

/// The end of a command. Wait for it, `.await` it under any executor, or just drop it, which costs nothing.
///
/// ```
/// use focal_runtime::{Buffer, Context, Queue};
///
/// let ctx = Context::new()?;
/// let q = Queue::builder(&ctx).profiling(true).build()?;
/// let filled = Buffer::<f32>::zeroed(&q, 1000)?.fill(&q, 1.0)?;
/// println!("the fill took {:?}", filled.duration()?);
/// assert!(filled.is_complete()?);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Event {
    pub(crate) ticket: Arc<Ticket>,
    pub(crate) ctx: Context,
}

impl Event {
    #[inline]
    pub(crate) fn new(ctx: &Context, ticket: Arc<Ticket>) -> Self {
        Self {
            ticket,
            ctx: ctx.clone(),
        }
    }

    pub(crate) fn adopt(ctx: &Context, event: driver::Event) -> Self {
        Self::new(ctx, Arc::new(Ticket::of(event, None)))
    }

    /// Blocks until the command has ended. It never waits for later commands.
    pub fn wait(&self) -> Result<()> {
        self.with_driver("waiting for an event", driver::Event::wait)
    }

    /// Waits for each of `events`, and returns the first error.
    pub fn wait_all<'a>(events: impl IntoIterator<Item = &'a Event>) -> Result<()> {
        let outcomes: Vec<Result<()>> = events.into_iter().map(Self::wait).collect();
        outcomes.into_iter().collect()
    }

    /// Whether the command has ended. Asking in a loop is enough to get it started.
    pub fn is_complete(&self) -> Result<bool> {
        self.with_driver("asking about an event", |event| {
            Ok(event.is_complete()? || (self.ticket.flush().and_then(|()| event.is_complete())?))
        })
    }

    /// Waits for the command, and returns how long it ran on the device. Its queue must profile.
    pub fn duration(&self) -> Result<Duration> {
        match &self.ticket.queue {
            Some(queue) if queue.profiling => {}
            Some(_) => refuse!(
                Unsupported,
                "this event has no duration, because its queue doesn't profile; {HOW_TO_PROFILE}"
            ),
            None => refuse!(
                Unsupported,
                "a user event or an adopted one has no duration"
            ),
        }
        self.wait()?;
        let (start, end) = self.with_driver("timing an event", |_| self.ticket.times())?;
        Ok(Duration::from_nanos(end - start))
    }

    /// The `cl_event`, valid while this event lives. Its queue is flushed, so that other queues may wait for it.
    pub fn raw(&self) -> Result<*mut c_void> {
        self.with_driver("getting an event's handle", |event| {
            self.ticket.flush().map(|()| event.raw())
        })
    }

    fn with_driver<T>(
        &self,
        action: &str,
        ask: impl FnOnce(&driver::Event) -> driver::Result<T>,
    ) -> Result<T> {
        let attempt = || {
            self.ticket.used.store(true, Relaxed);
            if self.ticket.event.get().is_none() {
                self.ctx.0.order.seal()?;
            }
            let Some(event) = self.ticket.event.get() else {
                refuse!(Driver, "the driver returned no event")
            };
            let answer = ask(event)?;
            self.ticket.check_gates().map(|()| answer)
        };
        attempt().map_err(|error: Error| self.ctx.0.order.explain(error).during(action))
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").finish_non_exhaustive()
    }
}
