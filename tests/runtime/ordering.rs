//! Commands that share written memory keep their order on any queues, and others overlap.
//!
//! No test depends on timing. A user event holds the first command back as long as is needed.

use focal_runtime::{Buffer, Event, Image2D, Queue, QueuePool, Result, UserEvent};

use crate::kernels::{Add, Invert, MixIn, SlowAdd};
use crate::support::start;

type Issue<'a> = &'a dyn Fn(&Queue) -> Result<Event>;

/// Holds `first` back, and asserts whether `second`, on another queue, waits for it.
#[track_caller]
fn second_waits(q: &Queue, first: Issue<'_>, second: Issue<'_>, expected: bool) -> Result<()> {
    let other = Queue::new(q.context())?;
    let bystander = Buffer::zeroed(q, 1)?;
    q.finish()?;
    let gate = UserEvent::new(q.context())?;
    let first = first(&q.after(&[&gate.event()]))?;
    let second = second(&other)?;
    if expected {
        // These round trips give the second command time to run, if it wrongly can.
        let third = Queue::new(q.context())?;
        for i in 0..20 {
            other.flush()?;
            bystander.fill(&third, i)?.wait()?;
        }
        assert!(
            !second.is_complete()?,
            "the second command overtook the first"
        );
    } else {
        second.wait()?;
    }
    assert!(!first.is_complete()?);
    gate.complete()?;
    Event::wait_all([&first, &second])
}

#[test]
fn each_kind_of_conflict_waits_and_two_reads_overlap() -> Result<()> {
    let (ctx, q) = start();
    let mix = MixIn::new(&ctx)?;
    let add = Add::new(&ctx)?;
    let x = Buffer::zeroed(&q, 8)?;
    let y = Buffer::zeroed(&q, 8)?;
    let z = Buffer::zeroed(&q, 8)?;
    let write: Issue<'_> = &|q| add.launch(q, 8, 1, &x);
    let read: Issue<'_> = &|q| mix.launch(q, 8, 0, &x, &y);
    second_waits(&q, write, read, true)?;
    second_waits(&q, read, write, true)?;
    second_waits(&q, write, write, true)?;
    second_waits(&q, read, &|q| mix.launch(q, 8, 0, &x, &z), false)?;
    second_waits(&q, write, &|q| add.launch(q, 8, 1, &y), false)
}

#[test]
fn slices_wait_only_where_they_overlap() -> Result<()> {
    let (_, q) = start();
    let x = Buffer::zeroed(&q, 8)?;
    let left: Issue<'_> = &|q| x.slice(..4)?.fill(q, 1);
    second_waits(&q, left, &|q| x.slice(4..)?.fill(q, 2), false)?;
    second_waits(&q, left, &|q| x.cast::<u8>()?.slice(15..)?.fill(q, 0), true)
}

#[test]
fn images_and_transfers_take_part() -> Result<()> {
    let (ctx, q) = start();
    let invert = Invert::new(&ctx)?;
    let x = Buffer::<u8>::zeroed(&q, 16)?;
    let a = Image2D::<[u8; 4]>::zeroed(&q, [2, 2])?;
    let b = Image2D::<[u8; 4]>::zeroed(&q, [2, 2])?;
    let launch: Issue<'_> = &|q| invert.launch(q, [2, 2], &a, &b);
    second_waits(&q, launch, &|q| a.fill(q, [1; 4]), true)?;
    second_waits(&q, launch, &|q| a.copy_to_buffer(q, &x), false)?;
    second_waits(&q, launch, &|q| b.copy_to_buffer(q, &x), true)?;
    assert_eq!(x.to_vec(&q)?, [254; 16]);
    second_waits(
        &q,
        &|q| Ok(x.read_async(q, vec![0; 16])?.event().clone()),
        &|q| x.fill(q, 3),
        true,
    )
}

#[test]
fn order_holds_as_the_program_moves_between_one_queue_and_several() -> Result<()> {
    let (ctx, q) = start();
    let slow = SlowAdd::new(&ctx)?;
    let mix = MixIn::new(&ctx)?;
    let queues = [q.clone(), Queue::new(&ctx)?];
    let x = Buffer::zeroed(&q, 8)?;
    let zero = Buffer::zeroed(&q, 8)?;
    let mut expected = 0_u32;
    for (phase, streak) in [1, 200, 3, 64, 65, 130, 1].into_iter().enumerate() {
        let q = &queues[phase % 2];
        for key in 0..streak {
            mix.launch(q, 8, key, &zero, &x)?;
            expected = expected.wrapping_mul(31).wrapping_add(key);
            if key == 10 {
                q.finish()?;
            }
        }
        slow.launch(q, 8, 500_000, 1, &x)?;
        expected = expected.wrapping_add(1);
    }
    assert_eq!(x.to_vec(&Queue::new(&ctx)?)?, [expected; 8]);
    Ok(())
}

#[test]
fn a_pool_of_four_queues_takes_turns_and_gives_right_results() -> Result<()> {
    let (ctx, _) = start();
    let add = Add::new(&ctx)?;
    let pool = QueuePool::new(&ctx, 4)?;
    assert_eq!(
        QueuePool::from_queues(pool.queues()[2..].to_vec())?.next(),
        &pool.queues()[2]
    );
    for turn in 0..8 {
        assert_eq!(pool.next(), &pool.queues()[turn % 4]);
    }

    let mut buffers = Vec::new();
    for i in 0..5 {
        buffers.push(Buffer::filled(pool.next(), 100, i)?);
    }
    let mut events = Vec::new();
    for _ in 0..10 {
        for x in &buffers {
            events.push(add.launch(pool.next(), 100, 10, x)?);
        }
    }
    pool.finish()?;
    for event in &events {
        assert!(event.is_complete()?);
    }
    for (i, buffer) in (100..).zip(&buffers) {
        assert_eq!(buffer.to_vec(pool.next())?, [i; 100]);
    }
    Ok(())
}

#[test]
fn readers_that_never_pause_let_a_writer_in() -> Result<()> {
    let (ctx, q) = start();
    let flag = Buffer::<u8>::zeroed(&q, 1 << 20)?;
    let reading = std::sync::Barrier::new(7);
    let poll = || {
        let q = Queue::new(&ctx).unwrap();
        let mut seen = vec![0; 1 << 20];
        reading.wait();
        while seen[0] == 0 {
            flag.read(&q, &mut seen).unwrap();
        }
        assert!(seen.iter().all(|&byte| byte == 1));
    };
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(poll);
        }
        reading.wait();
        for _ in 0..20 {
            flag.to_vec(&q)?;
        }
        flag.fill(&q, 1)?.wait()
    })
}
