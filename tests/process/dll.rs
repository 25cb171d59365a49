//! A Windows DLL never waits for the driver while it is unloaded.
#![allow(unsafe_code, reason = "they load a DLL")]

use libloading::Library;

use crate::child::Child;
use crate::trace::assert_traces;

/// Loads the DLL, and calls one of its exports. Each leaves the second of two launches running.
fn start_plugin(export: &str) -> Library {
    let path = std::env::current_exe()
        .unwrap()
        .with_file_name("plugin.dll");
    // SAFETY: the library is ours, and loading it runs nothing.
    let library = unsafe { Library::new(path) }.unwrap();
    // SAFETY: all its exports have this signature.
    unsafe { library.get::<extern "C" fn()>(export.as_bytes()) }.unwrap()();
    library
}

/// Runs the child, and returns what it printed. A wait would put the second launch in the trace.
fn run_without_waiting(mut child: Child) -> String {
    assert_traces(&mut child, "spin", 1)
}

#[test]
fn when_main_returns() {
    let child = Child::returning(|| {
        std::mem::forget(start_plugin("plugin_start"));
        Ok(())
    });
    child.map(run_without_waiting);
}

#[test]
fn when_the_program_frees_it() {
    run_without_waiting(Child::new(|| {
        start_plugin("plugin_start").close().unwrap();
        Ok(())
    }));
}

#[test]
fn when_its_own_exit_hook_waits_and_drops_the_context() {
    let printed = run_without_waiting(Child::new(|| {
        std::mem::forget(start_plugin("plugin_start_and_clean_up_at_exit"));
        Ok(())
    }));
    assert!(printed.contains("while the process exits"), "{printed}");
}
