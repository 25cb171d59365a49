//! A process can end after a fork, and with a kernel that doesn't.

use std::time::Duration;

use focal_runtime::ErrorKind::{Abandoned, Unsupported};
use focal_runtime::{Buffer, Context, Event, Pinned, Result, UserEvent};

use crate::kernels::Spin;
use crate::process::{alarm, watched};
use crate::support::{refused, start};

/// More rounds of `spin` than any device makes before the test's alarm.
const FOR_LONG: u64 = 1 << 38;

unsafe extern "C" {
    safe fn atexit(hook: extern "C" fn()) -> i32;
    fn fork() -> i32;
    fn waitpid(pid: i32, status: *mut i32, options: i32) -> i32;
}

/// Launches a kernel that runs for long. It is compiled by then, which PoCL does at a first launch.
fn get_stuck(ctx: &Context, x: &Buffer<u32>) -> Result<Event> {
    let spin = Spin::new(ctx)?;
    spin.launch(&ctx.queue(), 8, 1, x)?.wait()?;
    // This driver ends a loop after 65,535 rounds, so it needs many work-items.
    let is_llvmpipe = ctx.device().name().starts_with("llvmpipe");
    let items: usize = if is_llvmpipe { 1 << 30 } else { 8 };
    spin.launch(&ctx.queue(), items, FOR_LONG, x)
}

/// Runs `in_child` in a forked child, which then exits, and asserts that it ends cleanly.
fn fork_and_wait(in_child: impl FnOnce()) {
    // SAFETY: the child only uses the runtime, which allows for that, and the allocator.
    let child = unsafe { fork() };
    if child == 0 {
        alarm(60);
        in_child();
        std::process::exit(0);
    }
    let mut status = -1;
    // SAFETY: `status` is a place for the result.
    unsafe { waitpid(child, &raw mut status, 0) };
    assert_eq!(status, 0);
}

#[test]
fn a_forked_child_exits_while_the_parents_commands_are_in_flight() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let x = Buffer::zeroed(&q, 8)?;
        let spin = Spin::new(&ctx)?;
        spin.launch(&q, 8, 1, &x)?.wait()?;
        let gate = UserEvent::new(&ctx)?;
        let held = spin.launch_after(&q, &[&gate.event()], 8, 1, &x)?;
        let download = x.read_async(&q, Pinned::zeroed(&ctx, 8)?)?;

        fork_and_wait(|| {});
        fork_and_wait(|| refused(x.to_vec(&q), Unsupported, &["after `fork`"]));
        let mut handles = Some((download, held, gate, spin, x, q, ctx));
        fork_and_wait(|| drop(handles.take()));

        let (download, _, gate, ..) = handles.as_ref().unwrap();
        gate.complete()?;
        download.event().wait()
    });
    child.run();
}

#[test]
fn a_wait_with_a_timeout_says_whether_the_command_has_ended() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let x = Buffer::zeroed(&q, 1)?;
        assert!(x.fill(&q, 1)?.wait_timeout(Duration::MAX)?);

        let gate = UserEvent::new(&ctx)?;
        let held = x.fill(&q.after(&[&gate.event()]), 2)?;
        assert!(!held.wait_timeout(Duration::ZERO)?);
        assert!(!held.wait_timeout(Duration::from_millis(20))?);
        gate.complete()?;
        assert!(held.wait_timeout(Duration::MAX)?);
        assert!(held.wait_timeout(Duration::ZERO)?);
        assert_eq!(x.to_vec(&q)?, [2]);
        Ok(())
    });
    child.run();
}

#[test]
fn every_handle_of_an_abandoned_context_drops_without_waiting() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let x = Buffer::zeroed(&q, 8)?;
        let y = Buffer::<u32>::zeroed(&q, 8)?;
        let _mapped = y.map_mut(&q)?;
        let _pinned = Pinned::<u32>::zeroed(&ctx, 8)?;
        let destination = Pinned::zeroed(&ctx, 8)?;
        let stuck = get_stuck(&ctx, &x)?;
        let _download = x.read_async(&q, destination)?;
        assert!(!stuck.wait_timeout(Duration::from_millis(50))?);

        ctx.abandon();
        refused(stuck.wait(), Abandoned, &["`Context::abandon`"]);
        refused(q.finish(), Abandoned, &[]);
        refused(x.to_vec(&q), Abandoned, &[]);
        refused(x.fill(&q, 1), Abandoned, &[]);
        Ok(())
    });
    child.run();
}

#[test]
fn a_process_exits_with_its_global_context_abandoned() {
    let mut child = watched(|| {
        let ctx = Context::global()?;
        let stuck = get_stuck(&ctx, &Buffer::zeroed(&ctx.queue(), 8)?)?;
        assert!(!stuck.wait_timeout(Duration::from_millis(50))?);
        ctx.abandon();
        Ok(())
    });
    child.run();
}

#[test]
fn an_abandoned_context_leaves_the_exit_status_alone() {
    let mut child = watched(|| {
        let ctx = Context::new()?;
        let stuck = get_stuck(&ctx, &Buffer::zeroed(&ctx.queue(), 8)?)?;
        assert!(!stuck.wait_timeout(Duration::from_millis(50))?);
        ctx.abandon();
        std::process::exit(7)
    });
    assert_eq!(child.exit_code(), Some(7));
}

#[test]
fn an_abandoned_context_that_is_idle_skips_no_exit_hook() {
    extern "C" fn old_hook() {
        println!("the old hook has run");
    }
    let mut child = watched(|| {
        atexit(old_hook);
        let (ctx, q) = start();
        Buffer::<u32>::filled(&q, 8, 1)?.to_vec(&q)?;
        ctx.abandon();
        Ok(())
    });
    assert!(child.run().contains("the old hook has run"));
}

#[test]
fn a_process_exits_with_a_command_behind_other_codes_user_event() {
    let mut child = watched(|| {
        let ctx = Context::global()?;
        let q = ctx.queue();
        let x = Buffer::zeroed(&q, 1)?;
        let raw = opencl3::event::create_user_event(ctx.raw()).unwrap();
        // SAFETY: the event is live.
        let adopted = unsafe { Event::from_raw(&ctx, raw) }?;
        assert!(!x.fill(&q.after(&[&adopted]), 1)?.is_complete()?);
        std::mem::forget(x);
        Ok(())
    });
    child.run();
}
