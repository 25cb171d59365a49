//! Small pieces of pinned memory, since pinning each one by itself would be slow.

use std::ptr::NonNull;
use std::sync::Arc;

use super::loan::Lendable;
use super::mapping::PinnedBytes;

/// A part of some [`PinnedBytes`] that nothing else reaches.
pub(crate) struct PinnedPiece {
    bytes: NonNull<[u8]>,
    /// Keeps the memory. Nothing reads or writes through it.
    _whole: Arc<PinnedBytes>,
}

// SAFETY: a piece owns its bytes, as a box does.
unsafe impl Send for PinnedPiece {}
// SAFETY: the same.
unsafe impl Sync for PinnedPiece {}

impl PinnedPiece {
    /// Cuts `whole` into pieces of `size` bytes.
    pub(crate) fn cut(mut whole: PinnedBytes, size: usize) -> Vec<Self> {
        let parts = whole.bytes_mut().chunks_exact_mut(size);
        let parts: Vec<NonNull<[u8]>> = parts.map(NonNull::from).collect();
        let whole = Arc::new(whole);
        let piece = |bytes: NonNull<[u8]>| Self {
            bytes,
            _whole: whole.clone(),
        };
        parts.into_iter().map(piece).collect()
    }
}

// SAFETY: the bytes are the driver's, so they stay where they are, and no two pieces overlap.
unsafe impl Lendable for PinnedPiece {
    fn lend(&mut self) -> &mut [u8] {
        // SAFETY: the memory lives as long as any of its pieces, and only this one reaches the bytes.
        unsafe { self.bytes.as_mut() }
    }
}
