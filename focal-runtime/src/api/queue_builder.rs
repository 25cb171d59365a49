//! Making queues.

use super::context::Context;
use super::queue::Queue;
use crate::base::error::{Result, refuse};
use crate::device::Device;
use crate::timeline::{DeviceQueue, QueueKind};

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

    /// Times each command, for [`Event::duration`](crate::Event::duration) and
    /// [`Context::profile`]. `FOCAL_TRACE` turns this on everywhere.
    pub fn profiling(self, profiling: bool) -> Self {
        Self { profiling, ..self }
    }

    /// Lets commands that share no written memory run in any order. Some drivers keep the order
    /// anyway, so a command that waits for a user event may hold back the later ones.
    pub fn out_of_order(self, out_of_order: bool) -> Self {
        Self {
            out_of_order,
            ..self
        }
    }

    /// Creates the queue.
    pub fn build(&self) -> Result<Queue> {
        let Self { ctx, device, .. } = self;
        let index = ctx.device_context().require_device(device)?;
        if self.out_of_order && !device.supports_out_of_order() {
            refuse!(
                Unsupported,
                "{device} has no out-of-order queues; a `QueuePool` overlaps commands too"
            );
        }
        let kind = QueueKind {
            profiling: self.profiling,
            out_of_order: self.out_of_order,
        };
        Queue::add(ctx, DeviceQueue::create(ctx.device_context(), index, kind)?)
    }
}
