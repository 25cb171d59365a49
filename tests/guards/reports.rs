//! Which call hears of a fault.

use std::time::Duration;

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::{Buffer, Context, Event, Queue, Result, UserEvent};

use crate::guarded::{Clear, Gather, MarkSome, Scatter};
use crate::support::lacking::out_of_order_if_offered;
use crate::support::{block_on, refused, start};

/// Launches four work-items, of which the last writes `out[last]`.
fn scatter(ctx: &Context, q: &Queue, out: &Buffer<i32>, last: i32) -> Result<Event> {
    let at = Buffer::from_slice(q, &[0, 1, 2, last])?;
    Scatter::new(ctx)?.launch(q, 4, &at, out)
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
