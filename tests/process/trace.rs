//! `FOCAL_TRACE`, which is written however the process ends.

use std::path::Path;

use focal_runtime::ErrorKind::Io;
use focal_runtime::{Buffer, Context, Event, Queue, Result};

use crate::child::Child;
use crate::kernels::Add;
use crate::support::{block_on, lacking, refused};

/// Runs `child` under `FOCAL_TRACE`, and checks how many launches of `kernel` the trace has.
/// Returns what it printed.
#[track_caller]
pub fn assert_traces(child: &mut Child, kernel: &str, expected: usize) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my trace é.json");
    let printed = child.env("FOCAL_TRACE", &path).run();
    let written = std::fs::read(path).unwrap();
    if printed.contains("FOCAL_TRACE: this device has no timer") {
        assert!(
            printed.contains("rusticl") && written.is_empty(),
            "{printed}"
        );
        lacking::report("a timer");
        return printed;
    }
    let trace: serde_json::Value = serde_json::from_slice(&written).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let launches = events.iter().filter(|event| event["name"] == kernel);
    assert_eq!(launches.count(), expected);
    printed
}

/// Launches once on a context that is dropped, and once on the global one. Waits for neither.
fn launch_twice() -> Result<()> {
    for ctx in [Context::new()?, Context::global()?] {
        Add::new(&ctx)?.launch(&ctx.queue(), 4, 1, &Buffer::zeroed(&ctx.queue(), 4)?)?;
    }
    Ok(())
}

#[test]
fn focal_trace_profiles_a_program_that_never_asked() {
    if let Some(mut child) = Child::returning(launch_twice) {
        assert_traces(&mut child, "add", 2);
    }
}

/// Windows gives no chance to wait at `process::exit`.
#[cfg(not(windows))]
#[test]
fn a_call_of_exit_waits_for_the_launches_in_flight() {
    assert_traces(&mut Child::new(launch_twice), "add", 2);
}

#[test]
fn a_call_of_exit_keeps_the_launches_that_were_waited_for() {
    type Wait = fn(&Queue, &Event, &Buffer<u32>) -> Result<()>;
    let waits: [Wait; 5] = [
        |q, _, _| q.finish(),
        |_, launch, _| launch.wait(),
        |_, launch, _| block_on(launch),
        |q, _, x| x.to_vec(q).map(drop),
        |q, _, x| x.read_async(q, vec![0; 4])?.wait().map(drop),
    ];
    let mut child = Child::new(|| {
        for wait in waits {
            let ctx = Context::new()?;
            let q = ctx.queue();
            let x = Buffer::zeroed(&q, 4)?;
            wait(&q, &Add::new(&ctx)?.launch(&q, 4, 1, &x)?, &x)?;
            std::mem::forget(ctx);
        }
        Ok(())
    });
    assert_traces(&mut child, "add", waits.len());
}

#[test]
fn an_unwritable_trace_is_refused_at_the_start() {
    let mut child = Child::new(|| {
        let folder = Path::new("no").join("such");
        refused(
            Context::new(),
            Io,
            &["FOCAL_TRACE", folder.to_str().unwrap()],
        );
        Ok(())
    });
    child.env("FOCAL_TRACE", "no/such/folder/trace.json").run();
}
