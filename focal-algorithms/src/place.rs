//! Buffers in the form in which kernels take any slice: aligned bytes, and an offset in them.

use focal_runtime::{Access, Buffer, ClType, Context, Queue, ReadWrite, Result};

pub(crate) struct Place<A = ReadWrite> {
    pub(crate) bytes: Buffer<u8, A>,
    pub(crate) offset: u64,
}

impl<A: Access> Place<A> {
    pub(crate) fn of<T: ClType>(buffer: &Buffer<T, A>) -> Self {
        let (bytes, offset) = buffer.aligned_bytes();
        Self {
            bytes,
            offset: offset as u64,
        }
    }
}

impl Place {
    /// A null pointer, for an array that the kernel doesn't use.
    pub(crate) fn nowhere(ctx: &Context) -> Self {
        Self {
            bytes: Buffer::empty(ctx),
            offset: 0,
        }
    }
}

/// A copy of `input`, if writing an element of `out` would change another element of `input`.
pub(crate) fn copy_if_shifted<T: ClType>(
    q: &Queue,
    input: &Buffer<T, impl Access>,
    out: &Buffer<impl ClType, impl Access>,
) -> Result<Option<Buffer<T>>> {
    let is_shifted = input.overlaps(out) && !input.is_same_memory(out);
    is_shifted.then(|| input.duplicate(q)).transpose()
}
