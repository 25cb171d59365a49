//! Platforms: the installed drivers.

use std::ffi::c_void;

use cl3::platform::{
    CL_PLATFORM_EXTENSIONS, CL_PLATFORM_NAME, CL_PLATFORM_VENDOR, CL_PLATFORM_VERSION,
};

use crate::base::error::Result;
use crate::driver::PlatformId;

/// One vendor's OpenCL driver, from [`Device::platform`](crate::Device::platform).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Platform {
    pub(super) id: PlatformId,
    pub(super) name: String,
    pub(super) vendor: String,
    pub(super) version: String,
    pub(super) extensions: Vec<String>,
}

impl Platform {
    pub(super) fn describe(id: PlatformId) -> Result<Self> {
        Ok(Self {
            id,
            name: id.text(CL_PLATFORM_NAME)?,
            vendor: id.text(CL_PLATFORM_VENDOR)?,
            version: id.text(CL_PLATFORM_VERSION)?,
            extensions: id
                .text(CL_PLATFORM_EXTENSIONS)?
                .split_whitespace()
                .map(String::from)
                .collect(),
        })
    }

    /// Its name, such as `NVIDIA CUDA`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Who made it.
    pub fn vendor(&self) -> &str {
        &self.vendor
    }

    /// Its OpenCL version, and the vendor's own.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The names of the extensions that all its devices have.
    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }

    /// Its `cl_platform_id`.
    pub fn raw(&self) -> *mut c_void {
        self.id.raw()
    }

    pub(crate) fn id(&self) -> PlatformId {
        self.id
    }
}
