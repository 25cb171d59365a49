//! Sorts.

use std::fmt::Debug;

use focal_runtime::{Buffer, ClType, ErrorKind, Queue};

use super::sample::{Sample, mixed};
use super::support::*;
use crate::call::Call;
use crate::number::check_positions_fit;
use crate::passes::{shape, sort_counting_in};
use crate::plan::Plan;
use crate::prelude::*;

fn sorts_agree<K: Sample>(q: &Queue, plan: Plan) {
    for len in lengths(shape(plan, size_of::<K>(), false)) {
        let mut keys = mixed::<K>(len);
        let on_device = Fenced::new(q, &keys);
        on_device.slice.sort(q).unwrap();
        keys.sort_unstable_by(K::order);
        assert_same(&on_device.read(q), &keys);
    }
}

#[test]
fn each_type_is_sorted() {
    on_own_path(|q, plan| for_each_number!(sorts_agree(q, plan)));
}

fn stable_order<K: Sample>(keys: &[K]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    order.sort_by(|&a, &b| keys[a].order(&keys[b]));
    order
}

fn pairs_agree<K: Sample, V: ClType + Debug>(
    q: &Queue,
    plan: Plan,
    value_at: fn(usize) -> V,
    sort: impl Fn(&Buffer<K>, &Buffer<V>),
) {
    let size = size_of::<K>().max(align_of::<V>());
    for len in lengths(shape(plan, size, true)) {
        let keys = mixed::<K>(len);
        let keys_on_device = Fenced::new(q, &keys);
        let values = Fenced::new(q, &(0..len).map(value_at).collect::<Vec<V>>());
        sort(&keys_on_device.slice, &values.slice);

        let sorted = stable_order(&keys).into_iter();
        let (keys, expected): (Vec<K>, Vec<V>) = sorted.map(|at| (keys[at], value_at(at))).unzip();
        assert_same(&keys_on_device.read(q), &keys);
        assert_same(&values.read(q), &expected);
    }
}

fn sort_pairs<K: Sample, V: ClType>(keys: &Buffer<K>, values: &Buffer<V>) {
    keys.sort_pairs(&queue(), values).unwrap();
}

#[test]
fn pairs_are_sorted_stably_on_each_path() {
    on_every_path(|q, plan| pairs_agree::<f32, u32>(q, plan, |at| at as u32, sort_pairs));
}

#[test]
fn values_may_have_any_size() {
    on_own_path(|q, plan| {
        pairs_agree::<i8, [u64; 3]>(q, plan, |at| [1, 3, 5].map(|by| by * at as u64), sort_pairs);
        pairs_agree::<u64, [u8; 3]>(
            q,
            plan,
            |at| [0, 8, 16].map(|by| (at >> by) as u8),
            sort_pairs,
        );
    });
}

#[test]
fn the_counts_for_long_buffers_sort_too() {
    on_own_path(|q, plan| {
        let sort = |keys: &Buffer<i16>, values: &Buffer<u32>| {
            if !keys.is_empty() {
                Call::run(q, "wide", |call| {
                    sort_counting_in::<u64, _, _>(call, keys, values)
                })
                .unwrap();
            }
        };
        pairs_agree(q, plan, |at| at as u32, sort);
    });
}

#[test]
fn argsort_gives_the_stable_order_and_leaves_the_keys() {
    let q = queue();
    for len in [0, 1, 17_000] {
        let keys = mixed::<f32>(len);
        let on_device = Fenced::new(&q, &keys);
        let read_only = on_device.slice.clone().into_read_only();
        let narrow = read_only.argsort::<i32>(&q).unwrap().to_vec(&q).unwrap();
        let wide = read_only.argsort::<u64>(&q).unwrap().to_vec(&q).unwrap();
        let order = stable_order(&keys);
        assert!(
            narrow
                .iter()
                .map(|&at| at as usize)
                .eq(order.iter().copied())
        );
        assert!(wide.iter().map(|&at| at as usize).eq(order));
        assert_same(&on_device.read(&q), &keys);
    }
}

#[test]
fn an_index_type_must_hold_the_last_position() {
    check_positions_fit::<i32>((1 << 31) - 1).unwrap();
    check_positions_fit::<u32>((1 << 32) - 1).unwrap();
    check_positions_fit::<i64>(1 << 40).unwrap();
    assert_refused(
        check_positions_fit::<i32>(1 << 31),
        ErrorKind::InvalidInput,
        &["`i32`"],
    );
    assert_refused(
        check_positions_fit::<u32>(1 << 32),
        ErrorKind::InvalidInput,
        &["`u64`"],
    );
}

#[test]
fn values_that_do_not_fit_are_refused_and_nothing_moves() {
    let q = queue();
    let all = Buffer::from_slice(&q, &[5, 4, 3, 2, 1]).unwrap();
    let keys = all.slice(..3).unwrap();
    let too_few = keys.sort_pairs(&q, &all.slice(3..).unwrap());
    assert_refused(
        too_few,
        ErrorKind::InvalidInput,
        &["`sort_pairs`", "`values` has 2"],
    );
    let overlapping = keys.sort_pairs(&q, &all.slice(2..).unwrap());
    assert_refused(overlapping, ErrorKind::Conflict, &["share memory"]);
    assert_eq!(all.to_vec(&q).unwrap(), [5, 4, 3, 2, 1]);
}
