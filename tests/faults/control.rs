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

/// While reads are paused, a thread that waits for one blocks in the driver.
pub fn pause_reads(is_paused: bool) {
    // SAFETY: this is the export's signature.
    let pause = unsafe { LIBRARY.get::<extern "C" fn(bool)>(b"faulty_pause_reads") };
    pause.unwrap()(is_paused);
}

/// From now on, the query with the number `what` gets these bytes.
pub fn answer(what: u32, bytes: &[u8]) {
    type Answer = unsafe extern "C" fn(u32, *const u8, usize);
    // SAFETY: this is the export's signature, and it gets a slice's address and length.
    unsafe { LIBRARY.get::<Answer>(b"faulty_answer").unwrap()(what, bytes.as_ptr(), bytes.len()) }
}

/// From now on, a fill that asks for no event does nothing.
pub fn lose_fills() {
    // SAFETY: this is the export's signature.
    let lose = unsafe { LIBRARY.get::<extern "C" fn()>(b"faulty_lose_fills") };
    lose.unwrap()();
}

/// From now on, launches are only counted, and their sizes have 32 bits.
pub fn count_in_32_bits() {
    // SAFETY: this is the export's signature.
    let count = unsafe { LIBRARY.get::<extern "C" fn()>(b"faulty_count_in_32_bits") };
    count.unwrap()();
}

/// The work-items that were counted since the last call.
pub fn take_items() -> u64 {
    // SAFETY: this is the export's signature.
    let take = unsafe { LIBRARY.get::<extern "C" fn() -> u64>(b"faulty_take_items") };
    take.unwrap()()
}
