//! A Windows DLL that leaves a kernel running.
#![cfg(windows)]
#![allow(unsafe_code, reason = "a DLL has exports")]

use std::ffi::c_int;
use std::sync::Mutex;

use focal_runtime::{Buffer, Context, Event, Result};

#[focal_runtime::cl_kernels("src/spin.cl")]
mod kernels {}

/// More rounds than any device makes in a minute.
const FOR_LONG: u64 = 1 << 38;

/// It holds the last handles of a context.
static RUNNING: Mutex<Option<(Event, Buffer<u32>)>> = Mutex::new(None);

unsafe extern "C" {
    safe fn atexit(hook: extern "C" fn()) -> c_int;
}

/// Waits for one launch, and starts another that runs for long.
#[unsafe(no_mangle)]
pub extern "C" fn plugin_start() {
    *RUNNING.lock().unwrap() = Some(start().unwrap());
}

fn start() -> Result<(Event, Buffer<u32>)> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let spin = kernels::Spin::new(&ctx)?;
    let x = Buffer::zeroed(&q, 1)?;
    spin.launch(&q, 1, 1, &x)?.wait()?;
    let running = spin.launch(&q, 1, FOR_LONG, &x)?;
    q.flush()?;
    Ok((running, x))
}

/// As `plugin_start`. At exit it then waits and drops the context, as a C++ destructor might.
#[unsafe(no_mangle)]
pub extern "C" fn plugin_start_and_clean_up_at_exit() {
    extern "C" fn clean_up() {
        let (running, _x) = RUNNING.lock().unwrap().take().unwrap();
        println!("{:?}", running.wait());
    }
    plugin_start();
    atexit(clean_up);
}
