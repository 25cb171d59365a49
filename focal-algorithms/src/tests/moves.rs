//! Gathers and scatters.

use std::fmt::Debug;

use focal_runtime::{Buffer, ClType, Context, ErrorKind, Queue, QueuePool, UserEvent};

use super::sample::Seeded;
use super::support::*;
use crate::Index;
use crate::call::Call;
use crate::gather::ITEMS;
use crate::prelude::*;
use crate::scatter::scatter_in_pieces;

fn random<T: ClType>(len: usize, seeded: &mut Seeded) -> Vec<T> {
    let mut all = vec![T::zeroed(); len];
    bytemuck::cast_slice_mut(&mut all).fill_with(|| seeded.next() as u8);
    all
}

/// Moves `len` elements from and to a table of `table_len`.
fn moves_agree<T: ClType + Debug, I: Index + TryFrom<usize, Error: Debug>>(
    q: &Queue,
    len: usize,
    table_len: usize,
) {
    let mut seeded = Seeded::new(len + table_len);
    let positions: Vec<usize> = (0..len).map(|_| seeded.below(table_len)).collect();
    let indices: Vec<I> = positions.iter().map(|&at| at.try_into().unwrap()).collect();
    let indices = Fenced::new(q, &indices).slice.into_read_only();
    let mut table = random::<T>(table_len, &mut seeded);
    let on_device = Fenced::new(q, &table);

    let out = Fenced::blank(q, len);
    on_device.slice.gather(q, &indices, &out.slice).unwrap();
    let expected: Vec<T> = positions.iter().map(|&at| table[at]).collect();
    assert_same(&out.read(q), &expected);

    let elements = random::<T>(len, &mut seeded);
    let source = Fenced::new(q, &elements).slice;
    source.scatter(q, &indices, &on_device.slice).unwrap();
    for (&at, element) in positions.iter().zip(elements) {
        table[at] = element;
    }
    assert_same(&on_device.read(q), &table);
}

#[test]
fn each_path_moves_any_length() {
    on_every_path(|q, plan| {
        // The kernels have no barrier, so one group of several work-items stands for all.
        if plan.group == 64 {
            return;
        }
        for len in lengths(plan.streaming(ITEMS)) {
            moves_agree::<u32, i32>(q, len, len / 3 + 1);
        }
        moves_agree::<u32, i32>(q, 300, 1);
        moves_agree::<u32, i32>(q, 300, 20_001);
    });
}

#[test]
fn elements_may_have_any_size() {
    let q = queue();
    moves_agree::<[u8; 3], u32>(&q, 1000, 777);
    moves_agree::<[u64; 5], i64>(&q, 1002, 775);
}

#[test]
fn out_may_overlap_an_input() {
    let q = queue();
    let len = 500;
    let mut seeded = Seeded::new(len);
    let before: Vec<i32> = (0..3 * len).map(|_| seeded.below(len) as i32).collect();
    for (x, indices, out) in [(0, 1000, 0), (0, 1000, 7), (0, 1000, 993), (9, 9, 9)] {
        let mut gathered = before.clone();
        let mut scattered = before.clone();
        for at in 0..len {
            let index = before[indices + at] as usize;
            gathered[out + at] = before[x + index];
            scattered[out + index] = before[x + at];
        }
        let all = Buffer::from_slice(&q, &before).unwrap();
        let [x, indices, out] = [x, indices, out].map(|at| all.slice(at..at + len).unwrap());
        x.gather(&q, &indices, &out).unwrap();
        assert_same(&all.to_vec(&q).unwrap(), &gathered);
        all.write(&q, &before).unwrap();
        x.scatter(&q, &indices, &out).unwrap();
        assert_same(&all.to_vec(&q).unwrap(), &scattered);
    }
}

#[test]
fn the_last_index_wins_across_pieces() {
    let q = queue();
    let x = Buffer::from_slice(&q, &[1, 2, 3, 4, 5, 6, 7]).unwrap();
    let indices = Buffer::from_slice(&q, &[2, 1, 0, 0, 3, 3, 1]).unwrap();
    for out_len in [4, 400] {
        let out = Buffer::zeroed(&q, out_len).unwrap();
        Call::run(&q, "pieces", |call| {
            scatter_in_pieces(call, &x, &indices, &out, 3)
        })
        .unwrap();
        assert_eq!(out.to_vec(&q).unwrap()[..4], [4, 7, 1, 6]);
    }
}

/// `stray` is the first of many indices. All the others are 1.
fn is_reported<T: ClType + Debug, I: Index + From<u8>>(q: &Queue, stray: I, table_len: usize) {
    let len = if is_simulated() { 9 } else { 5001 };
    let mut seeded = Seeded::new(table_len);
    let mut indices = vec![I::from(1); len];
    indices[0] = stray;
    let indices = Fenced::new(q, &indices).slice;
    let mut table = random::<T>(table_len, &mut seeded);
    let on_device = Fenced::new(q, &table);
    let fault = format!("index {stray:?} of {table_len} elements");

    let out = Fenced::blank(q, len);
    let gathered = on_device.slice.gather(q, &indices, &out.slice);
    let waited = gathered.and_then(|event| event.wait());
    assert_refused(waited, ErrorKind::OutOfBounds, &["gather", &fault]);
    let mut expected = vec![table[1]; len];
    expected[0] = T::zeroed();
    assert_same(&out.read(q), &expected);

    let elements = random::<T>(len, &mut seeded);
    let source = Fenced::new(q, &elements).slice;
    let scattered = source.scatter(q, &indices, &on_device.slice);
    // Under `FOCAL_CHECK` each launch is waited for, so the call ends before it has written.
    if std::env::var("FOCAL_CHECK").as_deref() != Ok("1") {
        assert!(scattered.is_ok());
        table[1] = elements[len - 1];
    }
    let read = scattered.and_then(|_| on_device.slice.to_vec(q));
    assert_refused(read, ErrorKind::OutOfBounds, &["scatter", "`out`", &fault]);
    assert_same(&on_device.read(q), &table);
}

#[test]
fn an_index_out_of_range_is_reported_and_the_rest_is_moved() {
    // On the shared queue, another test could hear of these faults.
    let q = Context::new().unwrap().queue();
    is_reported::<u32, i32>(&q, 10, 10);
    is_reported::<u32, i32>(&q, -1, 12);
    is_reported::<u32, i32>(&q, i32::MIN, 200_000);
    is_reported::<[u8; 3], u32>(&q, u32::MAX, 14);
    // Times the size of an element, this is 0.
    is_reported::<[u64; 5], i64>(&q, 1 << 61, 7);
    is_reported::<[u64; 5], i64>(&q, i64::MIN, 7);

    let empty = Buffer::<i32>::empty(q.context());
    let zero = Buffer::from_slice(&q, &[0]).unwrap();
    let out = Buffer::from_slice(&q, &[5]).unwrap();
    for outcome in [
        empty.gather(&q, &zero, &out),
        out.scatter(&q, &zero, &empty),
    ] {
        let waited = outcome.and_then(|event| event.wait());
        assert_refused(waited, ErrorKind::OutOfBounds, &["index 0 of 0 elements"]);
    }
}

#[test]
fn lengths_that_differ_are_refused() {
    let q = queue();
    let two = Buffer::from_slice(&q, &[0, 1]).unwrap();
    let three = Buffer::from_slice(&q, &[0, 1, 2]).unwrap();
    let words = ["`gather`", "`indices` has 2", "`out` has 3"];
    assert_refused(
        two.gather(&q, &two, &three),
        ErrorKind::InvalidInput,
        &words,
    );
    let words = ["`scatter`", "has 2", "`indices` has 3"];
    assert_refused(
        two.scatter(&q, &three, &two),
        ErrorKind::InvalidInput,
        &words,
    );
}

/// A call that blocked would never return, because the event is completed after it.
#[test]
fn moves_and_counts_wait_behind_an_event_on_other_queues() {
    let ctx = queue().context().clone();
    let queues = QueuePool::new(&ctx, 3).unwrap();
    let table = Buffer::from_slice(queues.next(), &[0.5f32, 1.5, 2.5]).unwrap();
    let x = Buffer::<f32>::zeroed(queues.next(), 4).unwrap();
    let out = Buffer::<f32>::zeroed(queues.next(), 4).unwrap();

    let go = UserEvent::new(&ctx).unwrap();
    x.fill(&queues.next().after(&[&go.event()]), 1.0).unwrap();
    let indices = table.search_sorted::<i32>(queues.next(), &x).unwrap();
    table.gather(queues.next(), &indices, &x).unwrap();
    let scattered = x.scatter(queues.next(), &indices, &out).unwrap();
    let counts = out.histogram(queues.next(), 0.0..2.0, 4).unwrap();
    assert!(!scattered.is_complete().unwrap());
    go.complete().unwrap();
    assert_eq!(counts.to_vec(queues.next()).unwrap(), [3, 0, 0, 1]);
}
