//! Remembers the verdict on the last launch whose check was slow.
//!
//! A program that only swaps its buffers between launches has the same numbers each time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::launch::LaunchView;
use super::rigor::{Rigor, Verdict};

/// The bit of a record that holds the verdict. The others hold a digest of the launch.
const IS_PROVED: u64 = 1;

#[derive(Debug, Default)]
pub(super) struct Recent {
    /// The parameters that a verdict depends on, in their order.
    params: Vec<usize>,
    /// It is 0 until a check is slow.
    record: AtomicU64,
}

impl Recent {
    pub(super) fn new(params: impl Iterator<Item = usize>) -> Self {
        let mut params: Vec<usize> = params.collect();
        params.sort_unstable();
        params.dedup();
        Self {
            params,
            record: AtomicU64::new(0),
        }
    }

    #[inline]
    pub(super) fn recall(&self, launch: &impl LaunchView, rigor: Rigor) -> Option<Verdict> {
        let record = self.record.load(Relaxed);
        if record == 0 || record & !IS_PROVED != self.digest(launch, rigor) {
            return None;
        }
        Some(match record & IS_PROVED {
            0 => Verdict::Undecided,
            _ => Verdict::Proved,
        })
    }

    pub(super) fn remember(&self, launch: &impl LaunchView, rigor: Rigor, verdict: Verdict) {
        let record = self.digest(launch, rigor) | u64::from(verdict == Verdict::Proved);
        self.record.store(record, Relaxed);
    }

    fn digest(&self, launch: &impl LaunchView, rigor: Rigor) -> u64 {
        let mut hasher = DefaultHasher::new();
        (rigor, launch.grid()).hash(&mut hasher);
        for &param in &self.params {
            let value = launch.value(param);
            if !value.is_empty() {
                hasher.write(value);
                continue;
            }
            let element = launch.element_sizes(param).map_or(0, |sizes| sizes.given);
            (launch.len(param), element).hash(&mut hasher);
            if let Some(suffix) = launch.pixel_suffix(param) {
                (suffix, launch.image_size(param)).hash(&mut hasher);
            }
        }
        hasher.finish() & !IS_PROVED
    }
}
