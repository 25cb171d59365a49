//! The sub-buffers of one block, which are what kernels get for slices.
//!
//! NVIDIA's driver crashes if a sub-buffer is released before a newer one that overlaps it. So they outlive their
//! slices, and are released from the newest on. A loop that takes the same slice each time thus makes only one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::driver::{self, Mem};
use crate::order::overlap;
use crate::sync::lock;

/// After this many new ones, those that nothing needs are released.
const MAX_IDLE: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct SubBuffers(Mutex<Made>);

#[derive(Debug, Default)]
struct Made {
    by_range: HashMap<Range<usize>, Arc<Mem>>,
    oldest_first: Vec<Range<usize>>,
    /// How many stayed at the last release.
    stayed: usize,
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
        if made.oldest_first.len() >= 2 * made.stayed + MAX_IDLE {
            made.release_idle();
        }
        let mem = Arc::new(make()?);
        made.by_range.insert(bytes.clone(), mem.clone());
        made.oldest_first.push(bytes.clone());
        Ok(mem)
    }
}

impl Made {
    fn release_idle(&mut self) {
        // A range that covers all the newer ones that stay.
        let mut newer: Option<Range<usize>> = None;
        for bytes in self.oldest_first.iter().rev() {
            let hull = newer.clone().unwrap_or(bytes.start..bytes.start);
            if overlap(&hull, bytes) || Arc::strong_count(&self.by_range[bytes]) > 1 {
                newer = Some(hull.start.min(bytes.start)..hull.end.max(bytes.end));
            } else {
                self.by_range.remove(bytes);
            }
        }
        self.oldest_first
            .retain(|bytes| self.by_range.contains_key(bytes));
        self.stayed = self.oldest_first.len();
    }
}

impl Drop for Made {
    fn drop(&mut self) {
        self.release_idle();
    }
}
