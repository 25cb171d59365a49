//! Controlling the faulty driver, in a process whose `OPENCL_DYLIB_PATH` is its `library()`.
#![allow(dead_code, reason = "each test program uses a part")]

use std::path::PathBuf;
use std::sync::LazyLock;

use faulty_driver::{Fault, Report};
use focal_runtime::Result;
use libloading::Library;

pub fn library() -> PathBuf {
    std::env::current_exe()
        .unwrap()
        .with_file_name("libfaulty_driver.so")
}

// SAFETY: the library is ours, and loading it runs nothing.
static LIBRARY: LazyLock<Library> = LazyLock::new(|| unsafe { Library::new(library()) }.unwrap());

/// What has happened since the last fault was set.
pub fn report() -> Report {
    // SAFETY: this is the export's signature.
    let report = unsafe { LIBRARY.get::<extern "C" fn() -> Report>(b"faulty_report") };
    report.unwrap()()
}

pub fn with_fault<T>(fault: Fault, action: impl FnOnce() -> T) -> (T, Report) {
    // SAFETY: this is the export's signature.
    let reset = unsafe { LIBRARY.get::<extern "C" fn(Fault)>(b"faulty_reset") };
    reset.unwrap()(fault);
    let outcome = action();
    (outcome, report())
}

/// Runs `action` with its call number `call` failing. With 0, none fails.
pub fn failing<T>(call: usize, code: i32, action: impl FnOnce() -> T) -> (T, Report) {
    with_fault(
        Fault {
            function: 0,
            call,
            code,
        },
        action,
    )
}

/// How often `action` calls one OpenCL function.
pub fn count_calls(function: &str, action: impl FnOnce() -> Result<()>) -> Result<usize> {
    type Counter = unsafe extern "C" fn(*const u8, usize) -> usize;
    // SAFETY: this is the export's signature, and it gets a string's address and length.
    let calls = || unsafe {
        LIBRARY.get::<Counter>(b"faulty_calls").unwrap()(function.as_ptr(), function.len())
    };
    let before = calls();
    action()?;
    Ok(calls() - before)
}

/// While reads are paused, each blocks in the driver before it has done anything.
pub fn pause_reads(is_paused: bool) {
    // SAFETY: this is the export's signature.
    let pause = unsafe { LIBRARY.get::<extern "C" fn(bool)>(b"faulty_pause_reads") };
    pause.unwrap()(is_paused);
}
