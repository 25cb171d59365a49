//! The arguments that a guarded kernel takes after the user's.
#![allow(unsafe_code)]

use std::sync::Arc;

use focal_syntax::guards::{RECORD_BYTES, Record, Rewriting};

use super::arg::{Args, Given};
use crate::base::descriptor::Text;
use crate::base::error::Result;
use crate::base::sync::unique_id;
use crate::driver::{self, Mem, Place};

/// A launch of a guarded kernel, as far as its fault needs to be explained.
#[derive(Clone, Debug)]
pub(crate) struct Armed {
    pub(crate) kernel: Text,
    rewriting: Arc<Rewriting>,
    /// Where the device writes the fault.
    record: Arc<Mem>,
    /// Tells its fault from that of an earlier launch with the same record.
    number: u64,
    /// The bytes that each parameter is given. None for one that is no pointer.
    sizes: Vec<Option<u64>>,
    dimensions: usize,
}

impl Armed {
    pub(super) fn new(
        kernel: Text,
        rewriting: Arc<Rewriting>,
        record: Arc<Mem>,
        args: Args<'_>,
        dimensions: usize,
    ) -> Self {
        let sizes = args.iter().map(|arg| match arg.given {
            Given::Buffer(view, _) => Some(view.bytes.len() as u64),
            Given::Local(size) => Some(size.count.saturating_mul(size.element) as u64),
            _ => None,
        });
        Self {
            kernel,
            rewriting,
            record,
            // The device compares the low half with that in a record, which starts as zero.
            number: unique_id() << 1 | 1,
            sizes: sizes.collect(),
            dimensions,
        }
    }

    /// # Safety
    /// `raw` was built from this launch's rewriting, and takes this launch's arguments.
    pub(super) unsafe fn set_arguments(&self, raw: &mut driver::Kernel) -> Result<()> {
        let first = self.sizes.len();
        // SAFETY: the caller's promise. These parameters follow the user's, as `ENTRY` describes.
        unsafe { raw.set_memory(first, Some(&self.record)) }?;
        let numbers = [&self.number]
            .into_iter()
            .chain(self.sizes.iter().flatten());
        for (index, number) in (first + 1..).zip(numbers) {
            // SAFETY: the same.
            unsafe { raw.set_value(index, &number.to_ne_bytes()) }?;
        }
        Ok(())
    }

    pub(crate) fn place(&self) -> Place<'_> {
        Place::Bytes {
            mem: &self.record,
            start: 0,
            len: RECORD_BYTES,
        }
    }

    /// What the kernel did wrong, if anything. `bytes` were read from its place after it ended.
    pub(crate) fn fault(&self, bytes: &[u8]) -> Option<String> {
        let record = Record::decode(bytes.first_chunk()?);
        if record.launch != self.number {
            return None;
        }
        let what = self.rewriting.explain(&record, &self.sizes);
        let work_item = &record.work_item[..self.dimensions];
        Some(format!("{what}, in work-item {work_item:?}"))
    }
}
