//! Host memory stays bounded, however many commands go unwaited.

use focal_runtime::{Buffer, Context, Queue, Result, UserEvent};

use crate::kernels::Increase;
use crate::process::{assert_bounded, watched};
use crate::support::lacking::{self, out_of_order_if_offered};
use crate::support::start;

/// A fill of this many elements takes a CPU far longer than issuing it does.
const SLOW_FILL: usize = 1 << 17;

fn fill_without_waiting(q: &Queue) -> Result<()> {
    const FILLS: usize = 250_000;
    let x = Buffer::zeroed(q, SLOW_FILL)?;
    assert_bounded(FILLS, |value| x.fill(q, value as u32).map(drop))?;
    assert_eq!(x.to_vec(q)?[7], FILLS as u32 - 1);
    Ok(())
}

/// Holds back a transfer on a queue of its own, until the result is completed.
fn hold_a_transfer(ctx: &Context) -> Result<UserEvent> {
    let side = Queue::new(ctx)?;
    let gate = UserEvent::new(ctx)?;
    Buffer::zeroed(&side, 1)?.write_async(&side.after(&[&gate.event()]), vec![1])?;
    Ok(gate)
}

#[test]
fn fills_on_one_queue() {
    watched(|| fill_without_waiting(&start().1)).run();
}

#[test]
fn fills_while_a_user_event_holds_another_queue() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let gate = hold_a_transfer(&ctx)?;
        fill_without_waiting(&q)?;
        gate.complete()
    });
    child.run();
}

#[test]
fn fills_on_a_queue_that_other_code_has() {
    let mut child = watched(|| {
        let (_, q) = start();
        q.raw();
        fill_without_waiting(&q)
    });
    child.run();
}

#[test]
fn temporaries_made_on_one_queue_and_used_on_another() {
    let mut child = watched(|| {
        let (ctx, maker) = start();
        ctx.set_pool_limit(0);
        let user = Queue::new(&ctx)?;
        let large = Buffer::<u32>::filled(&user, 1 << 23, 1)?;
        user.finish()?;
        assert_bounded(500, |_| {
            let temporary = Buffer::filled(&maker, 1 << 18, 3)?;
            maker.finish()?;
            large.fill(&user, 2)?;
            large
                .slice(..1 << 18)?
                .copy_from(&user, &temporary)
                .map(drop)
        })?;
        assert_eq!(large.slice(..1)?.to_vec(&user)?, [3]);
        Ok(())
    });
    child.run();
}

#[test]
fn dropped_uploads_on_an_out_of_order_queue_with_a_held_command() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let free = out_of_order_if_offered(&ctx)?;
        let large = Buffer::<u32>::filled(&q, 1 << 23, 1)?;
        let unrelated = Buffer::zeroed(&q, 1)?;
        q.finish()?;
        let gate = UserEvent::new(&ctx)?;
        // Other drivers may run an out-of-order queue in order, and the gate would then hold all.
        if ctx.device().platform().name() == "Portable Computing Language" {
            unrelated.fill(&free.after(&[&gate.event()]), 1)?;
        } else {
            lacking::report("a promise to pass a held command");
        }
        assert_bounded(500, |value| {
            large.fill(&free, 2)?;
            large
                .slice(..1 << 18)?
                .write_async(&free, vec![value as u32 + 1; 1 << 18])?;
            Ok(())
        })?;
        gate.complete()?;
        assert_eq!(large.slice(..1)?.to_vec(&q)?, [500]);
        Ok(())
    });
    child.run();
}

#[test]
fn launches_on_one_queue() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        // This driver prepares the kernel again at each launch.
        let is_llvmpipe = ctx.device().name().starts_with("llvmpipe");
        let launches: usize = if is_llvmpipe { 20_000 } else { 400_000 };
        let increase = Increase::new(&ctx)?;
        let x = Buffer::zeroed(&q, SLOW_FILL)?;
        increase.launch(&q, SLOW_FILL, &x)?.wait()?;
        assert_bounded(launches, |_| increase.launch(&q, SLOW_FILL, &x).map(drop))?;
        assert_eq!(x.to_vec(&q)?[7], 1 + launches as u32);
        Ok(())
    });
    child.run();
}

#[test]
fn any_number_of_commands_may_wait_for_a_user_event() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let other = Queue::new(&ctx)?;
        let x = Buffer::zeroed(&q, 1)?;
        let gate = UserEvent::new(&ctx)?;
        x.fill(&q.after(&[&gate.event()]), 0)?;
        // These are held only through their memory.
        for value in 1..=20_000 {
            x.fill(&other, value)?;
        }
        gate.complete()?;
        assert_eq!(x.to_vec(&q)?, [20_000]);
        Ok(())
    });
    child.run();
}

#[test]
fn commands_may_wait_for_a_hold_that_the_runtime_knows_nothing_of() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let x = Buffer::zeroed(&q, 1)?;
        let hold = opencl3::event::create_user_event(ctx.raw()).unwrap();
        let theirs =
            std::mem::ManuallyDrop::new(opencl3::command_queue::CommandQueue::new(q.raw(), 3));
        // SAFETY: the event is live.
        unsafe { theirs.enqueue_barrier_with_wait_list(&[hold]) }.unwrap();
        for value in 1..=10_000 {
            x.fill(&q, value)?;
        }
        opencl3::event::set_user_event_status(hold, 0).unwrap();
        assert_eq!(x.to_vec(&q)?, [10_000]);
        Ok(())
    });
    child.run();
}

#[test]
fn dropped_uploads_behind_one_that_is_held() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let gate = hold_a_transfer(&ctx)?;
        let x = Buffer::zeroed(&q, 1 << 18)?;
        assert_bounded(500, |value| {
            // The upload can't have ended when its handle is dropped.
            let hold = UserEvent::new(&ctx)?;
            let upload =
                x.write_async(&q.after(&[&hold.event()]), vec![value as u32 + 1; x.len()])?;
            let done = upload.event().clone();
            drop(upload);
            hold.complete()?;
            done.wait()
        })?;
        assert_eq!(x.to_vec(&q)?[7], 500);
        gate.complete()
    });
    child.run();
}

#[test]
fn dropped_uploads_that_nobody_waits_for() {
    let mut child = watched(|| {
        let (_, q) = start();
        let x = Buffer::zeroed(&q, 1 << 18)?;
        let large = Buffer::<u32>::filled(&q, 1 << 23, 1)?;
        q.finish()?;
        assert_bounded(500, |value| {
            large.fill(&q, 2)?;
            x.write_async(&q, vec![value as u32 + 1; x.len()])?;
            Ok(())
        })?;
        assert_eq!(x.to_vec(&q)?[7], 500);
        Ok(())
    });
    child.run();
}

#[test]
fn dropped_buffers_and_the_runtimes_own_temporaries() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        ctx.set_pool_limit(0);
        let large = Buffer::<u32>::filled(&q, 1 << 22, 1)?;
        let triples = Buffer::zeroed(&q, 10_000)?;
        q.finish()?;
        assert_bounded(500, |_| {
            large.fill(&q, 2)?;
            Buffer::<u32>::filled(&q, 1 << 18, 3).map(drop)
        })?;
        // OpenCL has no pattern of 12 bytes, so each of these fills copies from a buffer of its
        // own.
        assert_bounded(5_000, |index| {
            large.slice(..1 << 20)?.fill(&q, 2)?;
            triples.fill(&q, [1, 2, index as u32]).map(drop)
        })?;
        assert_eq!(triples.to_vec(&q)?[9_999], [1, 2, 4_999]);
        Ok(())
    });
    child.run();
}
