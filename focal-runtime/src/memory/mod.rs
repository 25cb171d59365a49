//! Device memory, and the ways to and from it.

mod access;
mod allocation;
mod buffer;
mod fill;
mod host;
mod local;
mod map;
mod pinned;
mod pool;
mod rect;
mod staging;
mod sub_buffers;
mod target;
mod transfer;
mod view;

pub use access::{Access, ReadOnly, ReadWrite, Readable, Writable, WriteOnly};
pub use buffer::Buffer;
pub use local::Local;
pub use map::{Mapped, MappedMut};
pub use pinned::Pinned;
pub use rect::Rect;
pub use transfer::{HostMemory, Refused, Transfer, TransferFuture};

pub(crate) use allocation::{Allocation, Block, GUARD_BYTES};
pub(crate) use fill::fill;
pub(crate) use host::{HostResources, host_vec};
pub(crate) use pool::Pool;
pub(crate) use rect::check_box;
pub(crate) use target::Target;
pub(crate) use view::View;

/// A type's name without its module paths.
pub(crate) fn short_name(type_name: &str) -> String {
    let is_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    type_name
        .split_inclusive(|c| !is_path(c))
        .filter_map(|piece| piece.rsplit("::").next())
        .collect()
}

/// The size of an element. One of no size is a compile error.
pub(crate) const fn element_size<T>() -> usize {
    const { assert!(size_of::<T>() > 0, "an element type must have a size") };
    size_of::<T>()
}

/// The size of `len` elements.
pub(crate) fn bytes_of<T>(len: usize) -> crate::Result<usize> {
    match len.checked_mul(element_size::<T>()) {
        Some(bytes) if isize::try_from(bytes).is_ok() => Ok(bytes),
        _ => crate::error::refuse!(
            OutOfMemory,
            "the size of {len} elements of {} bytes overflows",
            size_of::<T>()
        ),
    }
}
