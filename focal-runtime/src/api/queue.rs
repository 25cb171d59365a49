//! Queues.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use super::context::Context;
use super::event::Event;
use crate::base::error::Result;
use crate::command::{Action, HostBytes, Purpose};
use crate::device::Device;
use crate::engine::Route;
use crate::storage::Region;
use crate::timeline::{DeviceQueue, Ticket};

/// Where commands go to run on one device. Clones are the same queue.
///
/// Commands that touch the same memory run in the order in which they were issued, on any queues,
/// unless both only read. So a second queue needs no events: what can overlap does.
///
/// ```
/// use focal_runtime::{Buffer, Context, Queue};
///
/// let ctx = Context::new()?;
/// let first = ctx.queue();
/// let second = Queue::new(&ctx)?;
/// let x = Buffer::<i32>::zeroed(&first, 3)?;
/// x.fill(&first, 7)?;
/// assert_eq!(x.to_vec(&second)?, [7, 7, 7]);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Queue {
    device_queue: Arc<DeviceQueue>,
    /// What every command through this handle waits for.
    after: Vec<Arc<Ticket>>,
    ctx: Context,
}

impl Context {
    /// The default queue. It is in order, on the first device, and the same at every call.
    pub fn queue(&self) -> Queue {
        Queue {
            device_queue: self.engine().default_queue(),
            after: Vec::new(),
            ctx: self.clone(),
        }
    }
}

impl Queue {
    /// The handle of a queue that was just made or adopted.
    pub(super) fn add(ctx: &Context, device_queue: Arc<DeviceQueue>) -> Result<Self> {
        ctx.engine().add_queue(&device_queue)?;
        Ok(Self {
            device_queue,
            after: Vec::new(),
            ctx: ctx.clone(),
        })
    }

    #[inline]
    pub(super) fn route(&self) -> Route<'_> {
        Route {
            queue: &self.device_queue,
            after: &self.after,
            also_after: &[],
        }
    }

    /// Enqueues a command that runs in the background.
    pub(super) fn issue(&self, action: Action<'_>) -> Result<Event> {
        let ticket = self.ctx.engine().issue(self.route(), action.plain())?;
        Ok(Event::new(&self.ctx, ticket))
    }

    /// Blocks until the host's memory, which is as long as the region, has been read or filled.
    pub(super) fn transfer(&self, region: Region<'_>, host: HostBytes<'_>) -> Result<()> {
        self.ctx
            .engine()
            .transfer(self.route(), region, host, Purpose::Plain)
    }

    /// Copies between two regions of one size. If they overlap, that takes a temporary buffer.
    pub(super) fn copy(&self, from: &Region<'_>, to: &Region<'_>) -> Result<Event> {
        let copy = || {
            self.issue(Action::Copy {
                from: from.clone(),
                to: to.clone(),
            })
        };
        self.ctx.engine().pool.retrying(copy)
    }

    /// The same queue, as a handle whose commands also wait for `events`. This gives any command a
    /// wait list.
    ///
    /// ```
    /// use focal_runtime::{Buffer, Context, UserEvent};
    ///
    /// let ctx = Context::new()?;
    /// let q = ctx.queue();
    /// let go = UserEvent::new(&ctx)?;
    /// let x = Buffer::<i32>::zeroed(&q, 4)?;
    /// let filled = x.fill(&q.after(&[&go.event()]), 1)?;
    /// assert!(!filled.is_complete()?);
    /// go.complete()?;
    /// filled.wait()?;
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    #[must_use = "only the returned handle waits"]
    pub fn after(&self, events: &[&Event]) -> Self {
        let mut queue = self.clone();
        queue
            .after
            .extend(events.iter().map(|event| event.ticket().clone()));
        queue
    }

    /// Sends the commands issued so far to the device, without waiting for them.
    pub fn flush(&self) -> Result<()> {
        self.ctx.engine().flush(&self.device_queue)
    }

    /// Waits for the commands issued so far.
    pub fn finish(&self) -> Result<()> {
        self.ctx
            .engine()
            .finish(&self.device_queue)
            .map_err(|error| error.during("finishing a queue"))
    }

    /// An event that completes once the commands issued so far have.
    pub fn marker(&self) -> Result<Event> {
        self.issue(Action::Marker)
            .map_err(|error| error.during("enqueueing a marker"))
    }

    /// A marker that also holds back this queue's later commands. An in-order queue does so anyway.
    pub fn barrier(&self) -> Result<Event> {
        self.issue(Action::Barrier)
            .map_err(|error| error.during("enqueueing a barrier"))
    }

    /// The context.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// The device.
    pub fn device(&self) -> &Device {
        &self.device_queue.device
    }

    /// Whether its commands are timed.
    pub fn is_profiling(&self) -> bool {
        self.device_queue.profiling
    }

    /// Whether its independent commands may run in any order.
    pub fn is_out_of_order(&self) -> bool {
        self.device_queue.may_reorder
    }

    /// The `cl_command_queue`, valid while this queue lives.
    pub fn raw(&self) -> *mut c_void {
        self.ctx.engine().expose_queues();
        self.device_queue.raw.raw()
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        self.device_queue.lane == other.device_queue.lane
    }
}

impl Eq for Queue {}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue")
            .field("device", self.device())
            .field("profiling", &self.device_queue.profiling)
            .field("out_of_order", &self.is_out_of_order())
            .finish()
    }
}
