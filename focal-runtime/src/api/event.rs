//! Events.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::context::Context;
use crate::base::error::{Result, refuse};
use crate::driver;
use crate::profile::HOW_TO_PROFILE;
use crate::timeline::Ticket;

/// The end of a command. Wait for it, `.await` it under any executor, or just drop it, which costs
/// nothing.
///
/// ```
/// use focal_runtime::{Buffer, Context, Queue};
///
/// let ctx = Context::new()?;
/// let q = Queue::builder(&ctx).profiling(true).build()?;
/// let filled = Buffer::<f32>::zeroed(&q, 1000)?.fill(&q, 1.0)?;
/// filled.wait()?;
/// if ctx.device().supports_profiling() {
///     println!("the fill took {:?}", filled.duration()?);
/// }
/// assert!(filled.is_complete()?);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Event {
    ticket: Arc<Ticket>,
    ctx: Context,
}

impl Event {
    #[inline]
    pub(super) fn new(ctx: &Context, ticket: Arc<Ticket>) -> Self {
        Self {
            ticket,
            ctx: ctx.clone(),
        }
    }

    pub(super) fn ticket(&self) -> &Arc<Ticket> {
        &self.ticket
    }

    pub(super) fn context(&self) -> &Context {
        &self.ctx
    }

    /// Blocks until the command has ended. It never waits for later commands.
    ///
    /// If a [guarded](crate::BuildOptions::guarded) launch up to this command has left its memory,
    /// and no call has said so yet, this does.
    pub fn wait(&self) -> Result<()> {
        self.ctx.engine().wait(&self.ticket)
    }

    /// Blocks until the command has ended, or `timeout` has passed. Returns whether it has ended.
    ///
    /// The command goes on after a timeout, so you can wait again. To end the program without it,
    /// call [`Context::abandon`]. A command that has failed is an error, as for
    /// [`wait`](Self::wait). This sleeps between its questions to the driver, so it notices the end
    /// up to 1 ms later than `wait`.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use focal_runtime::{Context, UserEvent};
    ///
    /// let go = UserEvent::new(&Context::new()?)?;
    /// assert!(!go.event().wait_timeout(Duration::from_millis(1))?);
    /// go.complete()?;
    /// assert!(go.event().wait_timeout(Duration::MAX)?);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    pub fn wait_timeout(&self, timeout: Duration) -> Result<bool> {
        let has_ended = self.ask("waiting for an event", |_| {
            self.ticket.wait_timeout(timeout)
        })?;
        self.unless_faulty(has_ended)
    }

    /// Waits for each of `events`, and returns the first error.
    pub fn wait_all<'a>(events: impl IntoIterator<Item = &'a Event>) -> Result<()> {
        let mut outcome: Result<()> = Ok(());
        for event in events {
            outcome = outcome.and(event.wait());
        }
        outcome
    }

    /// Whether the command has ended. Asking in a loop is enough to get it started.
    pub fn is_complete(&self) -> Result<bool> {
        let has_ended = self.ask("asking about an event", |event| {
            if event.is_complete()? {
                return Ok(true);
            }
            self.ticket.flush()?;
            event.is_complete()
        })?;
        self.unless_faulty(has_ended)
    }

    fn unless_faulty(&self, has_ended: bool) -> Result<bool> {
        if has_ended {
            self.ctx.engine().report_faults_before(&self.ticket)?;
        }
        Ok(has_ended)
    }

    /// Waits for the command, and returns how long it ran on the device. Its queue must profile,
    /// and its device must [support that](crate::Device::supports_profiling).
    pub fn duration(&self) -> Result<Duration> {
        let Some(queue) = self.ticket.queue() else {
            refuse!(
                Unsupported,
                "a user event or an adopted one has no duration"
            )
        };
        if !queue.profiling {
            refuse!(
                Unsupported,
                "this event has no duration, because its queue doesn't profile; {HOW_TO_PROFILE}"
            );
        }
        queue.check_clock()?;
        self.wait()?;
        let times = self.ask("timing an event", |_| self.ticket.times())?;
        Ok(Duration::from_nanos(times.end - times.start))
    }

    /// The `cl_event`, valid while this event lives. Its queue is flushed, so that other queues may
    /// wait for it.
    pub fn raw(&self) -> Result<*mut c_void> {
        self.ask("getting an event's handle", |event| {
            self.ticket.flush()?;
            Ok(event.raw())
        })
    }

    /// Runs `ask` on the driver's event. `action` is for errors.
    pub(super) fn ask<T>(
        &self,
        action: &str,
        ask: impl FnOnce(&driver::Event) -> driver::Result<T>,
    ) -> Result<T> {
        self.ctx.engine().ask(&self.ticket, action, ask)
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event").finish_non_exhaustive()
    }
}
