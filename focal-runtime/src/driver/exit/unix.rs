//! The exit on Unix.
//!
//! The C library runs exit hooks from the newest to the oldest. A driver's compiler registers its
//! destructors whenever it first needs them, so our hook must be renewed to stay in front. With
//! glibc and on macOS there is a better moment: the main thread's thread-locals are destroyed
//! before any hook runs.

use std::ffi::c_int;

use super::handler::{self, Moment};

unsafe extern "C" {
    safe fn atexit(hook: extern "C" fn()) -> c_int;
}

/// Sets the process's one handler, and puts its hook in front.
pub(crate) fn set_handler(handler: fn(Moment)) {
    if handler::set(handler) {
        atexit(lasting_hook);
    }
    renew_hook();
}

/// Also runs when a shared library that holds this code is unloaded.
extern "C" fn lasting_hook() {
    handler::run(Moment::AmongHooks);
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        movable::remove();
        super::shortcut::take_if_stuck();
    }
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
            super::handler::run(super::Moment::AmongHooks);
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
#[cfg(any(target_os = "linux", target_os = "macos"))]
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(
    target_os = "macos",
    unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs")
)]
static WATCH_MAIN_THREAD: extern "C" fn() = {
    struct Watcher;

    impl Drop for Watcher {
        fn drop(&mut self) {
            handler::run(Moment::BeforeHooks);
        }
    }

    thread_local!(static WATCHER: Watcher = const { Watcher });

    extern "C" fn at_start() {
        // A shared library may be loaded by any thread.
        if is_main_thread() {
            let _ = WATCHER.try_with(|_| ());
        }
    }
    at_start
};

#[cfg(target_os = "linux")]
fn is_main_thread() -> bool {
    // SAFETY: this system call has no arguments. glibc has a function for it only from 2.30.
    let thread = unsafe { libc::syscall(libc::SYS_gettid) };
    u32::try_from(thread) == Ok(std::process::id())
}

#[cfg(target_os = "macos")]
fn is_main_thread() -> bool {
    // SAFETY: the function has no precondition.
    unsafe { libc::pthread_main_np() == 1 }
}
