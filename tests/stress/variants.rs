//! Many variants of a kernel leave the programs, the threads and the exit hook as they were.
//!
//! Building takes long, so `scripts/bench variants` is the run with 5,000 of them.

use std::sync::OnceLock;

use focal_runtime::{Buffer, BuildOptions, Context, Event};

use crate::control::{count_calls, library, report};
use crate::kernels::{Increase, Spin};
use crate::process::{counting_threads, thread_count, watched};
use crate::support::start;

#[test]
fn idle_variants_are_released_and_start_no_threads() {
    let mut child = counting_threads(|| {
        let (ctx, q) = start();
        let x = Buffer::zeroed(&q, 1)?;
        let variant = |amount: u32| {
            Increase::with_options(&ctx, &BuildOptions::new().define("AMOUNT", amount))
        };
        let in_use = variant(1000)?;
        Increase::new(&ctx)?.launch(&q, 1, &x)?.wait()?;
        let threads = thread_count();
        let handles = report().handles;

        for amount in 0..100 {
            variant(amount)?;
            assert!(report().handles <= handles + 70, "{:?}", report());
        }
        assert_eq!(thread_count(), threads);

        let builds = count_calls("clBuildProgram", || {
            for kernel in [in_use, variant(1000)?, variant(99)?, Increase::new(&ctx)?] {
                kernel.launch(&q, 1, &x)?;
            }
            Ok(())
        })?;
        assert_eq!(builds, 0);
        assert_eq!(x.to_vec(&q)?, [1 + 1000 + 1000 + 99 + 1]);
        Ok(())
    });
    let cache = tempfile::tempdir().unwrap();
    child
        .env("FOCAL_CACHE_DIR", cache.path())
        .env("OPENCL_DYLIB_PATH", library())
        .run();
}

static LAST_LAUNCH: OnceLock<Event> = OnceLock::new();

unsafe extern "C" {
    safe fn atexit(hook: extern "C" fn()) -> i32;
}

/// Stands for a destructor that a driver registers late.
extern "C" fn late_destructor() {
    let has_ended = LAST_LAUNCH.get().unwrap().is_complete().unwrap();
    println!("the launch has ended: {has_ended}");
}

#[test]
fn the_exit_hook_still_moves_to_the_front_after_thousands_of_kernels() {
    // The child exits on the test's thread, so only the hook can wait for the launch.
    let mut child = watched(|| {
        let ctx = Context::global()?;
        let q = ctx.queue();
        let x = Buffer::zeroed(&q, 8)?;
        for _ in 0..5_000 {
            Spin::new(&ctx)?.launch(&q, 8, 1, &x)?.wait()?;
        }
        atexit(late_destructor);
        let gate = focal_runtime::UserEvent::new(&ctx)?;
        // The hook lets the launch through, and waits for it.
        let held = q.after(&[&gate.event()]);
        Spin::new(&ctx)?.launch(&held, 8, 1, &x)?;
        LAST_LAUNCH.set(q.marker()?).unwrap();
        std::mem::forget(gate);
        Ok(())
    });
    assert!(child.run().contains("the launch has ended: true"));
}
