//! Calls behave like the runtime's own commands.

use focal_runtime::{Buffer, Context, ErrorKind, Queue, QueuePool, UserEvent};

use super::sample::mixed;
use super::support::*;
use crate::plan::{FORCED, Plan};
use crate::prelude::*;

/// A call that blocked would never return, because the event is completed after it.
#[test]
fn calls_wait_behind_an_event_and_keep_their_order_across_queues() {
    let ctx = Context::new().unwrap();
    let queues = QueuePool::new(&ctx, 3).unwrap();
    let mut expected = mixed::<u32>(40_000);
    let data = Buffer::from_slice(queues.next(), &expected).unwrap();
    let x = Buffer::<u32>::zeroed(queues.next(), data.len()).unwrap();

    let go = UserEvent::new(&ctx).unwrap();
    x.copy_from(&queues.next().after(&[&go.event()]), &data)
        .unwrap();
    x.sort(queues.next()).unwrap();
    let scanned = x.inclusive_sum(queues.next(), &x).unwrap();
    assert!(!scanned.is_complete().unwrap());
    go.complete().unwrap();

    expected.sort_unstable();
    for at in 1..expected.len() {
        expected[at] = expected[at].wrapping_add(expected[at - 1]);
    }
    assert_same(&x.to_vec(queues.next()).unwrap(), &expected);
}

#[test]
fn threads_share_the_kernels() {
    std::thread::scope(|scope| {
        for thread in 1..=4 {
            scope.spawn(move || {
                let q = Queue::new(queue().context()).unwrap();
                for len in (1..20).map(|round| 2000 * round + thread) {
                    let x = Buffer::filled(&q, len, thread as u32).unwrap();
                    assert_eq!(x.sum(&q).unwrap() as usize, len * thread);
                }
            });
        }
    });
}

#[test]
fn temporaries_come_from_the_pool() {
    let ctx = Context::new().unwrap();
    let q = ctx.queue();
    ctx.set_pool_limit(1 << 24);
    let x = Buffer::from_slice(&q, &mixed::<u32>(40_000)).unwrap();
    x.sort(&q).unwrap();
    let pooled = ctx.pooled_bytes();
    assert!(pooled >= 160_000, "{pooled}");
    for _ in 0..5 {
        x.sort(&q).unwrap();
    }
    assert_eq!(ctx.pooled_bytes(), pooled);
}

#[test]
fn a_profile_names_each_call() {
    let ctx = Context::new().unwrap();
    let q = Queue::builder(&ctx).profiling(true).build().unwrap();
    let x = Buffer::filled(&q, 40_000, 1_u32).unwrap().named("x");
    for _ in 0..3 {
        x.sum(&q).unwrap();
        x.sort(&q).unwrap();
    }
    if !ctx.device().supports_profiling() {
        assert_refused(ctx.profile(), ErrorKind::Unsupported, &["no timer"]);
        return report_lack("a timer");
    }
    let profile = ctx.profile().unwrap();
    let count = |name: &str| {
        let rows = profile.rows().iter().filter(|row| row.name() == name);
        rows.map(|row| row.count()).sum::<u64>()
    };
    assert_eq!((count("sum"), count("sort")), (3, 12), "{profile}");
    let is_named = |name: &str| {
        ["x", "sum", "sort"]
            .iter()
            .any(|start| name.starts_with(start))
    };
    assert!(
        profile.rows().iter().all(|row| is_named(row.name())),
        "{profile}"
    );
}

#[test]
fn a_buffer_of_another_context_is_refused() {
    let other = Context::new().unwrap().queue();
    let x = Buffer::filled(&other, 5, 1_u32).unwrap();
    assert_refused(x.sum(&queue()), ErrorKind::WrongContext, &["`sum`"]);
    assert_refused(x.sort(&queue()), ErrorKind::WrongContext, &["`sort`"]);
}

#[test]
fn groups_that_the_driver_refuses_are_narrowed() {
    let q = queue();
    let x = Buffer::filled(&q, 50_000, 1_u32).unwrap();
    FORCED.set(Some(Plan {
        group: 2 * q.device().max_group_size(),
        ..Plan::portable(q.device(), 1)
    }));
    assert_eq!(x.sum(&q).unwrap(), 50_000);
}

#[test]
fn a_slice_is_independent_of_the_one_before_it() {
    let q = Context::new().unwrap().queue();
    let x = Buffer::from_slice(&q, &[9_u32, 9, 9, 3, 1, 2]).unwrap();
    let before = x.slice(..3).unwrap();
    let mut mapped = before.map_mut(&q).unwrap();
    mapped[2] = 8;

    let rest = x.slice(3..).unwrap();
    rest.sort(&q).unwrap();
    assert_eq!(rest.sum(&q).unwrap(), 6);
    assert_refused(
        x.slice(2..).unwrap().sum(&q),
        ErrorKind::Conflict,
        &["mapped"],
    );
    drop(mapped);
    assert_eq!(x.to_vec(&q).unwrap(), [9, 9, 8, 1, 2, 3]);
}
