//! A queue without its context, so that the context can hold it.

use std::sync::{Arc, Mutex, OnceLock};

use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};

use crate::base::error::{Error, Result, refuse};
use crate::base::sync::unique_id;
use crate::device::{Device, DeviceContext, Quirk};
use crate::driver;
use crate::order::{Lane, QueueHorizons};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct QueueKind {
    pub(crate) profiling: bool,
    pub(crate) out_of_order: bool,
}

impl QueueKind {
    pub(crate) fn from_properties(properties: u64) -> Self {
        Self {
            profiling: properties & CL_QUEUE_PROFILING_ENABLE != 0,
            out_of_order: properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0,
        }
    }

    fn properties(self) -> u64 {
        let mut properties: u64 = 0;
        if self.profiling {
            properties |= CL_QUEUE_PROFILING_ENABLE;
        }
        if self.out_of_order {
            properties |= CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        }
        properties
    }
}

#[derive(Debug)]
pub(crate) struct DeviceQueue {
    pub(crate) raw: driver::Queue,
    pub(crate) lane: Lane,
    /// The id of its context.
    pub(crate) context: u64,
    pub(crate) device: Device,
    /// The device's place in the context.
    pub(crate) device_index: usize,
    pub(crate) profiling: bool,
    /// Whether the user asked for an out-of-order queue. The lane says what the driver was given.
    pub(crate) may_reorder: bool,
    /// Where its guarded launches write their faults, if it is in order.
    pub(crate) record: OnceLock<Arc<driver::Mem>>,
    /// It is locked only under the context's lock.
    pub(crate) horizons: Mutex<QueueHorizons>,
}

impl DeviceQueue {
    /// A new queue. Under `FOCAL_TRACE` it profiles, whatever `kind` says.
    pub(crate) fn create(
        context: &DeviceContext,
        device_index: usize,
        mut kind: QueueKind,
    ) -> Result<Arc<Self>> {
        kind.profiling |= context.settings.trace.is_some();
        let device = &context.devices[device_index];
        let given = QueueKind {
            out_of_order: kind.out_of_order && !device.has_quirk(Quirk::OutOfOrderDeadlocks),
            ..kind
        };
        let raw = context
            .raw
            .queue(device.id(), given.properties())
            .map_err(|failure| {
                Error::from(failure).during(format_args!("creating a queue on {device}"))
            })?;
        Ok(Arc::new(Self {
            may_reorder: kind.out_of_order,
            ..Self::new(context, raw, device_index, given)
        }))
    }

    pub(crate) fn new(
        context: &DeviceContext,
        raw: driver::Queue,
        device_index: usize,
        kind: QueueKind,
    ) -> Self {
        let device = &context.devices[device_index];
        Self {
            raw,
            lane: Lane {
                id: unique_id(),
                in_order: !kind.out_of_order,
                passes_held: kind.out_of_order && device.has_quirk(Quirk::PassesHeldCommands),
            },
            context: context.id,
            device: device.clone(),
            device_index,
            record: OnceLock::new(),
            horizons: Mutex::default(),
            profiling: kind.profiling,
            may_reorder: kind.out_of_order,
        }
    }

    /// Refuses a device whose commands' times mean nothing.
    pub(crate) fn check_clock(&self) -> Result<()> {
        let device = &self.device;
        if !device.supports_profiling() {
            refuse!(
                Unsupported,
                "this device has no timer: driver {} of {device} gives every command the same \
                 times. Measure on the host, around `finish`, or use a newer driver",
                device.driver_version()
            );
        }
        Ok(())
    }

    /// A time that the driver gave for one of this queue's commands, in nanoseconds.
    pub(super) fn nanoseconds(&self, time: u64) -> u64 {
        if self.device.has_quirk(Quirk::TimesInMachTicks) {
            u64::try_from(u128::from(time) * 125 / 3).unwrap_or(u64::MAX)
        } else {
            time
        }
    }
}
