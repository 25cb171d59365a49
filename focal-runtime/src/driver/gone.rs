//! Knowing when the driver's threads are gone: in a forked child, and as a Windows process ends.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_FORKED_CHILD: AtomicBool = AtomicBool::new(false);

/// Whether this thread has outlived all the others, the driver's among them.
///
/// The locks that they held stay locked. So we must not call the driver, and a destructor must not
/// wait for a lock.
#[inline]
pub(crate) fn is_gone() -> bool {
    is_forked_child() || is_process_ending()
}

/// Whether this process was forked from one that had used OpenCL.
#[inline]
pub(crate) fn is_forked_child() -> bool {
    IS_FORKED_CHILD.load(Ordering::Relaxed)
}

#[cfg(unix)]
pub(super) fn note_forked_child() {
    IS_FORKED_CHILD.store(true, Ordering::Relaxed);
}

/// Whether Windows has killed the other threads. It then still runs the destructors of
/// thread-locals and of DLLs.
#[cfg(all(windows, not(target_arch = "x86")))]
#[inline]
pub(super) fn is_process_ending() -> bool {
    #[cfg_attr(target_env = "msvc", link(name = "ntdll", kind = "raw-dylib"))]
    #[cfg_attr(not(target_env = "msvc"), link(name = "ntdll"))]
    unsafe extern "system" {
        safe fn RtlDllShutdownInProgress() -> u8;
    }
    RtlDllShutdownInProgress() != 0
}

/// Other systems let all threads run until the very end. 32-bit Windows never gets a driver.
#[cfg(not(all(windows, not(target_arch = "x86"))))]
#[inline]
pub(super) fn is_process_ending() -> bool {
    false
}
