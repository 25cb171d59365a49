//! Events, wait lists, markers, barriers and user events.

use std::pin::Pin;
use std::sync::{Arc, mpsc};
use std::task::{Context, Wake, Waker};
use std::time::Duration;

use focal_runtime::ErrorKind::{Abandoned, Driver, Unsupported};
use focal_runtime::{Buffer, Event, EventFuture, Queue, Result, UserEvent};

use crate::kernels::{Add, Saxpy, SlowAdd};
use crate::support::lacking::{Capability, out_of_order_if_offered};
use crate::support::{block_on, refused, start};

/// Polls the future once, which makes it keep `waker`.
#[track_caller]
fn assert_pending(future: &mut EventFuture, waker: &Waker) {
    let poll = Pin::new(future).poll(&mut Context::from_waker(waker));
    assert!(poll.is_pending());
}

#[test]
fn launches_and_transfers_wait_for_their_lists() -> Result<()> {
    let (ctx, q) = start();
    let add = Add::new(&ctx)?;
    let other = Queue::new(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    let y = Buffer::zeroed(&q, 4)?;
    let z = Buffer::zeroed(&q, 4)?;
    let mut gates = Vec::new();
    for _ in 0..12 {
        gates.push(UserEvent::new(&ctx)?);
    }
    let events: Vec<Event> = gates.iter().map(UserEvent::event).collect();

    let first = add.launch_after(&q, &events.iter().collect::<Vec<_>>(), 4, 1, &x)?;
    let second = add.bind(4, 2, &y).launch_after(&other, &[&first])?;
    let third = z.write_async(&Queue::new(&ctx)?.after(&[&second]), vec![3; 4])?;
    for gate in &gates {
        assert!(!first.is_complete()?);
        assert!(!second.is_complete()?);
        assert!(!third.event().is_complete()?);
        gate.complete()?;
        // A second call does nothing.
        gate.complete()?;
    }
    third.wait()?;
    assert!(first.is_complete()? && second.is_complete()?);
    assert_eq!(x.to_vec(&q)?, [1; 4]);
    assert_eq!(y.to_vec(&q)?, [2; 4]);
    assert_eq!(z.to_vec(&q)?, [3; 4]);
    Ok(())
}

/// rusticl reports the end of a command only after all those that were flushed with it.
#[test]
fn an_event_has_ended_once_a_later_one_has() -> Result<()> {
    let (ctx, q) = start();
    let add = Add::new(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    let gate = UserEvent::new(&ctx)?;
    let launched = add.launch(&q, 4, 1, &x)?;
    let marked = q.marker()?;
    let later = add.launch(&q, 4, 1, &x)?;
    let held = add.launch_after(&q, &[&gate.event()], 4, 1, &x)?;

    later.wait()?;
    assert!(launched.is_complete()? && marked.is_complete()?);
    gate.complete()?;
    q.finish()?;
    assert!(held.is_complete()?);
    Ok(())
}

#[test]
fn asking_notices_the_end_while_a_later_command_is_held() -> Result<()> {
    let (ctx, q) = start();
    let add = Add::new(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    let gate = UserEvent::new(&ctx)?;
    let launched = add.launch(&q, 4, 1, &x)?;
    add.launch_after(&q, &[&gate.event()], 4, 1, &x)?;

    assert!(launched.wait_timeout(Duration::from_secs(120))?);
    block_on(launched.into_future())?;
    gate.complete()
}

#[test]
fn a_kept_event_never_waits_for_later_commands() -> Result<()> {
    let (ctx, q) = start();
    let add = Add::new(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    let mut kept = Vec::new();
    for _ in 0..20 {
        kept.push(add.launch(&q, 4, 1, &x)?);
    }
    let gate = UserEvent::new(&ctx)?;
    let later = add.launch_after(&q, &[&gate.event()], 4, 100, &x)?;
    Event::wait_all(&kept)?;
    assert!(!later.is_complete()?);
    gate.complete()?;
    assert_eq!(x.to_vec(&q)?, [120; 4]);
    Ok(())
}

#[test]
fn markers_follow_earlier_commands_and_barriers_hold_later_ones() -> Result<()> {
    let (ctx, q) = start();
    let add = Add::new(&ctx)?;
    let free = out_of_order_if_offered(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    let y = Buffer::zeroed(&q, 4)?;
    let gate = UserEvent::new(&ctx)?;
    assert_eq!(free.is_out_of_order(), ctx.device().supports_out_of_order());
    assert!(!q.is_out_of_order());

    add.launch_after(&free, &[&gate.event()], 4, 1, &x)?;
    let marker = free.marker()?;
    let barrier = free.barrier()?;
    let unrelated = add.launch(&free, 4, 2, &y)?;
    free.flush()?;
    assert!(!marker.is_complete()? && !barrier.is_complete()? && !unrelated.is_complete()?);
    gate.complete()?;
    free.finish()?;
    assert!(marker.is_complete()? && barrier.is_complete()? && unrelated.is_complete()?);
    Ok(())
}

#[test]
fn an_abandoned_user_event_hangs_nothing() -> Result<()> {
    let (ctx, q) = start();
    let add = Add::new(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    let y = Buffer::zeroed(&q, 4)?;
    let gate = UserEvent::new(&ctx)?;
    let event = gate.event();
    let direct = add.launch_after(&q, &[&event], 4, 1, &x)?;
    let indirect = add.launch_after(&q, &[&direct], 4, 1, &x)?;
    let unrelated = add.launch(&q, 4, 5, &y)?;
    drop(gate);

    for waited in [&event, &direct, &indirect] {
        refused(waited.wait(), Abandoned, &["`UserEvent`", "complete()"]);
        refused(block_on(waited), Abandoned, &[]);
        for timeout in [Duration::ZERO, Duration::MAX] {
            refused(waited.wait_timeout(timeout), Abandoned, &["`UserEvent`"]);
        }
    }
    refused(
        add.launch_after(&q, &[&event], 4, 1, &y),
        Abandoned,
        &["`add`"],
    );
    unrelated.wait()?;
    assert_eq!(y.to_vec(&q)?, [5; 4]);
    Ok(())
}

#[test]
fn a_blocking_read_behind_a_user_event_lets_another_thread_go_on() -> Result<()> {
    let (ctx, q) = start();
    let x = Buffer::zeroed(&q, 1 << 20)?;
    let y = Buffer::zeroed(&q, 1)?;
    let gate = UserEvent::new(&ctx)?;
    let other = Queue::new(&ctx)?;
    x.fill(&q.after(&[&gate.event()]), 6)?;
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| x.to_vec(&q));
        for i in 0..200 {
            y.write(&other, &[i])?;
        }
        gate.complete()?;
        assert!(reader.join().unwrap()?.iter().all(|&value| value == 6));
        Ok(())
    })
}

#[test]
fn the_driver_wakes_a_task_that_awaits() -> Result<()> {
    let (ctx, q) = start();
    let slow = SlowAdd::new(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    let gate = UserEvent::new(&ctx)?;
    let mut held = slow
        .launch_after(&q, &[&gate.event()], 4, 1_000_000, 1, &x)?
        .into_future();
    assert_pending(&mut held, Waker::noop());
    gate.complete()?;
    let result = block_on(async {
        held.await?;
        slow.launch(&q, 4, 1_000_000, 1, &x)?.await?;
        x.read_async(&q, vec![0; 4])?.await
    });
    assert_eq!(result?, [2; 4]);
    Ok(())
}

#[test]
fn polling_alone_gets_a_command_run() -> Result<()> {
    let (ctx, q) = start();
    let x = Buffer::zeroed(&q, 4)?;
    let event = Add::new(&ctx)?.launch(&q, 4, 1, &x)?;
    while !event.is_complete()? {
        std::thread::yield_now();
    }
    assert_eq!(x.to_vec(&q)?, [1; 4]);
    Ok(())
}

#[test]
fn a_limited_wait_says_whether_the_command_has_ended() -> Result<()> {
    let (ctx, q) = start();
    let x = Buffer::zeroed(&q, 4)?;
    let gate = UserEvent::new(&ctx)?;
    let held = x.fill(&q.after(&[&gate.event()]), 1)?;
    for event in [&gate.event(), &held] {
        assert!(!event.wait_timeout(Duration::ZERO)?);
        assert!(!event.wait_timeout(Duration::from_millis(5))?);
    }
    std::thread::scope(|scope| {
        let waiter = scope.spawn(|| held.wait_timeout(Duration::MAX));
        assert!(!held.wait_timeout(Duration::from_millis(5))?);
        gate.complete()?;
        assert!(waiter.join().unwrap()?);
        assert!(held.wait_timeout(Duration::ZERO)?);
        Ok(())
    })
}

#[test]
fn waits_of_no_time_get_a_command_run() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::zeroed(&q, 4)?;
    let filled = x.fill(&q, 1)?;
    while !filled.wait_timeout(Duration::ZERO)? {
        std::thread::yield_now();
    }
    assert!(filled.is_complete()?);
    Ok(())
}

#[test]
#[allow(unsafe_code)]
fn a_limited_wait_reports_a_failed_event() -> Result<()> {
    let (ctx, _) = start();
    let raw = opencl3::event::create_user_event(ctx.raw()).unwrap();
    let _owner = opencl3::event::Event::new(raw);
    // SAFETY: the event is live.
    let event = unsafe { Event::from_raw(&ctx, raw) }?;
    assert!(!event.wait_timeout(Duration::ZERO)?);
    opencl3::event::set_user_event_status(raw, -1).unwrap();
    for timeout in [Duration::ZERO, Duration::MAX] {
        refused(event.wait_timeout(timeout), Driver, &["(-1)"]);
    }
    Ok(())
}

#[test]
fn only_a_profiling_queue_has_durations() -> Result<()> {
    let (ctx, q) = start();
    let slow = SlowAdd::new(&ctx)?;
    let x = Buffer::zeroed(&q, 4)?;
    refused(
        slow.launch(&q, 4, 1, 1, &x)?.duration(),
        Unsupported,
        &["doesn't profile", "profiling(true)"],
    );
    let timed = Queue::builder(&ctx).profiling(true).build()?;
    assert!(timed.is_profiling() && !q.is_profiling());
    let launch = slow.launch(&timed, 4, 100_000, 1, &x)?;
    let duration = Capability::Timer.needed_for(&ctx, launch.duration())?;
    assert_ne!(duration, Some(std::time::Duration::ZERO));
    Ok(())
}

#[test]
fn a_held_back_launch_outlives_its_slice_buffer_and_kernel() -> Result<()> {
    let (ctx, q) = start();
    ctx.set_pool_limit(0);
    let out = Buffer::zeroed(&q, 4)?;
    let gate = UserEvent::new(&ctx)?;
    let step = ctx.device().slice_alignment();
    let held = q.after(&[&gate.event()]);
    for _ in 0..20 {
        let x = Buffer::filled(&q, 2 * step, 1.0)?;
        Saxpy::new(&ctx)?.launch(&held, 4, 1.0, &x.slice(step..)?, &out.slice(..4)?)?;
        Saxpy::new(&ctx)?.launch(&q, 4, 1.0, &x, &out)?;
    }
    gate.complete()?;
    assert_eq!(out.to_vec(&q)?, [40.0; 4]);
    Ok(())
}

#[test]
fn a_waker_may_call_the_driver() -> Result<()> {
    struct ReadOnWake {
        q: Queue,
        buffer: Buffer<u32>,
        sender: mpsc::Sender<Vec<u32>>,
    }

    impl Wake for ReadOnWake {
        fn wake(self: Arc<Self>) {
            self.q.finish().unwrap();
            let elements = self.buffer.to_vec(&self.q).unwrap();
            self.sender.send(elements).unwrap();
        }
    }

    let (ctx, q) = start();
    let x = Buffer::zeroed(&q, 2)?;
    let gate = UserEvent::new(&ctx)?;
    let (sender, woken) = mpsc::channel();
    let mut held = Add::new(&ctx)?
        .launch_after(&q, &[&gate.event()], 2, 1, &x)?
        .into_future();
    let waker = Waker::from(Arc::new(ReadOnWake {
        q,
        buffer: x,
        sender,
    }));
    assert_pending(&mut held, &waker);
    gate.complete()?;
    assert_eq!(woken.recv().unwrap(), [1, 1]);
    Ok(())
}
