//! Running code before a driver is torn down at the process's exit.

unsafe extern "C" {
    fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
}

/// Has the C library call `hook` at exit, before the hooks and static destructors registered so far.
pub(crate) fn at_exit(hook: extern "C" fn()) {
    // SAFETY: `hook` is a function with the expected signature, valid until the process ends.
    unsafe { atexit(hook) };
}

/// Makes the main thread drain the contexts when it ends, even if only other threads use them.
#[cfg(target_os = "linux")]
#[used]
#[unsafe(link_section = ".init_array")]
static AT_START: extern "C" fn() = {
    unsafe extern "C" {
        safe fn gettid() -> std::ffi::c_int;
    }

    extern "C" fn at_start() {
        // A shared library may be loaded by any thread.
        if u32::try_from(gettid()) == Ok(std::process::id()) {
            crate::shutdown::watch_this_thread();
        }
    }
    at_start
};
