//! The sub-buffers of one block, which are what kernels get for slices.
//!
//! There is one for each range, and it stays when its slices are dropped: NVIDIA's driver crashes over two of the
//! same range, and a loop that takes the same slice each time makes only one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::driver::{self, Mem};
use crate::sync::lock;

/// Past this many, those that nothing uses are released.
const MAX_IDLE: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct SubBuffers(Mutex<Made>);

#[derive(Debug, Default)]
struct Made {
    by_range: HashMap<Range<usize>, Arc<Mem>>,
    /// How many were in use at the last release.
    in_use: usize,
}

impl SubBuffers {
    pub(super) fn get(
        &self,
        bytes: &Range<usize>,
        make: impl FnOnce() -> driver::Result<Mem>,
    ) -> driver::Result<Arc<Mem>> {
        let made = &mut *lock(&self.0);
        if let Some(mem) = made.by_range.get(bytes) {
            return Ok(mem.clone());
        }
        if made.by_range.len() >= 2 * made.in_use + MAX_IDLE {
            made.by_range.retain(|_, mem| Arc::strong_count(mem) > 1);
            made.in_use = made.by_range.len();
        }
        Ok(made.by_range.entry(bytes.clone()).or_insert(Arc::new(make()?)).clone())
    }
}
