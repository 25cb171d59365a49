//! Finding the machine's devices, and ranking them.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};

use opencl3::command_queue::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
use opencl3::device::*;

use super::{Description, Device, DeviceKind, Platform};
use crate::driver::{self, DeviceId, PlatformId};
use crate::error::refuse;
use crate::range::pad;
use crate::sync::lock;
use crate::{Result, settings};

const WHAT_TO_INSTALL: &str = "Install your GPU's driver with its OpenCL package or, to run on the CPU, PoCL \
    (Debian and Ubuntu: `apt install pocl-opencl-icd`). `clinfo -l` shows what is installed.";

pub(super) fn all() -> Result<Vec<Device>> {
    // Behind a lock, because PoCL's first device query races between threads.
    static FOUND: Mutex<Vec<Device>> = Mutex::new(Vec::new());
    let mut found = lock(&FOUND);
    if found.is_empty() {
        *found = ask_drivers()?;
        rank(&mut found);
    }
    Ok(found.clone())
}

fn ask_drivers() -> Result<Vec<Device>> {
    if let Some(reason) = driver::library_error() {
        refuse!(
            NoDevice,
            "no OpenCL driver is installed ({reason}).\n{WHAT_TO_INSTALL}"
        );
    }
    let platforms = PlatformId::all()?;
    if platforms.is_empty() {
        refuse!(
            NoDevice,
            "no OpenCL driver is installed (the loader lists no platform).\n{WHAT_TO_INSTALL}"
        );
    }
    // One broken driver or device must not hide the others.
    let (mut devices, mut faults) = (Vec::new(), String::new());
    let mut skip = |error: crate::Error| {
        tracing::warn!(%error, "skipped a platform or device that doesn't answer");
        faults += &format!("\nA driver did not answer: {error}");
    };
    for platform in platforms {
        for id in platform
            .devices()
            .map_err(|failure| skip(failure.into()))
            .unwrap_or_default()
        {
            devices.extend(Device::describe(id).map_err(&mut skip));
        }
    }
    if devices.is_empty() {
        refuse!(
            NoDevice,
            "the installed OpenCL drivers offer no device.{faults}\n{WHAT_TO_INSTALL}"
        );
    }
    Ok(devices)
}

pub(super) fn rank(devices: &mut [Device]) {
    devices.sort_by_key(|device| {
        let class = match device.kind() {
            DeviceKind::Gpu if !device.shares_host_memory() => 0,
            DeviceKind::Gpu => 1,
            DeviceKind::Accelerator => 2,
            DeviceKind::Cpu => 3,
            DeviceKind::Other => 4,
        };
        (
            class,
            Reverse(u64::from(device.compute_units()) * u64::from(device.clock_mhz())),
        )
    });
}

impl Device {
    /// The best device that `FOCAL_DEVICE` allows.
    pub(crate) fn preferred() -> Result<Self> {
        let Some(wanted) = settings::device() else {
            return Self::find().first();
        };
        let search = match wanted.to_lowercase().as_str() {
            "gpu" => Self::find().kind(DeviceKind::Gpu),
            "cpu" => Self::find().kind(DeviceKind::Cpu),
            _ => Self::find().name_like(&wanted),
        };
        search
            .first()
            .map_err(|error| error.during(format_args!("FOCAL_DEVICE is `{wanted}`")))
    }

    pub(crate) fn describe(id: DeviceId) -> Result<Self> {
        let shape: Vec<usize> = id.get_all(CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        Ok(Self(Arc::new(Description {
            id,
            platform: Platform::describe(id.platform()?)?,
            type_bits: id.get(CL_DEVICE_TYPE)?,
            name: id.text(CL_DEVICE_NAME)?,
            vendor: id.text(CL_DEVICE_VENDOR)?,
            version: id.text(CL_DEVICE_VERSION)?,
            c_version: id.text(CL_DEVICE_OPENCL_C_VERSION)?,
            driver_version: id.text(CL_DRIVER_VERSION)?,
            extensions: id
                .text(CL_DEVICE_EXTENSIONS)?
                .split_whitespace()
                .map(String::from)
                .collect(),
            compute_units: id.get(CL_DEVICE_MAX_COMPUTE_UNITS)?,
            clock_mhz: id.get(CL_DEVICE_MAX_CLOCK_FREQUENCY)?,
            memory: id.get(CL_DEVICE_GLOBAL_MEM_SIZE)?,
            max_allocation: id.get(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            local_memory: id.get(CL_DEVICE_LOCAL_MEM_SIZE)?,
            constant_memory: id.get(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)?,
            max_group_size: id.get(CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
            max_group_shape: pad(&shape, 1),
            alignment: (id.get::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8).max(1),
            shares_host_memory: id.get::<u32>(CL_DEVICE_HOST_UNIFIED_MEMORY)? != 0,
            out_of_order: id.get::<u64>(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)?
                & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
                != 0,
            images: id.get::<u32>(CL_DEVICE_IMAGE_SUPPORT)? != 0,
        })))
    }
}
