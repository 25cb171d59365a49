//! A process that ends with work in flight ends cleanly.

use focal_runtime::{Buffer, Context, Result, UserEvent};

use crate::child::Child;
use crate::kernels::SlowAdd;

/// With the caches empty, the launch is still being compiled, and its program not yet exported, when the process exits.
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

fn launch(ctx: &Context, after: &[&focal_runtime::Event]) -> Result<focal_runtime::Event> {
    SlowAdd::new(ctx)?.launch_after(
        &ctx.queue(),
        after,
        64,
        1_000_000,
        1,
        &Buffer::zeroed(&ctx.queue(), 64)?,
    )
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
        let (slow, x) = (SlowAdd::new(&ctx)?, Buffer::zeroed(&ctx.queue(), 64)?);
        (1..4).try_for_each(|n| slow.launch(&ctx.queue(), n, 1000, 1, &x).map(drop))
    });
}

#[test]
fn when_a_worker_thread_calls_exit() {
    exits_cleanly(|| {
        launch(&Context::global()?, &[])?.wait()?;
        launch(&Context::global()?, &[])?;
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
        std::mem::forget((launch(&ctx, &[&gate.event()])?, gate));
        Ok(())
    });
}
