//! Which call hears of a fault.

#[path = "../process/messages.rs"]
mod messages;

use std::time::Duration;

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::{Buffer, Context, Event, Queue, Result, UserEvent};

use crate::guarded::{Clear, Gather, MarkSome, Scatter};
use crate::support::lacking::{Capability, out_of_order_if_offered};
use crate::support::{block_on, refused, start};

/// Launches four work-items, of which the last writes `out[last]`.
fn scatter(ctx: &Context, q: &Queue, out: &Buffer<i32>, last: i32) -> Result<Event> {
    let at = Buffer::from_slice(q, &[0, 1, 2, last])?;
    Scatter::new(ctx)?.launch(q, 4, &at, out)
}

/// Gives the event of a launch that strays to `out[index]`. The launch has ended, and nobody has
/// heard of its fault: overwriting its input waits for it, but doesn't follow it.
fn stray(kernel: &Scatter, q: &Queue, out: &Buffer<i32>, index: i32) -> Result<Event> {
    let at = Buffer::from_slice(q, &[index])?;
    let event = kernel.launch(q, 1, &at, out)?;
    at.fill(&Queue::new(q.context())?, 0)?.wait()?;
    Ok(event)
}

/// None if the device has no such queues.
fn out_of_order(ctx: &Context) -> Result<Option<Queue>> {
    let built = Queue::builder(ctx).out_of_order(true).build();
    Capability::OutOfOrder.needed_for(ctx, built)
}

#[test]
fn a_fault_names_its_kernel_array_line_index_and_work_item() -> Result<()> {
    let (ctx, q) = start();
    let out = Buffer::zeroed(&q, 64)?;
    let error = scatter(&ctx, &q, &out, 50_000)?.wait().unwrap_err();
    assert_eq!(error.kind(), OutOfBounds);
    assert_eq!(
        error.to_string(),
        "kernel `scatter` wrote outside `out` at tests/guards/bins.cl:4: index 50000 of 64 elements, in work-item [3]"
    );
    Ok(())
}

#[test]
fn the_first_call_that_waits_hears_of_it_and_no_other() -> Result<()> {
    type Wait = fn(&Queue, &Event, &Buffer<i32>) -> Result<()>;
    let waits: [Wait; 9] = [
        |_, event, _| event.wait(),
        |_, event, _| event.wait_timeout(Duration::MAX).map(drop),
        |_, event, _| block_on(event),
        |q, _, _| q.finish(),
        |q, _, out| out.to_vec(q).map(drop),
        |q, _, out| out.get(q, 0).map(drop),
        |q, _, out| out.map(q).map(drop),
        |q, _, out| out.read_async(q, vec![0; 4])?.wait().map(drop),
        |q, _, out| out.duplicate(q)?.fill(q, 1)?.wait(),
    ];
    let (ctx, q) = start();
    for wait in waits {
        let out = Buffer::zeroed(&q, 4)?;
        let event = scatter(&ctx, &q, &out, 4)?;
        refused(
            wait(&q, &event, &out),
            OutOfBounds,
            &["`scatter`", "index 4 of 4"],
        );
        for other in waits {
            other(&q, &event, &out)?;
        }
        assert_eq!(out.to_vec(&q)?, [77, 77, 77, 0]);
    }
    Ok(())
}

#[test]
fn a_wait_for_an_earlier_launch_leaves_a_later_fault_alone() -> Result<()> {
    let (ctx, q) = start();
    let out = Buffer::zeroed(&q, 4)?;
    let right = scatter(&ctx, &q, &out, 3)?;
    let wrong = scatter(&ctx, &q, &out, 5)?;
    let wrong_again = scatter(&ctx, &q, &out, 6)?;
    let right_again = scatter(&ctx, &q, &out, 3)?;
    right.wait()?;
    refused(wrong.wait(), OutOfBounds, &["index 5 "]);
    refused(wrong_again.wait(), OutOfBounds, &["index 6 "]);
    right_again.wait()
}

#[test]
fn one_wait_gives_the_first_of_many_faults_and_counts_the_others() -> Result<()> {
    let (ctx, q) = start();
    let out = Buffer::zeroed(&q, 4)?;
    for last in 4..104 {
        scatter(&ctx, &q, &out, last)?;
    }
    refused(q.finish(), OutOfBounds, &["index 4 ", "99 later launches"]);
    q.finish()
}

#[test]
fn a_fault_follows_what_was_written_to_other_queues_and_goes_nowhere_else() -> Result<()> {
    let (ctx, first) = start();
    let [second, third, unrelated] = [Queue::new(&ctx)?, Queue::new(&ctx)?, Queue::new(&ctx)?];
    let out = Buffer::zeroed(&first, 4)?;
    let copy = Buffer::zeroed(&second, 4)?;
    let other = Buffer::zeroed(&unrelated, 4)?;
    let at = Buffer::from_slice(&second, &[0, 1, 2, 3])?;
    scatter(&ctx, &first, &out, 9)?;
    Gather::new(&ctx)?.launch(&second, 4, &at, &out, &copy)?;

    Clear::new(&ctx)?.launch(&unrelated, 4, &other)?.wait()?;
    other.to_vec(&unrelated)?;
    refused(copy.to_vec(&third), OutOfBounds, &["`scatter`", "index 9 "]);
    first.finish()
}

#[test]
fn a_recycled_block_brings_no_fault_to_its_next_owner() -> Result<()> {
    let (ctx, q) = start();
    let other = Queue::new(&ctx)?;
    let out = Buffer::zeroed(&q, 64)?;
    let event = stray(&Scatter::new(&ctx)?, &q, &out, 99)?;
    drop(out);

    let pooled = ctx.pooled_bytes();
    let recycled = Buffer::<i32>::zeroed(&other, 64)?;
    assert!(ctx.pooled_bytes() < pooled);
    recycled.to_vec(&other)?;
    refused(event.wait(), OutOfBounds, &["index 99 "]);
    Ok(())
}

#[test]
fn a_fault_follows_only_the_bytes_that_were_written() -> Result<()> {
    let (ctx, q) = start();
    let other = Queue::new(&ctx)?;
    let scatter = Scatter::new(&ctx)?;
    let all = Buffer::zeroed(&q, 4096)?;
    for within_slice in [1024, 1040, 1087] {
        stray(&scatter, &q, &all.slice(1024..1088)?, 99)?;
        // A later write in the middle leaves the fault with all three parts.
        all.slice(1030..1050)?.fill(&q, 1)?;
        all.slice(..1024)?.to_vec(&other)?;
        all.slice(1088..)?.fill(&other, 1)?.wait()?;
        refused(all.get(&other, within_slice), OutOfBounds, &["index 99 "]);
    }
    q.finish()
}

#[test]
fn out_of_order_commands_leave_the_faults_of_independent_ones_alone() -> Result<()> {
    let (ctx, _) = start();
    let Some(q) = out_of_order(&ctx)? else {
        return Ok(());
    };
    let scatter = Scatter::new(&ctx)?;
    let other = Buffer::zeroed(&q, 4)?;
    let first = stray(&scatter, &q, &Buffer::zeroed(&q, 4)?, 5)?;
    // A marker holds nothing back.
    q.marker()?;
    let second = stray(&scatter, &q, &Buffer::zeroed(&q, 4)?, 6)?;

    Clear::new(&ctx)?.launch(&q, 4, &other)?.wait()?;
    other.to_vec(&q)?;
    refused(second.wait(), OutOfBounds, &["index 6 "]);
    refused(first.wait(), OutOfBounds, &["index 5 "]);
    q.finish()
}

#[test]
fn launches_that_follow_the_same_launch_do_not_follow_each_other() -> Result<()> {
    let (ctx, q) = start();
    let scatter = Scatter::new(&ctx)?;
    let root = stray(&scatter, &q, &Buffer::zeroed(&q, 4)?, 5)?;
    let branch = |index: i32| {
        let own = Queue::new(&ctx)?.after(&[&root]);
        stray(&scatter, &own, &Buffer::zeroed(&own, 4)?, index)
    };
    let left = branch(6)?;
    let right = branch(7)?;
    refused(right.wait(), OutOfBounds, &["index 5 ", "A later launch"]);
    refused(left.wait(), OutOfBounds, &["index 6 "]);
    root.wait()
}

#[test]
fn out_of_order_commands_hear_the_faults_that_they_wait_for() -> Result<()> {
    type Wait = fn(&Queue, &Event, &Buffer<i32>) -> Result<()>;
    let waits: [Wait; 7] = [
        |q, _, _| q.finish(),
        |q, _, _| q.marker()?.wait(),
        |q, _, _| q.barrier()?.wait(),
        |q, _, _| {
            q.barrier()
                .and(Buffer::<i32>::zeroed(q, 1)?.to_vec(q))
                .map(drop)
        },
        |q, event, _| Buffer::zeroed(q, 1)?.fill(&q.after(&[event]), 1)?.wait(),
        |q, _, out| out.to_vec(q).map(drop),
        |q, _, out| out.duplicate(q)?.to_vec(q).map(drop),
    ];
    let (ctx, _) = start();
    let q = out_of_order_if_offered(&ctx)?;
    for wait in waits {
        let out = Buffer::zeroed(&q, 4)?;
        let event = scatter(&ctx, &q, &out, 4)?;
        refused(wait(&q, &event, &out), OutOfBounds, &["index 4 of 4"]);
        event.wait()?;
    }
    Ok(())
}

#[test]
fn each_of_many_faulty_launches_reports_to_its_own_event() -> Result<()> {
    let (ctx, q) = start();
    let scatter = Scatter::new(&ctx)?;
    let out = Buffer::zeroed(&q, 4)?;
    let launches = (4..104).map(|index| stray(&scatter, &q, &out, index));
    let events: Vec<Event> = launches.collect::<Result<_>>()?;
    for (index, event) in (4..).zip(events) {
        refused(event.wait(), OutOfBounds, &[&format!("index {index} ")]);
    }
    q.finish()
}

#[test]
fn the_oldest_of_too_many_unheard_faults_are_left_to_tracing_and_their_events() -> Result<()> {
    const KEPT: i32 = 1024;
    let (ctx, q) = start();
    let scatter = Scatter::new(&ctx)?;
    let stray_on_dropped_queue = |index: i32| {
        let own = Queue::new(&ctx).unwrap();
        let out = Buffer::zeroed(&own, 4).unwrap();
        stray(&scatter, &own, &out, index).unwrap();
        out
    };
    let oldest_out = Buffer::zeroed(&q, 4)?;
    let oldest = stray(&scatter, &q, &oldest_out, 4)?;
    let mut outs: Vec<Buffer<i32>> = Vec::new();
    let warnings = messages::during(|| {
        outs.extend((5..5 + KEPT).map(stray_on_dropped_queue));
        // A guarded launch finds the fault of the one before it.
        let at = Buffer::from_slice(&q, &[0]).unwrap();
        scatter.launch(&q, 1, &at, &oldest_out).unwrap();
    });
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(warnings[0].contains("index 4 "), "{warnings:?}");

    oldest_out.to_vec(&q)?;
    refused(oldest.wait(), OutOfBounds, &["index 4 "]);
    oldest.wait()?;
    for (index, out) in (5..).zip(outs) {
        refused(out.to_vec(&q), OutOfBounds, &[&format!("index {index} ")]);
    }
    Ok(())
}

#[test]
fn a_launch_behind_a_user_event_reports_once_it_has_run() -> Result<()> {
    let (ctx, _) = start();
    let q = out_of_order_if_offered(&ctx)?;
    let out = Buffer::zeroed(&q, 4)?;
    let at = Buffer::from_slice(&q, &[8])?;
    let gate = UserEvent::new(&ctx)?;
    let held = Scatter::new(&ctx)?.launch_after(&q, &[&gate.event()], 1, &at, &out)?;
    assert!(!held.is_complete()?);
    gate.complete()?;
    refused(held.wait(), OutOfBounds, &["index 8 "]);
    q.finish()
}

#[test]
fn threads_that_share_a_kernel_each_hear_their_own_faults() -> Result<()> {
    let (ctx, _) = start();
    let scatter = Scatter::new(&ctx)?;
    let work = |place: i32| -> Result<()> {
        let q = Queue::new(&ctx)?;
        let at = Buffer::from_slice(&q, &[place])?;
        let out = Buffer::zeroed(&q, 2)?;
        for _ in 0..50 {
            let outcome = scatter.launch(&q, 1, &at, &out)?.wait();
            match place {
                0 | 1 => outcome?,
                _ => refused(outcome, OutOfBounds, &[&format!("index {place} of")]),
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let threads = [0, 1, 2, 3].map(|place| scope.spawn(move || work(place)));
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap())
    })
}

#[test]
fn a_launch_that_the_bounds_cannot_decide_is_guarded_throughout() -> Result<()> {
    let (ctx, q) = start();
    let mark_some = MarkSome::new(&ctx)?;
    let short = Buffer::zeroed(&q, 2)?;
    let long = Buffer::zeroed(&q, 4)?;
    let wanted = |wanted: [i32; 4]| Buffer::from_slice(&q, &wanted);
    mark_some.launch(&q, 4, &wanted([0, 1, 0, 0])?, &short)?;
    mark_some.launch(&q, 4, &wanted([0, 0, 0, 1])?, &long)?;
    assert_eq!(long.to_vec(&q)?, [0, 0, 0, 1]);
    mark_some.launch(&q, 4, &wanted([1, 0, 0, 1])?, &short)?;
    refused(q.finish(), OutOfBounds, &["`marks`", "index 3 of 2"]);
    assert_eq!(short.to_vec(&q)?, [1, 1]);
    Ok(())
}

#[test]
fn empty_launches_and_buffers_work() -> Result<()> {
    let (ctx, q) = start();
    let scatter = Scatter::new(&ctx)?;
    let at = Buffer::from_slice(&q, &[0])?;
    scatter.launch(&q, 0, &at, &Buffer::empty(&ctx))?.wait()?;
    let outcome = scatter.launch(&q, 1, &at, &Buffer::empty(&ctx))?.wait();
    refused(outcome, OutOfBounds, &["index 0 of 0 elements"]);
    Ok(())
}
