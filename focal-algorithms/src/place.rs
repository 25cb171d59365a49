//! Buffers in the form in which kernels take any slice: aligned bytes, and an offset in them.

use focal_runtime::{Access, Buffer, ClType, Context, ReadOnly, ReadWrite, Readable};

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

impl Place<ReadOnly> {
    pub(crate) fn reading<T: ClType>(buffer: &Buffer<T, impl Readable>) -> Self {
        Self::of(&buffer.clone().into_read_only())
    }

    /// A null pointer, for an array that the kernel doesn't use.
    pub(crate) fn nowhere(ctx: &Context) -> Self {
        Self::reading(&Buffer::<u8>::empty(ctx))
    }
}

/// Whether writing an element of `out` would change another element of `input`, which is as long.
pub(crate) fn is_shifted(
    input: &Buffer<impl ClType, impl Access>,
    out: &Buffer<impl ClType, impl Access>,
) -> bool {
    input.overlaps(out) && !input.is_same_memory(out)
}
