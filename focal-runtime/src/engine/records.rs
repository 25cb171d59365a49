//! The host's memory for the records of guarded launches.
//!
//! On NVIDIA, a read into ordinary memory blocks until the kernel before it has ended, and leaves the
//! device idle for a while. So there the records go to pinned memory.
#![allow(unsafe_code)]

use std::sync::{Arc, Mutex};

use focal_syntax::guards::RECORD_BYTES;

use crate::base::sync::lock;
use crate::device::{Device, DeviceContext, Quirk};
use crate::driver::{Lendable, PinnedPiece};
use crate::storage::Pinner;

const PINNED_AT_ONCE: usize = 1024;

/// The pinned memory that no record is using. It stays until the context ends.
#[derive(Clone, Default)]
pub(super) struct SpareRecords(Arc<Mutex<Vec<PinnedPiece>>>);

impl SpareRecords {
    /// Memory for one record from `device`. It is ordinary if the driver has no more to pin.
    pub(super) fn take(
        &self,
        context: &DeviceContext,
        device: &Device,
        pinner: &Pinner,
    ) -> RecordCopy {
        let is_wanted = device.has_quirk(Quirk::SlowUnpinnedTransfers);
        match is_wanted.then(|| self.piece(context, pinner)).flatten() {
            Some(piece) => RecordCopy::Pinned(Some(piece), self.clone()),
            None => RecordCopy::Ordinary(vec![0; RECORD_BYTES]),
        }
    }

    fn piece(&self, context: &DeviceContext, pinner: &Pinner) -> Option<PinnedPiece> {
        let mut spare = lock(&self.0);
        if spare.is_empty() {
            let pinned = pinner.pin(context, PINNED_AT_ONCE * RECORD_BYTES).ok()?;
            *spare = PinnedPiece::cut(pinned, RECORD_BYTES);
        }
        spare.pop()
    }
}

pub(super) enum RecordCopy {
    Ordinary(Vec<u8>),
    /// The piece is there until it goes back to the spare ones.
    Pinned(Option<PinnedPiece>, SpareRecords),
}

// SAFETY: as for a vector or a piece.
unsafe impl Lendable for RecordCopy {
    fn lend(&mut self) -> &mut [u8] {
        match self {
            Self::Ordinary(bytes) => bytes,
            Self::Pinned(piece, _) => piece.as_mut().map_or(&mut [], PinnedPiece::lend),
        }
    }
}

impl Drop for RecordCopy {
    fn drop(&mut self) {
        if let Self::Pinned(piece, spare) = self {
            lock(&spare.0).extend(piece.take());
        }
    }
}
