//! Creating contexts, queues, memory objects and samplers.

use std::ops::Range;
use std::ptr::null_mut;

use cl3::context::CL_CONTEXT_PLATFORM;
use opencl3::memory::{CL_BUFFER_CREATE_TYPE_REGION, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE};
use opencl3::types::{cl_image_desc, cl_image_format};

use super::{Context, DeviceId, Mem, PlatformId, Queue, Result, Sampler, fetch_list};

/// A channel order and a channel type, in OpenCL's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct ImageFormat {
    pub(crate) order: u32,
    pub(crate) channel: u32,
}

impl Context {
    pub(crate) fn new(platform: PlatformId, devices: &[DeviceId]) -> Result<Self> {
        let properties: [isize; 3] = [CL_CONTEXT_PLATFORM, platform.raw() as isize, 0];
        let (count, ids) = (devices.len() as u32, devices.as_ptr().cast());
        // SAFETY: the properties end with 0, and `ids` holds `count` live devices.
        unsafe {
            create!(clCreateContext(
                properties.as_ptr(),
                count,
                ids,
                None,
                null_mut()
            ))
        }
        .map(Self)
    }

    pub(crate) fn queue(&self, device: DeviceId, properties: u64) -> Result<Queue> {
        // SAFETY: both objects are live.
        unsafe { create!(clCreateCommandQueue(self.raw(), device.raw(), properties)) }.map(Queue)
    }

    pub(crate) fn buffer(&self, bytes: usize) -> Result<Mem> {
        // SAFETY: the context is live, and no host memory is given.
        unsafe {
            create!(clCreateBuffer(
                self.raw(),
                CL_MEM_READ_WRITE,
                bytes,
                null_mut()
            ))
        }
        .map(Mem)
    }

    pub(crate) fn buffer_holding(&self, data: &[u8]) -> Result<Mem> {
        let (flags, host) = (
            CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
            data.as_ptr().cast_mut().cast(),
        );
        // SAFETY: the driver only reads `data`, and only during the call.
        unsafe { create!(clCreateBuffer(self.raw(), flags, data.len(), host)) }.map(Mem)
    }

    /// `size` holds the width, height, depth and number of layers, with 0 for those that `shape` lacks.
    pub(crate) fn image(
        &self,
        shape: u32,
        format: ImageFormat,
        size: [usize; 4],
        of: Option<&Mem>,
    ) -> Result<Mem> {
        let format = cl_image_format {
            image_channel_order: format.order,
            image_channel_data_type: format.channel,
        };
        let description = cl_image_desc {
            image_type: shape,
            image_width: size[0],
            image_height: size[1],
            image_depth: size[2],
            image_array_size: size[3],
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: of.map_or(null_mut(), Mem::raw),
        };
        // SAFETY: both structs outlive the call, and no host memory is given.
        unsafe {
            create!(clCreateImage(
                self.raw(),
                CL_MEM_READ_WRITE,
                &raw const format,
                &raw const description,
                null_mut()
            ))
        }
        .map(Mem)
    }

    pub(crate) fn image_formats(&self, shape: u32) -> Result<Vec<ImageFormat>> {
        // SAFETY: `fetch_list` gives room for `n` formats, which have `cl_image_format`'s layout.
        fetch_list(None, |n, formats: *mut ImageFormat, count| unsafe {
            call!(clGetSupportedImageFormats(
                self.raw(),
                CL_MEM_READ_WRITE,
                shape,
                n,
                formats.cast(),
                count
            ))
        })
    }

    pub(crate) fn sampler(
        &self,
        normalized: bool,
        addressing: u32,
        filter: u32,
    ) -> Result<Sampler> {
        // SAFETY: the context is live.
        unsafe {
            create!(clCreateSampler(
                self.raw(),
                normalized.into(),
                addressing,
                filter
            ))
        }
        .map(Sampler)
    }
}

impl Queue {
    pub(crate) fn flush(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { call!(clFlush(self.raw())) }
    }

    pub(crate) fn finish(&self) -> Result<()> {
        // SAFETY: the queue is live.
        unsafe { call!(clFinish(self.raw())) }
    }
}

impl Mem {
    pub(crate) fn sub_buffer(&self, bytes: Range<usize>) -> Result<Mem> {
        let region: [usize; 2] = [bytes.start, bytes.len()];
        // SAFETY: `region` has the layout of `cl_buffer_region`.
        unsafe {
            create!(clCreateSubBuffer(
                self.raw(),
                0,
                CL_BUFFER_CREATE_TYPE_REGION,
                region.as_ptr().cast()
            ))
        }
        .map(Mem)
    }
}
