//! The sub-buffers of one block, which are what kernels get for slices.
//!
//! NVIDIA's driver crashes if a sub-buffer is released before a newer one that overlaps it. So the
//! block owns them, and releases them from the newest on. A launch holds one only while it needs
//! it. If slices held theirs, the newest slice of a sliding window would keep all the older ones
//! alive.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use crate::base::sizes::overlap;
use crate::base::sync::lock;
use crate::driver::{self, Mem};

/// How many sub-buffers a block may have beyond those that its slices account for.
const SPARE: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct SubBuffers(Mutex<Made>);

#[derive(Debug, Default)]
struct Made {
    by_range: HashMap<Range<usize>, Arc<Mem>>,
    oldest_first: Vec<Range<usize>>,
    /// How many could not be released the last time.
    stayed: usize,
}

impl SubBuffers {
    /// The sub-buffer for `bytes`. It is not released while the result lives.
    pub(crate) fn get(
        &self,
        bytes: &Range<usize>,
        make: impl FnOnce() -> driver::Result<Mem>,
    ) -> driver::Result<Arc<Mem>> {
        let mut made = lock(&self.0);
        if let Some(mem) = made.by_range.get(bytes) {
            return Ok(mem.clone());
        }
        let mem = Arc::new(make()?);
        made.by_range.insert(bytes.clone(), mem.clone());
        made.oldest_first.push(bytes.clone());
        Ok(mem)
    }

    /// Releases those that nothing holds, if there are far more than the block has `slices`.
    pub(super) fn make_room(&self, slices: usize, in_order: bool) {
        let mut made = lock(&self.0);
        // The share of `stayed` keeps the time linear when little can be released.
        let limit = made.stayed + made.stayed / 8 + 2 * slices + SPARE;
        if made.oldest_first.len() >= limit {
            made.release_idle(in_order);
        }
    }
}

impl Made {
    fn release_idle(&mut self, in_order: bool) {
        // A range that covers all the newer sub-buffers that stay.
        let mut newer: Option<Range<usize>> = None;
        for bytes in self.oldest_first.iter().rev() {
            let must_stay = in_order && newer.as_ref().is_some_and(|newer| overlap(newer, bytes));
            if must_stay || !release_if_idle(&mut self.by_range, bytes) {
                let hull = newer.unwrap_or(bytes.clone());
                newer = Some(hull.start.min(bytes.start)..hull.end.max(bytes.end));
            }
        }
        self.oldest_first
            .retain(|bytes| self.by_range.contains_key(bytes));
        self.stayed = self.oldest_first.len();
    }
}

/// A kernel may upgrade its weak reference at any moment, so the test and the release are one step.
fn release_if_idle(by_range: &mut HashMap<Range<usize>, Arc<Mem>>, bytes: &Range<usize>) -> bool {
    let release = |mem: Arc<Mem>| Arc::try_unwrap(mem)?.try_release().map_err(Arc::new);
    let Some(Err(still_held)) = by_range.remove(bytes).map(release) else {
        return true;
    };
    by_range.insert(bytes.clone(), still_held);
    false
}

impl Drop for Made {
    fn drop(&mut self) {
        self.release_idle(false);
    }
}
