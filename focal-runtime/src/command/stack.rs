//! Keeps a work-group's private arrays within the stack of a driver that runs it on one thread.

use std::sync::LazyLock;

use focal_syntax::bounds::Bounds;

use crate::base::error::{Result, refuse};
use crate::device::{Device, Quirk};
use crate::driver;

/// The least and the most that we expect of a stack whose size we can't ask for.
const SMALL_STACK: u64 = 1 << 20;
const LARGE_STACK: u64 = 8 << 20;

static STACK: LazyLock<Option<u64>> =
    LazyLock::new(|| driver::default_stack_size().map(|size| size as u64));

/// The largest group that is sure to fit. It leaves half the stack for what the compiler adds.
pub(super) fn most_items(device: &Device, bounds: &Bounds) -> usize {
    let each = bounds.private_memory().most;
    if each == 0 || !device.is_cpu_with(Quirk::GroupsShareOneStack) {
        return usize::MAX;
    }
    (STACK.unwrap_or(SMALL_STACK) / 2 / each).max(1) as usize
}

/// Refuses a group that is sure not to fit.
pub(super) fn check(local: &[usize], device: &Device, bounds: &Bounds) -> Result<()> {
    let each = bounds.private_memory().least;
    if each == 0 || !device.is_cpu_with(Quirk::GroupsShareOneStack) {
        return Ok(());
    }
    let stack = STACK.unwrap_or(LARGE_STACK);
    let items: usize = local.iter().product();
    if each.saturating_mul(items as u64) >= stack {
        refuse!(
            WorkSize,
            "each work-item has {each} bytes of private arrays, and {device} keeps those of a \
             whole group on a stack of {stack} bytes, so the local size {local:?} would crash it; \
             use groups of at most {} work-items, or smaller arrays",
            most_items(device, bounds)
        );
    }
    Ok(())
}
