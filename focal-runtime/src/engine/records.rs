//! The host's memory for the records of guarded launches.
#![allow(unsafe_code)]

use focal_syntax::guards::RECORD_BYTES;

use crate::driver::Lendable;

pub(super) struct RecordCopy(Vec<u8>);

impl RecordCopy {
    pub(super) fn new() -> Self {
        Self(vec![0; RECORD_BYTES])
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0
    }
}

// SAFETY: as for a vector.
unsafe impl Lendable for RecordCopy {
    fn lend(&mut self) -> &mut [u8] {
        &mut self.0
    }
}
