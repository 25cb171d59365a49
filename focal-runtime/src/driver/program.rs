//! Programs and kernels.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use bytemuck::Pod;
use opencl3::program::{
    CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG, CL_PROGRAM_KERNEL_NAMES,
    CL_PROGRAM_NUM_KERNELS,
};

use super::handles::{Context, Kernel, Mem, Program, Sampler};
use super::platform::DeviceId;
use super::table::{Result, text};

impl Program {
    pub(crate) fn from_source(context: &Context, source: &str) -> Result<Self> {
        // Some drivers look for a terminator even when they are given the length.
        let terminated = format!("{source}\n\0");
        let start = terminated.as_ptr().cast();
        let length = source.len() + 1;
        // SAFETY: one string of `length` bytes, which the driver copies.
        let raw = unsafe {
            create!(clCreateProgramWithSource(
                context.raw(),
                1,
                &raw const start,
                &raw const length
            ))
        }?;
        Ok(Self::created(raw, &context.shared))
    }

    /// A program from one binary for each device.
    ///
    /// # Safety
    /// Each binary is whole, as `binaries` gave it for such a device. Drivers crash on a damaged
    /// one.
    pub(crate) unsafe fn from_binaries(
        context: &Context,
        binaries: &[(DeviceId, &[u8])],
    ) -> Result<Self> {
        let ids: Vec<*mut c_void> = binaries.iter().map(|(device, _)| device.raw()).collect();
        let sizes: Vec<usize> = binaries.iter().map(|(_, binary)| binary.len()).collect();
        let starts: Vec<*const u8> = binaries.iter().map(|(_, binary)| binary.as_ptr()).collect();
        let count = ids.len() as u32;
        // SAFETY: the three arrays have `count` entries each, and the driver copies the binaries.
        let raw = unsafe {
            create!(clCreateProgramWithBinary(
                context.raw(),
                count,
                ids.as_ptr(),
                sizes.as_ptr(),
                starts.as_ptr(),
                null_mut()
            ))
        }?;
        Ok(Self::created(raw, &context.shared))
    }

    /// Builds for all the devices of the context.
    pub(crate) fn build(&mut self, options: &CStr) -> Result<()> {
        self.build_for(&[], options)
    }

    /// Builds for some devices of the context, or for all if none is given.
    pub(crate) fn build_for(&mut self, devices: &[DeviceId], options: &CStr) -> Result<()> {
        let ids: Vec<*mut c_void> = devices.iter().map(|device| device.raw()).collect();
        let list = if ids.is_empty() { null() } else { ids.as_ptr() };
        // SAFETY: the list has that many devices. With no callback, the build ends within the call.
        unsafe {
            call!(clBuildProgram(
                self.raw(),
                ids.len() as u32,
                list,
                options.as_ptr(),
                None,
                null_mut()
            ))
        }
    }

    /// The names of its kernels, with semicolons between them.
    pub(crate) fn kernel_names(&self) -> Result<String> {
        // SAFETY: the program is live.
        unsafe { query_all!(clGetProgramInfo(self.raw(), CL_PROGRAM_KERNEL_NAMES)) }.map(text)
    }

    pub(crate) fn log(&self, device: DeviceId) -> Result<String> {
        // SAFETY: both objects are live.
        unsafe {
            query_all!(clGetProgramBuildInfo(
                self.raw(),
                device.raw(),
                CL_PROGRAM_BUILD_LOG
            ))
        }
        .map(text)
    }

    pub(crate) fn kernel_count(&self) -> Result<usize> {
        // SAFETY: the program is live.
        unsafe { query!(clGetProgramInfo(self.raw(), CL_PROGRAM_NUM_KERNELS)) }
    }

    /// One binary for each device of the context, in its order.
    pub(crate) fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        // SAFETY: the program is live.
        let sizes: Vec<usize> =
            unsafe { query_all!(clGetProgramInfo(self.raw(), CL_PROGRAM_BINARY_SIZES)) }?;
        let mut binaries: Vec<Vec<u8>> = sizes.iter().map(|&size| vec![0; size]).collect();
        let mut starts: Vec<*mut u8> = binaries.iter_mut().map(Vec::as_mut_ptr).collect();
        let size = size_of_val(starts.as_slice());
        let value = starts.as_mut_ptr().cast();
        // SAFETY: each pointer has the room that the driver asked for.
        unsafe {
            call!(clGetProgramInfo(
                self.raw(),
                CL_PROGRAM_BINARIES,
                size,
                value,
                null_mut()
            ))
        }?;
        Ok(binaries)
    }

    pub(crate) fn kernel(&self, name: &CStr) -> Result<Kernel> {
        // SAFETY: the program is live, and the name is terminated.
        let raw = unsafe { create!(clCreateKernel(self.raw(), name.as_ptr())) }?;
        Ok(Kernel::created(raw, &self.shared))
    }
}

/// A second reference that only keeps a kernel alive. Setting arguments through two would race.
#[derive(Debug)]
pub(crate) struct KeptKernel {
    _kernel: Kernel,
}

impl Kernel {
    pub(crate) fn keep(&self) -> Result<KeptKernel> {
        // SAFETY: we hold the kernel.
        let kernel = unsafe { Self::retain(self.raw, &self.shared) }?;
        Ok(KeptKernel { _kernel: kernel })
    }

    pub(crate) fn get<T: Pod>(&self, device: DeviceId, what: u32) -> Result<T> {
        // SAFETY: both objects are live.
        unsafe { query!(clGetKernelWorkGroupInfo(self.raw(), device.raw(), what)) }
    }

    /// # Safety
    /// Parameter `index` is passed by value. For any other, the driver takes the bytes as a handle.
    #[inline]
    pub(crate) unsafe fn set_value(&mut self, index: usize, value: &[u8]) -> Result<()> {
        // SAFETY: the caller's promise. The driver copies the bytes.
        unsafe {
            call!(clSetKernelArg(
                self.raw(),
                index as u32,
                value.len(),
                value.as_ptr().cast()
            ))
        }
    }

    /// # Safety
    /// Parameter `index` is a `local` pointer.
    pub(crate) unsafe fn set_local(&mut self, index: usize, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise. Local memory has a size, but no value.
        unsafe { call!(clSetKernelArg(self.raw(), index as u32, bytes, null())) }
    }

    /// Sets a buffer, an image or a null pointer. The driver does not retain the object.
    ///
    /// # Safety
    /// Parameter `index` takes that kind of object.
    pub(crate) unsafe fn set_memory(&mut self, index: usize, memory: Option<&Mem>) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.set_handle(index, memory.map_or(null_mut(), Mem::raw)) }
    }

    /// Sets a sampler. The driver does not retain it.
    ///
    /// # Safety
    /// Parameter `index` is a sampler.
    pub(crate) unsafe fn set_sampler(&mut self, index: usize, sampler: &Sampler) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.set_handle(index, sampler.raw()) }
    }

    /// # Safety
    /// `handle` is null or live, and parameter `index` takes that kind of object.
    unsafe fn set_handle(&mut self, index: usize, handle: *mut c_void) -> Result<()> {
        let value = (&raw const handle).cast();
        // SAFETY: the caller's promise. The driver copies the handle.
        unsafe {
            call!(clSetKernelArg(
                self.raw(),
                index as u32,
                size_of_val(&handle),
                value
            ))
        }
    }
}
