#![doc = include_str!("../README.md")]

mod context;
mod device;
mod driver;
mod ecosystem;
mod error;
mod event;
mod facts;
mod image;

mod kernel;
mod memory;
mod order;
mod profile;
mod program;
mod queue;
mod queue_pool;
mod range;
mod settings;
mod shutdown;
mod spec;
mod sync;
mod types;

pub use context::Context;
pub use device::{Device, DeviceKind, DeviceSearch, Platform, SortBy};
#[cfg(feature = "image-025")]
pub use ecosystem::image_025;
#[cfg(feature = "ndarray-017")]
pub use ecosystem::ndarray_017;
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, EventFuture, UserEvent};
pub use focal_macros::*;
pub use image::{
    Addressing, Channel, Filter, Image, Image1D, Image1DArray, Image1DBuffer, Image2D,
    Image2DArray, Image2DArrayDepth, Image2DDepth, Image3D, Pixel, Sampler, Snorm8, Snorm16,
    Unorm8, Unorm16, shape,
};
pub use kernel::{Kernel, KernelInfo};
pub use memory::{
    Access, Buffer, HostMemory, Local, Mapped, MappedMut, Pinned, ReadOnly, ReadWrite, Readable,
    Rect, Refused, Transfer, TransferFuture, Writable, WriteOnly,
};
pub use profile::{Operation, Profile, ProfileRow};
pub use program::BuildOptions;
pub use queue::{Queue, QueueBuilder};
pub use queue_pool::QueuePool;
pub use range::{Dimensions, NdRange, Range, WorkSize};
pub use spec::Signature;
pub use types::*;

/// What generated code calls. It changes with the macros, which this crate pins exactly.
#[doc(hidden)]
pub mod __private {
    pub use bytemuck;

    pub use crate::driver::entry::*;
    pub use crate::driver::interface::*;
    pub use crate::spec::*;
    pub use crate::types::private::*;
}
