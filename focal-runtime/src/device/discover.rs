//! Finding the machine's devices, and ranking them.

use std::cmp::Reverse;
use std::sync::{Arc, Mutex};

use opencl3::command_queue::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
use opencl3::device::*;

use super::description::{Description, Device, DeviceKind};
use super::identity::{ask_pci_address, ask_uuid};
use super::platform::Platform;
use super::quirks::Quirks;
use crate::base::error::{Error, Result, refuse};
use crate::base::sizes::pad;
use crate::base::sync::lock;
use crate::driver::{self, DeviceId, PlatformId};

const WHAT_TO_INSTALL: &str = "Install your GPU's driver with its OpenCL package or, to run on the \
    CPU, PoCL (Debian and Ubuntu: `apt install pocl-opencl-icd`). `clinfo -l` shows what is \
    installed.";

/// The devices, which are looked for until some are found.
fn discover_once(skipped: &mut Vec<Error>) -> Result<Vec<Device>> {
    // Behind a lock, because PoCL's first device query races between threads.
    static FOUND: Mutex<Vec<Device>> = Mutex::new(Vec::new());
    let mut found = lock(&FOUND);
    if found.is_empty() {
        *found = ask_drivers(skipped)?;
        rank(&mut found);
    }
    Ok(found.clone())
}

/// One broken driver or device must not hide the others, so its error only goes into `skipped`.
fn ask_drivers(skipped: &mut Vec<Error>) -> Result<Vec<Device>> {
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
    let mut devices: Vec<Device> = Vec::new();
    for platform in platforms {
        let ids = platform.devices().unwrap_or_else(|failure| {
            skipped.push(failure.into());
            Vec::new()
        });
        for id in ids {
            match Device::describe(id) {
                Ok(device) => devices.push(device),
                Err(error) => skipped.push(error),
            }
        }
    }
    if devices.is_empty() {
        let faults: String = skipped
            .iter()
            .map(|error| format!("\nA driver did not answer: {error}"))
            .collect();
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
            device.fitness(),
            class,
            Reverse(u64::from(device.compute_units()) * u64::from(device.clock_mhz())),
        )
    });
}

impl Device {
    /// Every device of every platform, the best first.
    ///
    /// GPUs with memory of their own come first, then other GPUs, accelerators and CPUs. Within
    /// each of these, devices are ranked by compute units times clock rate. Last of all come
    /// 32-bit devices, and then those that a context refuses: big-endian ones, and those below
    /// OpenCL 1.2. If there is no device, the error says what to install.
    pub fn all() -> Result<Vec<Self>> {
        let mut skipped: Vec<Error> = Vec::new();
        let devices = discover_once(&mut skipped);
        for error in skipped {
            tracing::warn!(%error, "skipped a platform or device that doesn't answer");
        }
        devices
    }

    pub(crate) fn describe(id: DeviceId) -> Result<Self> {
        let shape: Vec<usize> = id.get_all(CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        let platform = Platform::describe(id.platform()?)?;
        let queue_properties: u64 = id.get(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)?;
        let alignment_bits: u32 = id.get(CL_DEVICE_MEM_BASE_ADDR_ALIGN)?;
        let vendor = id.text(CL_DEVICE_VENDOR)?;
        let driver_version = id.text(CL_DRIVER_VERSION)?;
        let extensions: Vec<String> = id
            .text(CL_DEVICE_EXTENSIONS)?
            .split_whitespace()
            .map(String::from)
            .collect();
        let type_bits: u64 = id.get(CL_DEVICE_TYPE)?;
        let is_cpu = type_bits & CL_DEVICE_TYPE_CPU != 0;
        Ok(Self(Arc::new(Description {
            id,
            quirks: Quirks::of(platform.name(), &vendor, is_cpu, &driver_version),
            platform,
            type_bits,
            name: id.text(CL_DEVICE_NAME)?,
            vendor,
            version: id.text(CL_DEVICE_VERSION)?,
            c_version: id.text(CL_DEVICE_OPENCL_C_VERSION)?,
            driver_version,
            uuid: ask_uuid(id, &extensions),
            pci_address: ask_pci_address(id, &extensions),
            extensions,
            address_bits: id.get(CL_DEVICE_ADDRESS_BITS)?,
            is_little_endian: id.get::<u32>(CL_DEVICE_ENDIAN_LITTLE)? != 0,
            compute_units: id.get(CL_DEVICE_MAX_COMPUTE_UNITS)?,
            clock_mhz: id.get(CL_DEVICE_MAX_CLOCK_FREQUENCY)?,
            memory: id.get(CL_DEVICE_GLOBAL_MEM_SIZE)?,
            max_allocation: id.get(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            local_memory: id.get(CL_DEVICE_LOCAL_MEM_SIZE)?,
            constant_memory: id.get(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE)?,
            max_group_size: id.get(CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
            max_group_shape: pad(&shape, 1),
            alignment: (alignment_bits as usize / 8).max(1),
            shares_host_memory: id.get::<u32>(CL_DEVICE_HOST_UNIFIED_MEMORY)? != 0,
            out_of_order: queue_properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0,
            images: id.get::<u32>(CL_DEVICE_IMAGE_SUPPORT)? != 0,
        })))
    }
}
