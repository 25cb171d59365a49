//! An OpenCL library for tests. It forwards to the real one, counts handles, fails a call on
//! request, and poses as other drivers.
#![allow(unsafe_code, reason = "it stands in for the driver")]

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

mod functions;
mod pause;
mod pose;

/// What has happened since the last [`faulty_reset`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Report {
    /// The calls made.
    pub calls: usize,
    /// The different functions called since the library was loaded.
    pub functions: usize,
    /// The events that commands asked for.
    pub events: usize,
    /// The references to objects that are held now.
    pub handles: usize,
    /// The retains and releases of objects that were not held.
    pub strays: usize,
    /// The name of the call that was made to fail, padded with zeros.
    pub failed: [u8; 32],
}

/// A call to fail.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Fault {
    /// Which function, in the order of their first calls and counting from 1. Any, if 0.
    pub function: usize,
    /// Which call of it, counting from 1. None, if 0.
    pub call: usize,
    /// The code to fail with.
    pub code: i32,
}

#[derive(Default)]
struct State {
    report: Report,
    fault: Fault,
    functions: Vec<&'static str>,
    references: BTreeMap<usize, usize>,
    /// The calls of each function since the library was loaded.
    calls: BTreeMap<&'static [u8], usize>,
}

static STATE: LazyLock<Mutex<State>> = LazyLock::new(Mutex::default);

fn state<T>(change: impl FnOnce(&mut State) -> T) -> T {
    change(&mut STATE.lock().unwrap())
}

/// Starts counting again.
#[unsafe(no_mangle)]
pub extern "C" fn faulty_reset(fault: Fault) {
    state(|state| {
        state.report = Report::default();
        state.fault = fault;
    });
}

/// The counts.
#[unsafe(no_mangle)]
pub extern "C" fn faulty_report() -> Report {
    state(|state| Report {
        handles: state.references.values().sum(),
        functions: state.functions.len(),
        ..state.report
    })
}

/// How often the function with this name has been called.
///
/// # Safety
/// `name` points to `len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn faulty_calls(name: *const u8, len: usize) -> usize {
    // SAFETY: the caller's promise.
    let name = unsafe { std::slice::from_raw_parts(name, len) };
    state(|state| state.calls.get(name).copied().unwrap_or(0))
}

impl State {
    /// Counts a call, and returns the code that it must fail with.
    fn enter(&mut self, name: &'static str) -> Option<i32> {
        self.report.calls += 1;
        *self.calls.entry(name.as_bytes()).or_default() += 1;
        if !self.functions.contains(&name) {
            self.functions.push(name);
        }
        if self.fault.function > 0 && self.functions[self.fault.function - 1] != name {
            return None;
        }
        self.fault.call = self.fault.call.checked_sub(1)?;
        (self.fault.call == 0).then(|| {
            self.report.failed[..name.len()].copy_from_slice(name.as_bytes());
            self.fault.code
        })
    }

    fn created(&mut self, handle: usize) {
        *self.references.entry(handle).or_default() += 1;
    }

    fn count(&mut self, handle: usize, change: isize) {
        match self
            .references
            .remove(&handle)
            .map(|held| held.saturating_add_signed(change))
        {
            Some(0) => {}
            Some(held) => drop(self.references.insert(handle, held)),
            None => self.report.strays += 1,
        }
    }
}
