//! Filling with an element of any size, at any start.

use std::ops::Range;

use super::steps::Steps;
use crate::base::error::Result;
use crate::device::DeviceKind;
use crate::driver::{Mem, Place};

/// The largest pattern that OpenCL's fill takes. A pattern's size must be a power of two that
/// divides the start and the length.
const MAX_PATTERN: usize = 128;

/// How much a fill by copies starts with.
const SEED_BYTES: usize = 64 << 10;

pub(super) fn fill(steps: &mut Steps<'_>, place: Place<'_>, element: &[u8]) -> Result<()> {
    if let Place::Bytes { mem, start, len } = place {
        return fill_bytes(steps, mem, start..start + len, element);
    }
    // OpenCL's fill of an image takes a colour and rounds it, so we copy the pixel's bits instead.
    let len = place.bytes();
    let mem = &steps.scratch(len)?;
    fill_bytes(steps, mem, 0..len, element)?;
    steps.run(|to| to.copy(Place::Bytes { mem, start: 0, len }, place))
}

fn fill_bytes(steps: &mut Steps<'_>, mem: &Mem, bytes: Range<usize>, element: &[u8]) -> Result<()> {
    let largest_pattern: usize = 1 << (bytes.start | bytes.len() | MAX_PATTERN).trailing_zeros();
    let mut sizes = (0..=largest_pattern.ilog2()).map(|power| 1 << power);
    let Some(period) = sizes.find(|&size| repeats_every(size, element)) else {
        return fill_by_copies(steps, mem, bytes, element);
    };
    // A GPU has a fast path for words, and a CPU driver loops over the pattern.
    let fastest = if steps.queue.device.kind() == DeviceKind::Cpu {
        MAX_PATTERN
    } else {
        4
    };
    let mut room = [0_u8; MAX_PATTERN];
    let pattern = &mut room[..fastest.clamp(period, largest_pattern)];
    for repeat in pattern.chunks_exact_mut(period) {
        repeat.copy_from_slice(&element[..period]);
    }
    steps.run(|to| to.fill(mem, bytes.start, bytes.len(), pattern))
}

/// Whether `element` is made of copies of its first `period` bytes.
fn repeats_every(period: usize, element: &[u8]) -> bool {
    element.len().is_multiple_of(period) && element[period..] == element[..element.len() - period]
}

/// Copies in a few elements, and then doubles what is there until the range is full.
fn fill_by_copies(
    steps: &mut Steps<'_>,
    mem: &Mem,
    bytes: Range<usize>,
    element: &[u8],
) -> Result<()> {
    let part = |offset: usize, len: usize| Place::Bytes {
        mem,
        start: bytes.start + offset,
        len,
    };
    let first = element.repeat(bytes.len().min(SEED_BYTES).div_ceil(element.len()));
    let mut done = first.len();
    let seed = steps.scratch_holding(&first)?;
    let whole_seed = Place::Bytes {
        mem: &seed,
        start: 0,
        len: done,
    };
    steps.run(|to| to.copy(whole_seed, part(0, done)))?;
    while done < bytes.len() {
        let more = done.min(bytes.len() - done);
        steps.run(|to| to.copy(part(0, more), part(done, more)))?;
        done += more;
    }
    Ok(())
}
