//! One thread's wait never holds up a thread that could end it.

use std::mem::ManuallyDrop;
use std::thread;

use focal_runtime::{Buffer, Context, Event, Queue, Result, UserEvent};
use opencl3::command_queue::CommandQueue;
use opencl3::event::{create_user_event, set_user_event_status};

use crate::control::{library, pause_reads};
use crate::kernels::Increase;
use crate::messages::listen;
use crate::process::{let_other_threads_block, watched};
use crate::support::lacking::out_of_order_if_offered;
use crate::support::start;

/// Small and large transfers take different ways.
const LENGTHS: [usize; 2] = [4, 1 << 20];

/// One thread reads `x` through `held`. This one writes `x`, and only then calls `release`.
fn write_during_a_held_read(
    q: &Queue,
    held: &Queue,
    x: &Buffer<u32>,
    release: impl FnOnce(),
) -> Result<()> {
    thread::scope(|scope| {
        let reader = scope.spawn(|| x.to_vec(held));
        let_other_threads_block();
        x.fill(q, 1)?;
        release();
        let seen = reader.join().unwrap()?;
        assert!(seen.iter().all(|&value| value == seen[0]));
        assert_eq!(x.to_vec(q)?, vec![1; x.len()]);
        Ok(())
    })
}

#[test]
fn a_read_behind_an_adopted_event() {
    let mut child = watched(|| {
        for len in LENGTHS {
            let (ctx, q) = start();
            let x = Buffer::zeroed(&q, len)?;
            let raw = create_user_event(ctx.raw()).unwrap();
            // SAFETY: the event is live.
            let adopted = unsafe { Event::from_raw(&ctx, raw) }?;
            write_during_a_held_read(&q, &q.after(&[&adopted]), &x, || {
                set_user_event_status(raw, 0).unwrap()
            })?;
        }
        Ok(())
    });
    child.run();
}

/// Nothing ties the fill of `x` to the held command, but NVIDIA's driver holds it back too.
#[test]
fn a_read_behind_a_held_command_of_an_out_of_order_queue() {
    let mut child = watched(|| {
        for len in LENGTHS {
            let (ctx, q) = start();
            let free = out_of_order_if_offered(&ctx)?;
            let x = Buffer::zeroed(&q, len)?;
            let unrelated = Buffer::zeroed(&q, 1)?;
            let gate = UserEvent::new(&ctx)?;
            unrelated.fill(&free.after(&[&gate.event()]), 1)?;
            x.fill(&free, 2)?;
            write_during_a_held_read(&q, &q, &x, || gate.complete().unwrap())?;
        }
        Ok(())
    });
    child.run();
}

#[test]
fn a_read_behind_other_codes_barrier() {
    let mut child = watched(|| {
        for len in LENGTHS {
            let (ctx, q) = start();
            let x = Buffer::zeroed(&q, len)?;
            let raw = create_user_event(ctx.raw()).unwrap();
            let theirs = ManuallyDrop::new(CommandQueue::new(q.raw(), 3));
            // SAFETY: the event is live.
            unsafe { theirs.enqueue_barrier_with_wait_list(&[raw]) }.unwrap();
            write_during_a_held_read(&q, &q, &x, || set_user_event_status(raw, 0).unwrap())?;
        }
        Ok(())
    });
    child.run();
}

#[test]
fn a_launch_that_waits_for_a_transfer_leaves_its_kernel_free() {
    let mut child = watched(|| {
        let (ctx, q) = start();
        let other = Queue::new(&ctx)?;
        let increase = Increase::new(&ctx)?;
        let x = Buffer::zeroed(&q, 8)?;
        let y = Buffer::zeroed(&other, 8)?;

        pause_reads(true);
        thread::scope(|scope| {
            let reader = scope.spawn(|| x.to_vec(&q));
            let_other_threads_block();
            scope.spawn(|| increase.launch(&q, 8, &x).unwrap());
            let_other_threads_block();

            increase.launch(&other, 8, &y)?.wait()?;
            assert!(!reader.is_finished());
            pause_reads(false);
            reader.join().unwrap()
        })?;
        assert_eq!([x.to_vec(&q)?, y.to_vec(&q)?], [[1; 8], [1; 8]]);
        Ok(())
    });
    child.env("OPENCL_DYLIB_PATH", library()).run();
}

/// What a subscriber may do with each message.
fn use_the_runtime(_message: String) {
    let ctx = Context::global().unwrap();
    let q = ctx.queue();
    let x = Buffer::zeroed(&q, 1).unwrap();
    Increase::new(&ctx).unwrap().launch(&q, 1, &x).unwrap();
    println!("the subscriber got {:?}", x.to_vec(&q).unwrap());
}

#[test]
fn a_subscriber_may_use_the_context_that_is_being_chosen() {
    let mut child = watched(|| listen(use_the_runtime, || Context::global().map(drop)));
    assert!(child.run().contains("the subscriber got [1]"));
}

#[test]
fn a_subscriber_may_load_the_program_that_is_being_built() {
    let mut child = watched(|| {
        let ctx = Context::global()?;
        listen(use_the_runtime, || Increase::new(&ctx).map(drop))
    });
    assert!(child.run().contains("the subscriber got [1]"));
}
