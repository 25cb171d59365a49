//! Running code before a driver is torn down at the process's exit.

unsafe extern "C" {
    fn atexit(hook: extern "C" fn()) -> std::ffi::c_int;
}

/// Has the C library call `hook` at exit, before the hooks and static destructors registered so far.
pub(crate) fn at_exit(hook: extern "C" fn()) {
    // SAFETY: `hook` is a function with the expected signature, valid until the process ends.
    unsafe { atexit(hook) };
}
