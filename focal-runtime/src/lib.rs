#![doc = include_str!("../README.md")]

// docs/architecture.md lists these as layers, each of which imports only from those below it.
mod api;
mod base;
mod command;
mod device;
mod driver;
mod ecosystem;
mod engine;
mod macro_support;
mod order;
mod profile;
mod program;
mod storage;
mod timeline;

pub use api::*;
pub use base::access::{Access, ReadOnly, ReadWrite, Readable, Writable, WriteOnly};
pub use base::error::{Error, ErrorKind, Result};
pub use base::function::ClFunction;
pub use base::local::Local;
pub use base::pixel::{Channel, Pixel};
pub use base::range::{Dimensions, NdRange, Range, WorkSize};
pub use base::shape;
pub use base::signature::Signature;
pub use base::types::cl_type::ClType;
pub use base::types::normalized::{Snorm8, Snorm16, Unorm8, Unorm16};
pub use base::types::real::Real;
pub use base::types::scalar::{Bool, Half};
pub use base::types::vector::*;
pub use command::Operation;
pub use device::{Device, DeviceKind, DeviceSearch, Platform, SortBy};
#[cfg(feature = "image-025")]
pub use ecosystem::image_025;
#[cfg(feature = "ndarray-017")]
pub use ecosystem::ndarray_017;
#[cfg(feature = "num-complex-04")]
pub use ecosystem::num_complex_04;
pub use focal_macros::*;
pub use profile::{Profile, ProfileRow};
pub use program::{BuildOptions, KernelInfo};

/// What generated code calls. It changes with the macros, which this crate pins exactly.
#[doc(hidden)]
pub mod __private {
    pub use bytemuck;

    pub use crate::base::descriptor::ParamKind;
    pub use crate::base::signature::signature;
    pub use crate::base::statics::*;
    pub use crate::base::types::cl_type::{CField, CRecord, CType};
    pub use crate::base::types::declare::declare_types;
    pub use crate::command::Arg;
    pub use crate::macro_support::interface::*;
    pub use crate::macro_support::launch::*;
    pub use crate::macro_support::members::*;
}
