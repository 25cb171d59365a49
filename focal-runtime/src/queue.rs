//! Queues.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};

use crate::driver::{self, DeviceId, Enqueue};
use crate::error::refuse;
use crate::order::Command;
use crate::sync::{lock, unique_id};
use crate::{Context, Device, Error, Event, QueuePool, Result};

/// Where commands go to run on one device. Clones are the same queue.
///
/// Commands that touch the same memory run in the order in which they were issued, on any queues, unless both
/// only read. So a second queue needs no events: what can overlap does.
///
/// ```
/// use focal_runtime::{Buffer, Context, Queue};
///
/// let ctx = Context::new()?;
/// let (first, second) = (ctx.queue(), Queue::new(&ctx)?);
/// let x = Buffer::<i32>::zeroed(&first, 3)?;
/// x.fill(&first, 7)?;
/// assert_eq!(x.to_vec(&second)?, [7, 7, 7]);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Queue {
    pub(crate) core: Arc<QueueCore>,
    /// What every command through this handle waits for.
    pub(crate) after: Vec<Event>,
    pub(crate) ctx: Context,
}

/// A queue without its context, so that the context can hold it.
#[derive(Debug)]
pub(crate) struct QueueCore {
    pub(crate) raw: driver::Queue,
    pub(crate) id: u64,
    pub(crate) device: Device,
    /// The device's place in the context.
    pub(crate) device_index: usize,
    pub(crate) profiling: bool,
    pub(crate) out_of_order: bool,
    /// Other code may enqueue on it, so a marker can't stand in for a command's event afterwards.
    pub(crate) shared: AtomicBool,
}

impl QueueCore {
    pub(crate) fn create(
        context: &driver::Context,
        devices: &[Device],
        index: usize,
        profiling: bool,
        out_of_order: bool,
    ) -> Result<Arc<Self>> {
        let properties = if profiling {
            CL_QUEUE_PROFILING_ENABLE
        } else {
            0
        } | if out_of_order {
            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
        } else {
            0
        };
        let raw = context
            .queue(devices[index].id(), properties)
            .map_err(|failure| {
                Error::from(failure).during(format_args!("creating a queue on {}", devices[index]))
            })?;
        Ok(Self::wrap(raw, devices, index, properties))
    }

    fn wrap(
        raw: driver::Queue,
        devices: &[Device],
        device_index: usize,
        properties: u64,
    ) -> Arc<Self> {
        Arc::new(Self {
            raw,
            id: unique_id(),
            device: devices[device_index].clone(),
            device_index,
            profiling: properties & CL_QUEUE_PROFILING_ENABLE != 0,
            out_of_order: properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0,
            shared: AtomicBool::new(false),
        })
    }
}

impl Queue {
    /// A new in-order queue on the context's first device.
    pub fn new(ctx: &Context) -> Result<Self> {
        Self::builder(ctx).build()
    }

    /// Starts describing a queue.
    pub fn builder(ctx: &Context) -> QueueBuilder {
        QueueBuilder {
            ctx: ctx.clone(),
            device: ctx.device().clone(),
            profiling: false,
            out_of_order: false,
        }
    }

    pub(crate) fn from_core(ctx: &Context, core: Arc<QueueCore>) -> Self {
        if core.profiling {
            lock(&ctx.0.recorder).enable();
        }
        Self {
            core,
            after: Vec::new(),
            ctx: ctx.clone(),
        }
    }

    pub(crate) fn adopt(
        ctx: &Context,
        raw: driver::Queue,
        device: DeviceId,
        properties: u64,
    ) -> Result<Self> {
        let index = ctx
            .index_of(device)
            .ok_or_else(|| Error::wrong_context("the queue's device"))?;
        let core = QueueCore::wrap(raw, ctx.devices(), index, properties);
        core.shared.store(true, Ordering::Relaxed);
        ctx.0.order.add_queue()?;
        Ok(Self::from_core(ctx, core))
    }

    /// The same queue, as a handle whose every command also waits for `events`: a wait list for anything.
    ///
    /// ```
    /// use focal_runtime::{Buffer, Context, UserEvent};
    ///
    /// let ctx = Context::new()?;
    /// let (q, go) = (ctx.queue(), UserEvent::new(&ctx)?);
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
            .extend(events.iter().map(|&event| event.clone()));
        queue
    }

    /// Sends the commands issued so far to the device, without waiting for them.
    pub fn flush(&self) -> Result<()> {
        self.core.raw.flush().map_err(|failure| {
            self.ctx
                .0
                .order
                .explain(failure.into())
                .during("flushing a queue")
        })
    }

    /// Waits for the commands issued so far.
    pub fn finish(&self) -> Result<()> {
        let finished = self.ctx.0.order.finish(&self.core);
        self.ctx.0.host.free_finished();

        finished.map_err(|error| self.ctx.0.order.explain(error).during("finishing a queue"))
    }

    /// An event that completes once the commands issued so far have.
    pub fn marker(&self) -> Result<Event> {
        self.fence("a marker", |to| to.marker())
    }

    /// A marker that also holds back this queue's later commands, which an in-order queue does anyway.
    pub fn barrier(&self) -> Result<Event> {
        self.fence("a barrier", |to| to.barrier())
    }

    fn fence(
        &self,
        what: &str,
        fence: fn(Enqueue<'_>) -> driver::Result<Option<driver::Event>>,
    ) -> Result<Event> {
        self.submit(Command::new([]), |steps| {
            // With a wait list a marker ignores earlier commands, so the list gets a marker of its own.
            if steps.has_waits() {
                steps.run(|to| to.marker())?;
            }
            steps.run(|to| fence(Enqueue { waits: None, ..to }))
        })
        .map_err(|error| error.during(format_args!("enqueueing {what}")))
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// The device.
    pub fn device(&self) -> &Device {
        &self.core.device
    }

    /// Whether its commands are timed.
    pub fn is_profiling(&self) -> bool {
        self.core.profiling
    }

    /// Whether its independent commands may run in any order.
    pub fn is_out_of_order(&self) -> bool {
        self.core.out_of_order
    }

    /// The `cl_command_queue`, valid while this queue lives.
    pub fn raw(&self) -> *mut c_void {
        self.core.shared.store(true, Ordering::Relaxed);
        // On failure, a kept event gets its marker later and merely waits for more than it needs to.
        let _ = self.ctx.0.order.seal();
        self.core.raw.raw()
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        self.core.id == other.core.id
    }
}

impl Eq for Queue {}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue")
            .field("device", self.device())
            .field("profiling", &self.core.profiling)
            .field("out_of_order", &self.core.out_of_order)
            .finish()
    }
}

/// The settings of a new queue, from [`Queue::builder`].
#[derive(Clone, Debug)]
#[must_use = "a builder does nothing until `build`"]
pub struct QueueBuilder {
    ctx: Context,
    device: Device,
    profiling: bool,
    out_of_order: bool,
}

impl QueueBuilder {
    /// One of the context's devices; the first by default.
    pub fn device(self, device: &Device) -> Self {
        Self {
            device: device.clone(),
            ..self
        }
    }

    /// Times each command, for [`Event::duration`] and [`Context::profile`]. `FOCAL_TRACE` turns this on everywhere.
    pub fn profiling(self, profiling: bool) -> Self {
        Self { profiling, ..self }
    }

    /// Lets commands that share no written memory run in any order.
    pub fn out_of_order(self, out_of_order: bool) -> Self {
        Self {
            out_of_order,
            ..self
        }
    }

    /// Creates the queue.
    pub fn build(&self) -> Result<Queue> {
        let Self { ctx, device, .. } = self;
        let index = ctx
            .index_of(device.id())
            .ok_or_else(|| Error::wrong_context(&format!("the device {device}")))?;
        if self.out_of_order && !device.supports_out_of_order() {
            refuse!(
                Unsupported,
                "{device} has no out-of-order queues; a `QueuePool` overlaps commands too"
            );
        }
        ctx.0.order.add_queue()?;
        let profiling = self.profiling || ctx.0.settings.trace.is_some();
        Ok(Queue::from_core(
            ctx,
            QueueCore::create(
                &ctx.0.raw,
                ctx.devices(),
                index,
                profiling,
                self.out_of_order,
            )?,
        ))
    }

    /// Creates a pool of `count` such queues.
    pub fn build_pool(&self, count: usize) -> Result<QueuePool> {
        QueuePool::from_queues(
            (0..count)
                .map(|_| self.build())
                .collect::<Result<Vec<Queue>>>()?,
        )
    }
}
