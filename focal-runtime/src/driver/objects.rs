//! Creating contexts, queues, memory objects and samplers.

use std::ops::Range;
use std::ptr::null_mut;
use std::sync::Arc;

use cl3::context::CL_CONTEXT_PLATFORM;
use opencl3::memory::{
    CL_BUFFER_CREATE_TYPE_REGION, CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE, CL_MEM_REFERENCE_COUNT,
};
use opencl3::types::{cl_image_desc, cl_image_format};

use super::handles::{Context, Mem, Queue, Sampler};
use super::platform::{DeviceId, PlatformId};
use super::table::{Result, fetch_list};

/// A channel order and a channel type, in OpenCL's numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct ImageFormat {
    pub(crate) order: u32,
    pub(crate) channel: u32,
}

/// The size of an image, with 0 for whatever its shape lacks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImageSize {
    /// The width, height and depth.
    pub(crate) sides: [usize; 3],
    pub(crate) layers: usize,
}

impl Context {
    pub(crate) fn new(platform: PlatformId, devices: &[DeviceId]) -> Result<Self> {
        let properties: [isize; 3] = [CL_CONTEXT_PLATFORM, platform.raw() as isize, 0];
        let count = devices.len() as u32;
        let ids = devices.as_ptr().cast();
        // SAFETY: the properties end with 0, and `ids` holds `count` live devices.
        let raw = unsafe {
            create!(clCreateContext(
                properties.as_ptr(),
                count,
                ids,
                None,
                null_mut()
            ))
        }?;
        Ok(Self::created(raw, &Arc::default()))
    }

    pub(crate) fn queue(&self, device: DeviceId, properties: u64) -> Result<Queue> {
        // SAFETY: both objects are live.
        let raw = unsafe { create!(clCreateCommandQueue(self.raw(), device.raw(), properties)) }?;
        Ok(Queue::created(raw, &self.shared))
    }

    pub(crate) fn buffer(&self, bytes: usize) -> Result<Mem> {
        // SAFETY: the context is live, and no host memory is given.
        let raw = unsafe {
            create!(clCreateBuffer(
                self.raw(),
                CL_MEM_READ_WRITE,
                bytes,
                null_mut()
            ))
        }?;
        Ok(Mem::created(raw, &self.shared))
    }

    pub(crate) fn buffer_holding(&self, data: &[u8]) -> Result<Mem> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        let host = data.as_ptr().cast_mut().cast();
        // SAFETY: the driver only reads `data`, and only during the call.
        let raw = unsafe { create!(clCreateBuffer(self.raw(), flags, data.len(), host)) }?;
        Ok(Mem::created(raw, &self.shared))
    }

    /// An image with memory of its own, or one whose pixels are the bytes of `buffer`.
    pub(crate) fn image(
        &self,
        shape: u32,
        format: ImageFormat,
        size: ImageSize,
        buffer: Option<&Mem>,
    ) -> Result<Mem> {
        let format = cl_image_format {
            image_channel_order: format.order,
            image_channel_data_type: format.channel,
        };
        let description = cl_image_desc {
            image_type: shape,
            image_width: size.sides[0],
            image_height: size.sides[1],
            image_depth: size.sides[2],
            image_array_size: size.layers,
            image_row_pitch: 0,
            image_slice_pitch: 0,
            num_mip_levels: 0,
            num_samples: 0,
            buffer: buffer.map_or(null_mut(), Mem::raw),
        };
        // SAFETY: both structs outlive the call, and no host memory is given.
        let raw = unsafe {
            create!(clCreateImage(
                self.raw(),
                CL_MEM_READ_WRITE,
                &raw const format,
                &raw const description,
                null_mut()
            ))
        }?;
        Ok(Mem::created(raw, &self.shared))
    }

    pub(crate) fn image_formats(&self, shape: u32) -> Result<Vec<ImageFormat>> {
        // SAFETY: `fetch_list` gives room for `room` formats, which have `cl_image_format`'s
        // layout.
        fetch_list(None, |room, formats: *mut ImageFormat, count| unsafe {
            call!(clGetSupportedImageFormats(
                self.raw(),
                CL_MEM_READ_WRITE,
                shape,
                room,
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
        let raw = unsafe {
            create!(clCreateSampler(
                self.raw(),
                normalized.into(),
                addressing,
                filter
            ))
        }?;
        Ok(Sampler::created(raw, &self.shared))
    }
}

impl Mem {
    pub(crate) fn sub_buffer(&self, bytes: Range<usize>) -> Result<Mem> {
        let region: [usize; 2] = [bytes.start, bytes.len()];
        let _guard = self.shared.guard_sub_buffers();
        // SAFETY: `region` has the layout of `cl_buffer_region`.
        let raw = unsafe {
            create!(clCreateSubBuffer(
                self.raw(),
                0,
                CL_BUFFER_CREATE_TYPE_REGION,
                region.as_ptr().cast()
            ))
        }?;
        Ok(Mem::created(raw, &self.shared))
    }

    /// Releases a sub-buffer whose buffer may still get commands. If that isn't safe yet, this
    /// gives it back.
    pub(crate) fn try_release(self) -> std::result::Result<(), Self> {
        let shared = self.shared.clone();
        let guard = shared.guard_sub_buffers();
        // If a command had the last reference, the driver would free it on a thread of its own.
        if guard.is_some() && !self.reference_count().is_ok_and(|count| count == 1) {
            return Err(self);
        }
        drop(self);
        Ok(())
    }

    fn reference_count(&self) -> Result<u32> {
        // SAFETY: the object is live.
        unsafe { query!(clGetMemObjectInfo(self.raw(), CL_MEM_REFERENCE_COUNT)) }
    }
}
