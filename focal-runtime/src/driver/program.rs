//! Programs and kernels.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use bytemuck::Pod;
use opencl3::program::{CL_PROGRAM_BINARIES, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BUILD_LOG};

use super::{Context, DeviceId, Kernel, Mem, Program, Result, Sampler, text};

impl Program {
    pub(crate) fn from_source(context: &Context, source: &str) -> Result<Self> {
        // Some drivers look for a terminator even when they are given the length.
        let terminated = format!("{source}\n\0");
        let (start, length) = (terminated.as_ptr().cast(), source.len() + 1);
        // SAFETY: one string of `length` bytes, which the driver copies.
        unsafe {
            create!(clCreateProgramWithSource(
                context.raw(),
                1,
                &raw const start,
                &raw const length
            ))
        }
        .map(Self)
    }

    /// Each binary must be whole, as `binaries` gave it: drivers crash on a damaged one.
    pub(crate) fn from_binaries(context: &Context, binaries: &[(DeviceId, &[u8])]) -> Result<Self> {
        let ids: Vec<*mut c_void> = binaries.iter().map(|(device, _)| device.raw()).collect();
        let sizes: Vec<usize> = binaries.iter().map(|(_, binary)| binary.len()).collect();
        let starts: Vec<*const u8> = binaries.iter().map(|(_, binary)| binary.as_ptr()).collect();
        let count = ids.len() as u32;
        // SAFETY: the three arrays have `count` entries each, and the driver copies the binaries.
        unsafe {
            create!(clCreateProgramWithBinary(
                context.raw(),
                count,
                ids.as_ptr(),
                sizes.as_ptr(),
                starts.as_ptr(),
                null_mut()
            ))
        }
        .map(Self)
    }

    /// Builds for all the devices of the context.
    pub(crate) fn build(&mut self, options: &CStr) -> Result<()> {
        // SAFETY: with no callback, the build ends within the call.
        unsafe {
            call!(clBuildProgram(
                self.raw(),
                0,
                null(),
                options.as_ptr(),
                None,
                null_mut()
            ))
        }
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

    /// One binary for each device of the context, in its order.
    pub(crate) fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        // SAFETY: the program is live.
        let sizes: Vec<usize> =
            unsafe { query_all!(clGetProgramInfo(self.raw(), CL_PROGRAM_BINARY_SIZES)) }?;
        let mut binaries: Vec<Vec<u8>> = sizes.iter().map(|&size| vec![0; size]).collect();
        let mut starts: Vec<*mut u8> = binaries.iter_mut().map(Vec::as_mut_ptr).collect();
        let (size, value) = (size_of_val(starts.as_slice()), starts.as_mut_ptr().cast());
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
        unsafe { create!(clCreateKernel(self.raw(), name.as_ptr())) }.map(Kernel)
    }
}

/// Each setter must suit the kind of its parameter, which is what the callers of `entry` promise.
impl Kernel {
    /// Another reference, only to keep the object alive: setting arguments through two would race.
    pub(crate) fn try_clone(&self) -> Result<impl Send + use<>> {
        // SAFETY: we hold the kernel.
        unsafe { Self::retain(self.0) }
    }

    pub(crate) fn get<T: Pod>(&self, device: DeviceId, what: u32) -> Result<T> {
        // SAFETY: both objects are live.
        unsafe { query!(clGetKernelWorkGroupInfo(self.raw(), device.raw(), what)) }
    }

    #[inline]
    pub(crate) fn set_value(&mut self, index: usize, value: &[u8]) -> Result<()> {
        // SAFETY: the driver copies the bytes.
        unsafe {
            call!(clSetKernelArg(
                self.raw(),
                index as u32,
                value.len(),
                value.as_ptr().cast()
            ))
        }
    }

    pub(crate) fn set_local(&mut self, index: usize, bytes: usize) -> Result<()> {
        // SAFETY: local memory has no value.
        unsafe { call!(clSetKernelArg(self.raw(), index as u32, bytes, null())) }
    }

    /// The object must live until the kernel is enqueued.
    pub(crate) fn set_memory(&mut self, index: usize, memory: Option<&Mem>) -> Result<()> {
        self.set_handle(index, memory.map_or(null_mut(), Mem::raw))
    }

    /// The sampler must live until the kernel is enqueued.
    pub(crate) fn set_sampler(&mut self, index: usize, sampler: &Sampler) -> Result<()> {
        self.set_handle(index, sampler.raw())
    }

    fn set_handle(&mut self, index: usize, handle: *mut c_void) -> Result<()> {
        // SAFETY: the value is a live handle or null, and the driver copies it.
        unsafe {
            call!(clSetKernelArg(
                self.raw(),
                index as u32,
                size_of_val(&handle),
                (&raw const handle).cast()
            ))
        }
    }
}
