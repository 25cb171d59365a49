//! The part of a context that never changes.

use super::description::Device;
use super::quirks::Quirk;
use crate::base::error::{Error, Result, refuse};
use crate::base::settings::Settings;
use crate::base::sync::unique_id;
use crate::driver::{self, DeviceId, Workarounds};

/// The driver's context, with its devices and the settings that it was made under.
#[derive(Debug)]
pub(crate) struct DeviceContext {
    /// Objects carry this, so that those of another context can be refused.
    pub(crate) id: u64,
    /// At least one, and all of one platform.
    pub(crate) devices: Vec<Device>,
    pub(crate) settings: Settings,
    pub(crate) raw: driver::Context,
}

impl DeviceContext {
    pub(crate) fn create(devices: &[Device]) -> Result<Self> {
        let Some(first) = devices.first() else {
            refuse!(InvalidInput, "a context needs at least one device")
        };
        for (index, device) in devices.iter().enumerate() {
            device.check_usable()?;
            if device.platform() != first.platform() {
                refuse!(
                    InvalidInput,
                    "{first} and {device} are of different platforms; give each its own context"
                );
            }
            if devices[..index].contains(device) {
                refuse!(InvalidInput, "{device} is listed twice");
            }
        }
        let ids: Vec<DeviceId> = devices.iter().map(Device::id).collect();
        let raw = driver::Context::new(first.platform().id(), &ids).map_err(|failure| {
            Error::from(failure).during(format_args!("creating a context on {first}"))
        })?;
        Self::new(raw, devices.to_vec())
    }

    pub(crate) fn new(raw: driver::Context, devices: Vec<Device>) -> Result<Self> {
        devices.iter().try_for_each(Device::check_usable)?;
        let any_has = |quirk: Quirk| devices.iter().any(|device| device.has_quirk(quirk));
        raw.set_workarounds(Workarounds {
            fill_with_event: any_has(Quirk::FillNeedsEvent),
            block_on_event: any_has(Quirk::BlocksOnlyForUnflushed),
            marker_for_kernel: any_has(Quirk::RunningEventsBlock),
            flush_each_event: any_has(Quirk::EndsEventsInBatches),
            guard_sub_buffers: any_has(Quirk::VisitsSubBuffersUnlocked),
        });
        Ok(Self {
            id: unique_id(),
            devices,
            settings: Settings::from_environment()?,
            raw,
        })
    }

    pub(crate) fn first_device(&self) -> &Device {
        &self.devices[0]
    }

    /// The place of a device among this context's.
    pub(crate) fn index_of(&self, device: DeviceId) -> Option<usize> {
        self.devices.iter().position(|own| own.id() == device)
    }

    /// As `index_of`, for a device that the user gave.
    pub(crate) fn require_device(&self, device: &Device) -> Result<usize> {
        self.index_of(device.id())
            .ok_or_else(|| Error::wrong_context(&format!("the device {device}")))
    }

    /// What the start of a sub-buffer must be a multiple of.
    pub(crate) fn slice_alignment(&self) -> usize {
        self.devices
            .iter()
            .map(Device::slice_alignment)
            .fold(1, usize::max)
    }

    /// Whether commands on disjoint slices of one buffer must take turns. Between devices, drivers
    /// move a buffer as a whole.
    pub(crate) fn orders_whole_blocks(&self) -> bool {
        self.devices.len() > 1 || !self.first_device().has_quirk(Quirk::SubBuffersAreRanges)
    }

    /// Refuses `what` unless `owner` is this context's id.
    #[inline]
    pub(crate) fn check_owns(&self, owner: u64, what: &str) -> Result<()> {
        if owner == self.id {
            Ok(())
        } else {
            Err(Error::wrong_context(what))
        }
    }
}
