//! A process that ends with work in flight ends cleanly.

use focal_runtime::{Buffer, Context, Event, Result, UserEvent};

use crate::child::Child;
use crate::kernels::SlowAdd;

/// Runs `part` in a child process with empty caches. So the driver is still compiling the launch,
/// and the program is not yet in the cache, when the process exits.
fn exits_cleanly(part: fn() -> Result<()>) {
    let Some(mut child) = Child::returning(part) else {
        return;
    };
    for _ in 0..2 {
        let cache = tempfile::tempdir().unwrap();
        child
            .env("POCL_CACHE_DIR", cache.path())
            .env("FOCAL_CACHE_DIR", cache.path())
            .run();
    }
}

fn launch(ctx: &Context, after: &[&Event]) -> Result<Event> {
    let slow = SlowAdd::new(ctx)?;
    let q = ctx.queue();
    let x = Buffer::zeroed(&q, 64)?;
    slow.launch_after(&q, after, 64, 1_000_000, 1, &x)
}

#[test]
fn after_an_early_return() {
    exits_cleanly(|| launch(&Context::new()?, &[]).map(drop));
}

#[test]
fn with_the_global_context_busy() {
    exits_cleanly(|| launch(&Context::global()?, &[]).map(drop));
}

#[test]
fn with_launches_of_new_shapes_in_flight_after_one_has_ended() {
    exits_cleanly(|| {
        let ctx = Context::global()?;
        launch(&ctx, &[])?.wait()?;
        let slow = SlowAdd::new(&ctx)?;
        let x = Buffer::zeroed(&ctx.queue(), 64)?;
        for n in 1..4 {
            slow.launch(&ctx.queue(), n, 1000, 1, &x)?;
        }
        Ok(())
    });
}

#[test]
fn when_a_worker_thread_calls_exit() {
    exits_cleanly(|| {
        launch(&Context::global()?, &[])?.wait()?;
        launch(&Context::global()?, &[])?;
        // In a child process, this calls `exit` on the test's own thread.
        Child::new(|| Ok(()));
        unreachable!("the child has exited");
    });
}

#[test]
fn with_the_global_context_idle() {
    exits_cleanly(|| launch(&Context::global()?, &[])?.wait());
}

#[test]
fn with_a_launch_behind_a_user_event_that_is_never_dropped() {
    exits_cleanly(|| {
        let ctx = Context::new()?;
        let gate = UserEvent::new(&ctx)?;
        let held = launch(&ctx, &[&gate.event()])?;
        std::mem::forget(held);
        std::mem::forget(gate);
        Ok(())
    });
}
