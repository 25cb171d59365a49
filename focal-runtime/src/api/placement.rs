//! Where a buffer lies in its memory.

use super::buffer::Buffer;
use crate::base::access::Access;
use crate::base::types::cl_type::ClType;

impl<T: ClType, A: Access> Buffer<T, A> {
    /// Bytes that any kernel can take, and the offset in them at which this slice starts.
    ///
    /// They end with this slice, and begin at the last multiple of
    /// [`Device::slice_alignment`](crate::Device::slice_alignment) that is not after its start. A
    /// kernel that takes a pointer and an offset thus works on any slice. It must leave the bytes
    /// before the offset alone, because its launch is ordered as a use of this slice only.
    ///
    /// ```
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let x = Buffer::<f32>::zeroed(&Context::new()?.queue(), 10)?;
    /// let (bytes, offset) = x.slice(3..5)?.aligned_bytes();
    /// assert_eq!((bytes.len(), offset), (20, 12));
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    pub fn aligned_bytes(&self) -> (Buffer<u8, A>, usize) {
        let ctx = self.context();
        let offset = if self.is_empty() {
            0
        } else {
            self.view.bytes.start % ctx.device_context().slice_alignment()
        };
        let view = self.view.bytes_from_earlier(offset);
        (Buffer::of(view, ctx.clone()), offset)
    }

    /// Whether some byte belongs to both buffers.
    pub fn overlaps(&self, other: &Buffer<impl ClType, impl Access>) -> bool {
        self.view.shared_bytes(&other.view).unwrap_or(0) > 0
    }

    /// Whether both buffers are the very same bytes, as a buffer and its clone are. An empty buffer
    /// has no bytes, so it is the same as none.
    pub fn is_same_memory(&self, other: &Buffer<impl ClType, impl Access>) -> bool {
        self.overlaps(other) && self.view.bytes == other.view.bytes
    }
}
