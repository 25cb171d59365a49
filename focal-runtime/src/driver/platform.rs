//! Platforms and devices.

use std::ffi::c_void;
use std::ptr;

use bytemuck::Pod;
use opencl3::device::{CL_DEVICE_PLATFORM, CL_DEVICE_TYPE_ALL};
use opencl3::error_codes::{CL_DEVICE_NOT_FOUND, CL_PLATFORM_NOT_FOUND_KHR};

use super::table::{Result, fetch_list, text};

/// The address of a platform, which lives as long as the process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlatformId(usize);

/// The address of a device that lives as long as the process. It is a root device, or a sub-device
/// that we never release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct DeviceId(pub(super) usize);

impl PlatformId {
    pub(crate) fn all() -> Result<Vec<Self>> {
        // SAFETY: `fetch_list` gives room for `n` ids.
        let ids = fetch_list(
            Some(CL_PLATFORM_NOT_FOUND_KHR),
            |n, ids: *mut usize, count| unsafe { call!(clGetPlatformIDs(n, ids.cast(), count)) },
        );
        Ok(ids?.into_iter().map(Self).collect())
    }

    pub(crate) fn raw(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }

    pub(crate) fn devices(self) -> Result<Vec<DeviceId>> {
        // SAFETY: the platform is live, and `fetch_list` gives room for `n` ids.
        let ids = fetch_list(
            Some(CL_DEVICE_NOT_FOUND),
            |n, ids: *mut usize, count| unsafe {
                call!(clGetDeviceIDs(
                    self.raw(),
                    CL_DEVICE_TYPE_ALL,
                    n,
                    ids.cast(),
                    count
                ))
            },
        );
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
