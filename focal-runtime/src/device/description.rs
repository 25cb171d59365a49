//! Devices, and what they say of themselves.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use super::platform::Platform;
use super::quirks::{Quirk, Quirks};
use crate::driver::DeviceId;

/// A GPU, CPU or other processor that runs kernels.
///
/// ```
/// for device in focal_runtime::Device::all()? {
///     println!("{device}: {} MiB", device.memory() >> 20);
/// }
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Device(pub(super) Arc<Description>);

/// What sort of processor a [`Device`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A graphics processor.
    Gpu,
    /// A dedicated accelerator, such as an FPGA.
    Accelerator,
    /// The host's processor.
    Cpu,
    /// Anything else, such as a simulator that claims to be all of these.
    Other,
}

/// Asked of the driver once, so that the getters can't fail.
pub(super) struct Description {
    pub(super) id: DeviceId,
    pub(super) platform: Platform,
    pub(super) type_bits: u64,
    pub(super) name: String,
    pub(super) vendor: String,
    pub(super) version: String,
    pub(super) c_version: String,
    pub(super) driver_version: String,
    pub(super) extensions: Vec<String>,
    pub(super) uuid: Option<String>,
    pub(super) pci_address: Option<String>,
    pub(super) address_bits: u32,
    pub(super) is_little_endian: bool,
    pub(super) compute_units: u32,
    pub(super) clock_mhz: u32,
    pub(super) memory: u64,
    pub(super) max_allocation: u64,
    pub(super) local_memory: u64,
    pub(super) constant_memory: u64,
    pub(super) max_group_size: usize,
    pub(super) max_group_shape: [usize; 3],
    pub(super) alignment: usize,
    pub(super) shares_host_memory: bool,
    pub(super) out_of_order: bool,
    pub(super) images: bool,
    pub(super) quirks: Quirks,
}

impl Device {
    /// The product's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Who made it.
    pub fn vendor(&self) -> &str {
        &self.0.vendor
    }

    /// What sort of processor it is.
    pub fn kind(&self) -> DeviceKind {
        use opencl3::device::*;
        match self.0.type_bits & !CL_DEVICE_TYPE_DEFAULT {
            CL_DEVICE_TYPE_GPU => DeviceKind::Gpu,
            CL_DEVICE_TYPE_ACCELERATOR => DeviceKind::Accelerator,
            CL_DEVICE_TYPE_CPU => DeviceKind::Cpu,
            _ => DeviceKind::Other,
        }
    }

    /// The driver that offers it.
    pub fn platform(&self) -> &Platform {
        &self.0.platform
    }

    /// Its OpenCL version, such as `OpenCL 3.0 CUDA`.
    pub fn version(&self) -> &str {
        &self.0.version
    }

    /// The OpenCL C version of its compiler, such as `OpenCL C 1.2`.
    pub fn c_version(&self) -> &str {
        &self.0.c_version
    }

    /// Its driver's own version.
    pub fn driver_version(&self) -> &str {
        &self.0.driver_version
    }

    /// Devices with one identity build a text alike.
    pub(crate) fn compiler_identity(&self) -> [&str; 5] {
        [
            self.platform().version(),
            self.vendor(),
            self.name(),
            self.version(),
            self.driver_version(),
        ]
    }

    /// The names of its extensions.
    pub fn extensions(&self) -> &[String] {
        &self.0.extensions
    }

    /// Whether it has the extension with this whole name, ignoring case and surrounding blanks.
    pub fn has_extension(&self, name: &str) -> bool {
        self.0
            .extensions
            .iter()
            .any(|extension| extension.eq_ignore_ascii_case(name.trim()))
    }

    /// Its UUID, such as `1b2c3d4e-0000-1111-2222-333344445555`, if its driver gives one. It tells
    /// identical GPUs apart, and `nvidia-smi -L` shows the same.
    pub fn uuid(&self) -> Option<&str> {
        self.0.uuid.as_deref()
    }

    /// Its place on the PCI bus, such as `0000:3b:00.0`, if its driver gives one. `lspci -D` shows
    /// the same.
    pub fn pci_address(&self) -> Option<&str> {
        self.0.pci_address.as_deref()
    }

    /// Its cores or multiprocessors.
    pub fn compute_units(&self) -> u32 {
        self.0.compute_units
    }

    /// Its highest clock rate, in MHz.
    pub fn clock_mhz(&self) -> u32 {
        self.0.clock_mhz
    }

    /// Its global memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.0.memory
    }

    /// The largest buffer that it promises, in bytes. Some drivers grant more.
    pub fn max_allocation(&self) -> u64 {
        self.0.max_allocation
    }

    /// The local memory of one work-group, in bytes.
    pub fn local_memory(&self) -> u64 {
        self.0.local_memory
    }

    /// The largest buffer for a `constant` parameter, in bytes.
    pub fn constant_memory(&self) -> u64 {
        self.0.constant_memory
    }

    /// The most work-items in one work-group.
    pub fn max_group_size(&self) -> usize {
        self.0.max_group_size
    }

    /// The most work-items along each dimension of a work-group.
    pub fn max_group_shape(&self) -> [usize; 3] {
        self.0.max_group_shape
    }

    /// A slice given to a kernel must start at a multiple of this many bytes.
    pub fn slice_alignment(&self) -> usize {
        self.0.alignment
    }

    /// Whether its memory is the host's.
    pub fn shares_host_memory(&self) -> bool {
        self.0.shares_host_memory
    }

    /// Whether it offers out-of-order queues.
    pub fn supports_out_of_order(&self) -> bool {
        self.0.out_of_order
    }

    /// Whether it offers images and samplers.
    pub fn supports_images(&self) -> bool {
        self.0.images
    }

    /// Whether its driver measures how long commands take. If not, a queue may still ask to
    /// profile, but durations and profiles are refused.
    pub fn supports_profiling(&self) -> bool {
        !self.has_quirk(Quirk::HasNoClock)
    }

    /// The rounds after which it silently ends a work-item's loops. Only Mesa's llvmpipe is known to
    /// have such a limit.
    pub fn max_loop_rounds(&self) -> Option<u32> {
        let is_limited = self.is_cpu_with(Quirk::CpuEndsLongLoops);
        is_limited.then_some(65_535)
    }

    /// Its `cl_device_id`.
    pub fn raw(&self) -> *mut c_void {
        self.0.id.raw()
    }

    #[inline]
    pub(crate) fn has_quirk(&self, quirk: Quirk) -> bool {
        self.0.quirks.contains(quirk)
    }

    /// For a quirk that shows only on a driver's CPU device.
    #[inline]
    pub(crate) fn is_cpu_with(&self, quirk: Quirk) -> bool {
        self.has_quirk(quirk) && self.kind() == DeviceKind::Cpu
    }

    pub(crate) fn id(&self) -> DeviceId {
        self.0.id
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

impl Eq for Device {}

impl std::hash::Hash for Device {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.id.hash(state);
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({}, {})",
            self.name(),
            self.kind(),
            self.platform().name()
        )
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gpu => "GPU",
            Self::Accelerator => "accelerator",
            Self::Cpu => "CPU",
            Self::Other => "other device",
        })
    }
}
