//! Commands that share written memory keep their order on any queues, and others overlap.
//!
//! No test depends on timing: a user event holds the first command back for as long as the test likes.

use focal_runtime::{Buffer, Event, Image2D, Queue, QueuePool, Result, UserEvent};

use crate::kernels::{Add, Invert, MixIn, SlowAdd};
use crate::support::start;

type Issue<'a> = &'a dyn Fn(&Queue) -> Result<Event>;

/// Holds `first` back, and asserts whether `second`, on another queue, waits for it.
#[track_caller]
fn second_waits(q: &Queue, first: Issue<'_>, second: Issue<'_>, expected: bool) -> Result<()> {
    let (other, bystander) = (Queue::new(q.context())?, Buffer::zeroed(q, 1)?);
    q.finish()?;
    let gate = UserEvent::new(q.context())?;
    let (first, second) = (first(&q.after(&[&gate.event()]))?, second(&other)?);
    if expected {
        // Time in which it could have run.
        let third = Queue::new(q.context())?;
        (0..20).try_for_each(|i| {
            other
                .flush()
                .and_then(|()| bystander.fill(&third, i)?.wait())
        })?;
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
    let (mix, add) = (MixIn::new(&ctx)?, Add::new(&ctx)?);
    let (x, y, z) = (
        Buffer::zeroed(&q, 8)?,
        Buffer::zeroed(&q, 8)?,
        Buffer::zeroed(&q, 8)?,
    );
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
    let (invert, x) = (Invert::new(&ctx)?, Buffer::<u8>::zeroed(&q, 16)?);
    let (a, b) = (
        Image2D::<[u8; 4]>::zeroed(&q, [2, 2])?,
        Image2D::<[u8; 4]>::zeroed(&q, [2, 2])?,
    );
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
    let (slow, mix) = (SlowAdd::new(&ctx)?, MixIn::new(&ctx)?);
    let queues = [q.clone(), Queue::new(&ctx)?];
    let (x, zero, mut expected) = (Buffer::zeroed(&q, 8)?, Buffer::zeroed(&q, 8)?, 0_u32);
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
    let (add, pool) = (Add::new(&ctx)?, QueuePool::new(&ctx, 4)?);
    assert_eq!(
        QueuePool::from_queues(pool.queues()[2..].to_vec())?.next(),
        &pool.queues()[2]
    );
    assert!((0..8).all(|i| pool.next() == &pool.queues()[i % 4]));
    let buffers = (0..5)
        .map(|i| Buffer::filled(pool.next(), 100, i))
        .collect::<Result<Vec<_>>>()?;
    let launches = buffers
        .iter()
        .cycle()
        .take(50)
        .map(|x| add.launch(pool.next(), 100, 10, x));
    let events = launches.collect::<Result<Vec<_>>>()?;
    pool.finish()?;
    assert!(events.iter().all(|event| event.is_complete().unwrap()));
    for (i, buffer) in (100..).zip(&buffers) {
        assert_eq!(buffer.to_vec(pool.next())?, [i; 100]);
    }
    Ok(())
}

#[test]
fn readers_that_never_pause_let_a_writer_in() -> Result<()> {
    let (ctx, q) = start();
    let (flag, reading) = (
        Buffer::<u8>::zeroed(&q, 1 << 20)?,
        std::sync::Barrier::new(7),
    );
    let poll = || {
        let (q, mut seen) = (Queue::new(&ctx).unwrap(), vec![0; 1 << 20]);
        reading.wait();
        while seen[0] == 0 {
            flag.read(&q, &mut seen).unwrap();
        }
        assert!(seen.iter().all(|&byte| byte == 1));
    };
    std::thread::scope(|scope| {
        (0..6).for_each(|_| drop(scope.spawn(poll)));
        reading.wait();
        (0..20).try_for_each(|_| flag.to_vec(&q).map(drop))?;
        flag.fill(&q, 1)?.wait()
    })
}
