//! Platforms and devices.

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use opencl3::device::{CL_DEVICE_PLATFORM, CL_DEVICE_TYPE_ALL};
use opencl3::error_codes::{CL_DEVICE_NOT_FOUND, CL_PLATFORM_NOT_FOUND_KHR};

use super::{Result, text};

/// The address of a platform, which lives as long as the process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlatformId(usize);

/// The address of a device that lives as long as the process: a root device, or one that we never release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct DeviceId(pub(super) usize);

/// Why the OpenCL library could not be opened, if it couldn't.
pub(crate) fn library_error() -> Option<String> {
    cl3::load_library().as_ref().err().map(ToString::to_string)
}

/// Runs a call that lists objects, for which the code `none` means an empty list.
fn list(none: i32, get: impl Fn(u32, *mut *mut c_void, *mut u32) -> Result<()>) -> Result<Vec<usize>> {
    let mut count: u32 = 0;
    match get(0, ptr::null_mut(), &raw mut count) {
        Err(failure) if failure.code == none => return Ok(Vec::new()),
        other => other?,
    }
    let mut ids = vec![0_usize; count as usize];
    if count > 0 {
        get(count, ids.as_mut_ptr().cast(), ptr::null_mut())?;
    }
    Ok(ids)
}

impl PlatformId {
    pub(crate) fn all() -> Result<Vec<Self>> {
        // SAFETY: `list` gives room for `n` ids.
        let ids = list(CL_PLATFORM_NOT_FOUND_KHR, |n, ids, count| unsafe {
            call!(clGetPlatformIDs(n, ids, count))
        });
        Ok(ids?.into_iter().map(Self).collect())
    }

    pub(crate) fn raw(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }

    pub(crate) fn devices(self) -> Result<Vec<DeviceId>> {
        // SAFETY: the platform is live, and `list` gives room for `n` ids.
        let ids = list(CL_DEVICE_NOT_FOUND, |n, ids, count| unsafe {
            call!(clGetDeviceIDs(self.raw(), CL_DEVICE_TYPE_ALL, n, ids, count))
        });
        Ok(ids?.into_iter().map(DeviceId).collect())
    }

    pub(crate) fn text(self, what: u32) -> Result<String> {
        // SAFETY: the platform is live.
        unsafe { query_all!(clGetPlatformInfo(self.raw(), what)) }.map(text)
    }
}

impl DeviceId {
    pub(crate) fn raw(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }

    pub(crate) fn get<T: Pod>(self, what: u32) -> Result<T> {
        // SAFETY: the device is live.
        unsafe { query!(clGetDeviceInfo(self.raw(), what)) }
    }

    pub(crate) fn get_all<T: Pod>(self, what: u32) -> Result<Vec<T>> {
        // SAFETY: the device is live.
        unsafe { query_all!(clGetDeviceInfo(self.raw(), what)) }
    }

    pub(crate) fn text(self, what: u32) -> Result<String> {
        self.get_all(what).map(text)
    }

    pub(crate) fn platform(self) -> Result<PlatformId> {
        self.get(CL_DEVICE_PLATFORM).map(PlatformId)
    }
}
