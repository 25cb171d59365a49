//! `FOCAL_TRACE`, which is written however the process ends.

use std::path::Path;

use focal_runtime::ErrorKind::Io;
use focal_runtime::{Buffer, Context, Event, Queue, Result};

use crate::child::Child;
use crate::kernels::Add;
use crate::support::{block_on, refused};

/// How many launches of `kernel` the trace at `path` has.
pub fn launches_in(path: &Path, kernel: &str) -> usize {
    let trace: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    events
        .iter()
        .filter(|event| event["name"] == kernel)
        .count()
}

fn traced_launches(mut child: Child) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my trace é.json");
    child.env("FOCAL_TRACE", &path).run();
    launches_in(&path, "add")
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
    if let Some(child) = Child::returning(launch_twice) {
        assert_eq!(traced_launches(child), 2);
    }
}

/// Windows gives no chance to wait at `process::exit`.
#[cfg(not(windows))]
#[test]
fn a_call_of_exit_waits_for_the_launches_in_flight() {
    assert_eq!(traced_launches(Child::new(launch_twice)), 2);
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
    let child = Child::new(|| {
        for wait in waits {
            let ctx = Context::new()?;
            let q = ctx.queue();
            let x = Buffer::zeroed(&q, 4)?;
            wait(&q, &Add::new(&ctx)?.launch(&q, 4, 1, &x)?, &x)?;
            std::mem::forget(ctx);
        }
        Ok(())
    });
    assert_eq!(traced_launches(child), waits.len());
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
