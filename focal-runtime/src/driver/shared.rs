//! What a context shares with all its objects.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::gone::is_gone;

/// Changes to single calls, for drivers that get them wrong. The table of quirks has the reasons.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Workarounds {
    /// Each fill asks for an event.
    pub(crate) fill_with_event: bool,
    /// A wait for an event stands in for each call that blocks.
    pub(crate) block_on_event: bool,
    /// A kernel's event is that of a marker behind it.
    pub(crate) marker_for_kernel: bool,
    /// The queue is flushed after each command that has an event.
    pub(crate) flush_each_event: bool,
    /// No sub-buffer is made or freed while a command is being enqueued.
    pub(crate) guard_sub_buffers: bool,
}

#[derive(Debug, Default)]
pub(super) struct Shared {
    /// Once this is set, no object is released, because a release can wait for a kernel that never
    /// ends.
    is_abandoned: AtomicBool,
    workarounds: OnceLock<Workarounds>,
    sub_buffer_guard: Mutex<()>,
}

impl Shared {
    pub(super) fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Ordering::Relaxed)
    }

    pub(super) fn set_workarounds(&self, workarounds: Workarounds) {
        self.workarounds.get_or_init(|| workarounds);
    }

    #[inline]
    pub(super) fn workarounds(&self) -> Workarounds {
        self.workarounds.get().copied().unwrap_or_default()
    }

    /// The lock for enqueueing, and for making or releasing a sub-buffer, if the driver needs one.
    /// Hold it only for calls that don't wait for the device.
    #[inline]
    pub(super) fn guard_sub_buffers(&self) -> Option<MutexGuard<'_, ()>> {
        if !self.workarounds().guard_sub_buffers || is_gone() {
            return None;
        }
        let locked = self.sub_buffer_guard.lock();
        Some(locked.unwrap_or_else(PoisonError::into_inner))
    }
}
