//! What the driver says of a built kernel.

use focal_syntax::bounds::Bounds;
use opencl3::device::CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
use opencl3::kernel::*;

use crate::device::{Device, Quirk};
use crate::driver;

/// What a kernel needs and allows on one device, from [`Kernel::info`](crate::Kernel::info).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KernelInfo {
    max_group_size: usize,
    preferred_multiple: usize,
    local_memory: u64,
    private_memory: u64,
    required_group: Option<[usize; 3]>,
}

impl KernelInfo {
    pub(super) fn ask(
        kernel: &driver::Kernel,
        device: &Device,
        bounds: &Bounds,
    ) -> driver::Result<Self> {
        let id = device.id();
        let required: [usize; 3] = kernel.get(id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?;
        let mut preferred_multiple: usize =
            kernel.get(id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?;
        if preferred_multiple == 0 && device.has_quirk(Quirk::PreferredMultipleReadsZero) {
            preferred_multiple = id.get(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?;
        }
        let mut local_memory: u64 = kernel.get(id, CL_KERNEL_LOCAL_MEM_SIZE)?;
        if local_memory == 0 && device.has_quirk(Quirk::LocalMemoryReadsZero) {
            local_memory = bounds.local_memory();
        }
        Ok(Self {
            max_group_size: kernel.get::<usize>(id, CL_KERNEL_WORK_GROUP_SIZE)?.max(1),
            preferred_multiple: preferred_multiple.max(1),
            local_memory,
            private_memory: kernel.get(id, CL_KERNEL_PRIVATE_MEM_SIZE)?,
            required_group: Some(required).filter(|size| !size.contains(&0)),
        })
    }

    /// The most work-items in a group that the driver promises. NVIDIA's often runs more.
    pub fn max_group_size(&self) -> usize {
        self.max_group_size
    }

    /// Group sizes that are a multiple of this run best.
    pub fn preferred_group_multiple(&self) -> usize {
        self.preferred_multiple
    }

    /// The bytes of local memory that the kernel declares itself, without its `local` parameters.
    pub fn local_memory(&self) -> u64 {
        self.local_memory
    }

    /// The bytes of private memory of one work-item.
    pub fn private_memory(&self) -> u64 {
        self.private_memory
    }

    /// Its `reqd_work_group_size`, which a launch uses if it gives no local size.
    pub fn required_group_size(&self) -> Option<[usize; 3]> {
        self.required_group
    }
}
