//! Asking for a program's binary never endangers or stalls a first run.
//!
//! PoCL compiles each kernel again for that. Other drivers have the binary at hand.

use std::time::{Duration, Instant};

use focal_runtime::{Buffer, Context, Result};

use crate::child::Child;
use crate::kernels::{Bump000, Bump001, Increase, Spin};
use crate::process::{counting_threads, thread_count, watched};
use crate::support::start;

fn run_with_empty_caches(mut child: Child) {
    let ours = tempfile::tempdir().unwrap();
    let drivers = tempfile::tempdir().unwrap();
    child
        .env("FOCAL_CACHE_DIR", ours.path())
        .env("POCL_CACHE_DIR", drivers.path())
        .run();
}

fn cached_programs() -> usize {
    std::fs::read_dir(std::env::var_os("FOCAL_CACHE_DIR").unwrap())
        .unwrap()
        .count()
}

/// How many programs are in the cache right after one build.
fn exported_at_once(ctx: &Context) -> usize {
    usize::from(ctx.device().platform().name() != "Portable Computing Language")
}

fn spin_once(ctx: &Context) -> Result<()> {
    // This leaves only one kernel of the file unused.
    Increase::new(ctx)?;
    let q = ctx.queue();
    Spin::new(ctx)?
        .launch(&q, 8, 200_000, &Buffer::zeroed(&q, 8)?)?
        .wait()
}

#[test]
fn a_small_program_is_exported_only_while_no_kernel_can_run() {
    run_with_empty_caches(watched(|| {
        let ctx = Context::new()?;
        // An export in the background would have time to begin.
        let begun = Instant::now();
        while begun.elapsed() < Duration::from_secs(4) {
            spin_once(&ctx)?;
        }
        assert_eq!(cached_programs(), exported_at_once(&ctx));

        let other = Context::new()?;
        spin_once(&other)?;
        drop(other);
        assert_eq!(cached_programs(), exported_at_once(&ctx));

        drop(ctx);
        assert_eq!(cached_programs(), 1);
        Ok(())
    }));
}

#[test]
fn a_large_program_is_exported_only_where_that_costs_nothing() {
    run_with_empty_caches(counting_threads(|| {
        let (ctx, q) = start();
        let x = Buffer::zeroed(&q, 1)?;
        q.finish()?;
        let threads = thread_count();
        Bump000::new(&ctx)?.launch(&q, 1, &x)?;
        Bump001::new(&ctx)?.launch(&q, 1, &x)?;
        assert_eq!(x.to_vec(&q)?, [2]);
        assert_eq!(thread_count(), threads);

        let expected = exported_at_once(&ctx);
        drop((x, q, ctx));
        assert_eq!(cached_programs(), expected);
        Ok(())
    }));
}

#[test]
fn unused_kernels_are_compiled_only_where_that_costs_nothing() {
    run_with_empty_caches(watched(|| {
        let ctx = Context::new()?;
        Increase::new(&ctx)?;
        let expected = exported_at_once(&ctx);
        drop(ctx);
        assert_eq!(cached_programs(), expected);
        Ok(())
    }));
}

#[test]
fn an_abandoned_context_may_still_be_running_the_program() {
    run_with_empty_caches(watched(|| {
        Context::new()?.abandon();
        let ctx = Context::new()?;
        spin_once(&ctx)?;
        let expected = exported_at_once(&ctx);
        drop(ctx);
        assert_eq!(cached_programs(), expected);
        Ok(())
    }));
}
