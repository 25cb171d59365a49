//! The exit on Windows.
//!
//! The program and each DLL have exit hooks of their own. The program's run when `main` returns,
//! before anything is torn down. `std::process::exit` skips them. A DLL's run only after Windows
//! has killed the other threads.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr;
use std::sync::LazyLock;

use super::handler::{self, Moment};
use crate::driver::gone::is_process_ending;

const DLL_PROCESS_DETACH: u32 = 0;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleW(name: *const u16) -> *const u8;
    fn FlsAlloc(callback: extern "system" fn(usize)) -> u32;
    fn FlsSetValue(index: u32, value: usize) -> i32;
}

unsafe extern "C" {
    /// The first byte of the program or DLL that holds this code.
    static __ImageBase: u8;
    /// The C library's record that tells Windows of the callbacks in `.CRT$XL…`.
    static _tls_used: u8;
}

/// Windows calls this when a thread starts or ends, and when it unloads our code.
#[used]
#[unsafe(link_section = ".CRT$XLB")]
static WATCH_UNLOADING: extern "system" fn(*mut c_void, u32, *mut c_void) = {
    extern "system" fn callback(_: *mut c_void, reason: u32, _: *mut c_void) {
        if reason == DLL_PROCESS_DETACH {
            handler::run(Moment::Unloading);
        }
    }
    callback
};

/// Sets the process's one handler.
pub(crate) fn set_handler(handler: fn(Moment)) {
    extern "C" fn hook() {
        handler::run(Moment::BeforeHooks);
    }

    // The linker keeps only what is used.
    black_box((&raw const _tls_used, &raw const WATCH_UNLOADING));
    let is_first_call = handler::set(handler);
    if is_in_dll() {
        return;
    }
    if is_first_call {
        // SAFETY: the hook is part of the program, so it is never unloaded.
        unsafe { libc::atexit(hook) };
    }
    watch_this_thread();
}

/// Wine calls `WATCH_UNLOADING` only in a DLL. It does destroy the fiber-local values of the thread
/// that ends the process, so this gives the thread one.
fn watch_this_thread() {
    extern "system" fn destroy(_: usize) {
        if is_process_ending() {
            handler::run(Moment::Unloading);
        }
    }

    // SAFETY: only a program calls this function, so `destroy` is never unloaded.
    static INDEX: LazyLock<u32> = LazyLock::new(|| unsafe { FlsAlloc(destroy) });
    // SAFETY: the index is ours, or else one that Windows refuses.
    unsafe { FlsSetValue(*INDEX, 1) };
}

/// Does nothing, because the driver's hooks are not in our list.
pub(crate) fn renew_hook() {}

fn is_in_dll() -> bool {
    // SAFETY: a null name stands for the program.
    let program = unsafe { GetModuleHandleW(ptr::null()) };
    !ptr::eq(program, &raw const __ImageBase)
}
