//! The runtime flushes a queue whenever something depends on its commands starting.
//!
//! PoCL starts commands without a flush, so these tests can fail only on a driver that waits for
//! one. `scripts/oclgrind` runs them on such a driver.

use std::thread;

use focal_runtime::{Buffer, Context, Event, Queue, Result};

use super::raw::{self, RawQueue};
use super::watchdog::watch;

/// A fill that nobody has flushed.
struct Unflushed {
    q: Queue,
    buffer: Buffer<u32>,
    filled: Event,
}

/// Asserts that `call` gets the fill's queue started, both in one-queue mode and while tracking.
fn assert_starts_queue(call: impl Fn(&Unflushed) -> Result<()> + Sync) {
    for queues in [1, 2] {
        let describe = || format!("the queue never started, in a context of {queues} queues");
        watch(|| run(queues, &call), describe, || {});
    }
}

fn run(queues: usize, call: impl Fn(&Unflushed) -> Result<()>) -> Result<()> {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let _others = (1..queues)
        .map(|_| Queue::new(&ctx))
        .collect::<Result<Vec<_>>>()?;
    let buffer = Buffer::zeroed(&q, 4)?;

    // The marker comes before the fill, so it completes once the queue starts. Asking the driver
    // about it flushes nothing.
    let marker = RawQueue::hidden(&q)?.marker();
    let filled = buffer.fill(&q, 7)?;
    let unflushed = Unflushed { q, buffer, filled };
    call(&unflushed)?;
    while !raw::is_complete(&marker) {
        thread::yield_now();
    }
    assert_eq!(unflushed.buffer.to_vec(&unflushed.q)?, [7; 4]);
    Ok(())
}

#[test]
fn a_conflict_on_another_queue_starts_the_first() {
    assert_starts_queue(|first| {
        let other = Queue::new(first.q.context())?;
        first.buffer.fill(&other, 7)?;
        Ok(())
    });
}

#[test]
fn a_wait_list_on_another_queue_starts_the_first() {
    assert_starts_queue(|first| {
        let other = Queue::new(first.q.context())?;
        other.after(&[&first.filled]).marker()?;
        Ok(())
    });
}

#[test]
fn asking_about_an_event_starts_its_queue() {
    assert_starts_queue(|first| first.filled.is_complete().map(drop));
}

#[test]
fn giving_out_an_event_starts_its_queue() {
    assert_starts_queue(|first| first.filled.raw().map(drop));
}

#[test]
fn a_background_transfer_starts_its_queue() {
    assert_starts_queue(|first| {
        first.buffer.read_async(&first.q, vec![0; 4])?;
        Ok(())
    });
}
