//! Ending the process before a driver's destructor waits for a kernel that never ends.

use std::sync::atomic::{AtomicBool, Ordering};

static IS_WANTED: AtomicBool = AtomicBool::new(false);

/// The process will end after our last exit hook, with its own status. Older hooks and the
/// destructors of libraries won't run. Only glibc tells a hook the status, so others ignore this.
pub(crate) fn skip_driver_destructors() {
    IS_WANTED.store(true, Ordering::Relaxed);
}

/// Flushes C's streams, and makes `_exit` the next exit hook. A function of ours would be gone if
/// a shared library that holds this code is unloaded.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn take_if_wanted() {
    use std::ffi::{c_int, c_void};
    use std::ptr::null_mut;

    unsafe extern "C" {
        fn on_exit(hook: *const c_void, argument: *mut c_void) -> c_int;
    }

    if IS_WANTED.load(Ordering::Relaxed) {
        // SAFETY: a null stream means all streams. `on_exit` passes the status first, as `_exit`
        // takes it, and C's calling convention lets `_exit` ignore the second argument.
        unsafe {
            libc::fflush(null_mut());
            on_exit(libc::_exit as *const c_void, null_mut());
        }
    }
}
