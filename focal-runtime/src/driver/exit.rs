//! Running our code at the process's exit, before the driver is torn down.
//!
//! The C library runs exit hooks from the newest to the oldest. A driver's compiler registers its
//! destructors whenever it first needs them, so our hook must be renewed to stay in front. On Linux
//! there is a better moment: the main thread's thread-locals are destroyed before any hook runs.

use std::ffi::c_int;
use std::sync::OnceLock;

use super::table::is_forked_child;

/// When the handler is called. It may be called several times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Moment {
    /// No exit hook has run yet, so the whole driver still works.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    BeforeHooks,
    /// Parts of the driver's compiler may be gone.
    AmongHooks,
}

static HANDLER: OnceLock<fn(Moment)> = OnceLock::new();

unsafe extern "C" {
    safe fn atexit(hook: extern "C" fn()) -> c_int;
}

/// Sets the process's one handler, and puts its hook in front.
pub(crate) fn set_handler(handler: fn(Moment)) {
    if HANDLER.set(handler).is_ok() {
        atexit(lasting_hook);
    }
    renew_hook();
}

fn run_handler(moment: Moment) {
    if let Some(handler) = HANDLER.get().filter(|_| !is_forked_child()) {
        handler(moment);
    }
}

/// Also runs when a shared library that holds this code is unloaded.
extern "C" fn lasting_hook() {
    run_handler(Moment::AmongHooks);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    movable::remove();
}

/// Puts our hook in front of the destructors that the driver has registered so far.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn renew_hook() {
    movable::move_to_front();
}

/// Puts our hook in front of the destructors that the driver has registered so far.
///
/// This C library can't remove a hook. A driver registers most destructors early, so after the
/// first 64 calls only each power of two adds one.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn renew_hook() {
    use std::sync::atomic::{AtomicUsize, Ordering};

    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let calls = CALLS.fetch_add(1, Ordering::Relaxed);
    if calls < 64 || calls.is_power_of_two() {
        atexit(lasting_hook);
    }
}

/// One hook that is removed and registered again, so that glibc's list does not grow.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod movable {
    use std::cell::Cell;
    use std::ffi::{c_int, c_void};
    use std::ptr;
    use std::sync::{Mutex, PoisonError};

    unsafe extern "C" {
        fn __cxa_atexit(
            hook: extern "C" fn(*mut c_void),
            argument: *mut c_void,
            owner: *mut c_void,
        ) -> c_int;
        fn __cxa_finalize(owner: *mut c_void);
    }

    /// Locked while the hook moves. Its address also tells our hook from everybody else's.
    static MOVING: Mutex<()> = Mutex::new(());

    thread_local!(static IS_REMOVING: Cell<bool> = const { Cell::new(false) });

    fn owner() -> *mut c_void {
        ptr::from_ref(&MOVING).cast_mut().cast()
    }

    extern "C" fn hook(_: *mut c_void) {
        if !IS_REMOVING.get() {
            super::run_handler(super::Moment::AmongHooks);
        }
    }

    /// glibc removes a hook only by running it, so the hook is told to do nothing.
    pub(super) fn remove() {
        IS_REMOVING.set(true);
        // SAFETY: only `hook` is registered under this owner, and glibc only compares the address.
        unsafe { __cxa_finalize(owner()) };
        IS_REMOVING.set(false);
    }

    pub(super) fn move_to_front() {
        let _moving = MOVING.lock().unwrap_or_else(PoisonError::into_inner);
        remove();
        // SAFETY: `hook` ignores its argument, and `lasting_hook` removes it before an unload.
        unsafe { __cxa_atexit(hook, ptr::null_mut(), owner()) };
    }
}

/// Calls the handler when the main thread ends, even if only other threads use OpenCL.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static WATCH_MAIN_THREAD: extern "C" fn() = {
    struct Watcher;

    impl Drop for Watcher {
        fn drop(&mut self) {
            run_handler(Moment::BeforeHooks);
        }
    }

    thread_local!(static WATCHER: Watcher = const { Watcher });

    extern "C" fn at_start() {
        // SAFETY: this system call has no arguments. glibc has a function for it only from 2.30.
        let thread = unsafe { libc::syscall(libc::SYS_gettid) };
        // A shared library may be loaded by any thread.
        let is_main_thread = u32::try_from(thread) == Ok(std::process::id());
        if is_main_thread {
            let _ = WATCHER.try_with(|_| ());
        }
    }
    at_start
};
