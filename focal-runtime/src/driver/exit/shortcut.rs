//! Ending the process before a driver's destructor waits for a kernel that never ends.
//!
//! Only glibc tells an exit hook the process's status, so other systems can't do this.

use std::sync::Mutex;

use crate::driver::handles::{Event, Queue};

/// The markers at the ends of abandoned queues.
static MARKERS: Mutex<Vec<Event>> = Mutex::new(Vec::new());

/// If `queue` is still busy when our last exit hook runs, the process ends there. Older hooks and
/// the destructors of libraries then don't run.
pub(crate) fn never_wait_for(queue: &Queue) {
    if let (Ok(Some(marker)), Ok(mut markers)) = (queue.marker(), MARKERS.lock()) {
        let _ = queue.flush();
        markers.push(marker);
    }
}

/// Makes the next two exit hooks flush C's streams and end the process. Both are glibc's own
/// functions, so they stay valid if a shared library that holds this code is unloaded.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn take_if_stuck() {
    use std::ffi::{c_int, c_void};
    use std::ptr::null_mut;

    unsafe extern "C" {
        fn on_exit(hook: *const c_void, argument: *mut c_void) -> c_int;
        /// Flushes as `exit` does. Unlike `fflush`, it doesn't wait for a thread that is reading.
        fn fcloseall() -> c_int;
    }

    let is_stuck = MARKERS
        .try_lock()
        .is_ok_and(|markers| !markers.iter().all(Event::has_ended));
    if is_stuck {
        // SAFETY: `on_exit` passes the status first, as `_exit` takes it. C's calling convention
        // lets both functions ignore further arguments. The newest hook runs first.
        unsafe {
            on_exit(libc::_exit as *const c_void, null_mut());
            on_exit(fcloseall as *const c_void, null_mut());
        }
    }
}
