//! Cutting up a buffer that is too long for one launch.

use focal_runtime::{Access, Buffer, ClType, Result};

/// Slices of `piece_len` elements, in order. The last may be shorter.
pub(crate) fn pieces<T: ClType, A: Access>(
    buffer: &Buffer<T, A>,
    piece_len: usize,
) -> Result<Vec<Buffer<T, A>>> {
    let piece = |start: usize| buffer.slice(start..start + piece_len.min(buffer.len() - start));
    (0..buffer.len()).step_by(piece_len).map(piece).collect()
}
