//! Running sums, and sums by key.

use focal_runtime::{Buffer, ErrorKind, Queue};

use super::sample::{Sample, Seeded, summable};
use super::support::*;
use crate::plan::Plan;
use crate::prelude::*;

fn running_sums<T: Sample>(x: &[T]) -> Vec<T> {
    let add = |sum: &mut T, x: &T| {
        *sum = sum.plus(*x);
        Some(*sum)
    };
    x.iter().scan(T::default(), add).collect()
}

fn scans_agree<T: Sample>(q: &Queue, plan: Plan) {
    let one = Buffer::<T>::zeroed(q, 1).unwrap();
    if lacks_doubles::<T, _>(q, || one.inclusive_sum(q, &one)) {
        return;
    }
    for len in lengths(plan.staged(size_of::<T>())) {
        let x = summable::<T>(len, 0);
        let mut expected = running_sums(&x);
        let on_device = Fenced::new(q, &x);
        let out = Fenced::blank(q, len);
        on_device.slice.inclusive_sum(q, &out.slice).unwrap();
        assert_same(&out.read(q), &expected);

        expected.insert(0, T::default());
        on_device.slice.exclusive_sum(q, &on_device.slice).unwrap();
        assert_same(&on_device.read(q), &expected[..len]);
    }
}

#[test]
fn running_sums_of_each_type() {
    on_own_path(|q, plan| for_each_number!(scans_agree(q, plan)));
}

#[test]
fn running_sums_on_each_path() {
    on_every_path(scans_agree::<i32>);
}

#[test]
fn the_output_may_overlap_the_input() {
    let q = queue();
    let x = summable::<i32>(20_007, 0);
    for (from, to) in [(0, 7), (7, 0)] {
        let whole = Buffer::from_slice(&q, &x).unwrap();
        let input = whole.slice(from..from + 20_000).unwrap();
        let out = whole.slice(to..to + 20_000).unwrap();
        input.inclusive_sum(&q, &out).unwrap();
        assert_same(
            &out.to_vec(&q).unwrap(),
            &running_sums(&x[from..from + 20_000]),
        );
    }
}

#[test]
fn the_lengths_must_match() {
    let q = queue();
    let x = Buffer::filled(&q, 5, 1).unwrap();
    let short = x.slice(..4).unwrap();
    let words = ["5 elements", "has 4"];
    assert_refused(x.exclusive_sum(&q, &short), ErrorKind::InvalidInput, &words);
    assert_refused(x.reduce_by_key(&q, &short), ErrorKind::InvalidInput, &words);
    assert_eq!(x.to_vec(&q).unwrap(), [1; 5]);
}

fn sums_by_key_agree<K: Sample, V: Sample>(q: &Queue, plan: Plan) {
    let keys = Buffer::<K>::zeroed(q, 1).unwrap();
    if lacks_doubles::<V, _>(q, || keys.reduce_by_key(q, &Buffer::<V>::zeroed(q, 1)?)) {
        return;
    }
    let shape = plan.staged(16);
    for len in lengths(shape) {
        let mut seeded = Seeded::new(len);
        let mut keys: Vec<K> = Vec::new();
        while keys.len() < len {
            let longest = [1, 3, 40, 40, 3 * shape.tile()][seeded.below(5)];
            let key = K::AWKWARD[seeded.below(K::AWKWARD.len())];
            keys.resize(len.min(keys.len() + 1 + seeded.below(longest)), key);
        }
        let values = summable::<V>(len, 0);

        let pairs: Vec<(K, V)> = keys.iter().copied().zip(values.iter().copied()).collect();
        let (run_keys, run_sums): (Vec<K>, Vec<V>) = pairs
            .chunk_by(|a, b| a.0.order(&b.0).is_eq())
            .map(|run| {
                (
                    run[0].0,
                    run.iter().map(|pair| pair.1).fold(V::default(), V::plus),
                )
            })
            .unzip();
        let keys = Fenced::new(q, &keys).slice;
        let found = keys
            .reduce_by_key(q, &Fenced::new(q, &values).slice)
            .unwrap();
        assert_same(&found.0.to_vec(q).unwrap(), &run_keys);
        assert_same(&found.1.to_vec(q).unwrap(), &run_sums);
    }
}

#[test]
fn sums_by_key_of_each_width() {
    on_own_path(|q, plan| {
        sums_by_key_agree::<u8, i64>(q, plan);
        sums_by_key_agree::<i16, f64>(q, plan);
        sums_by_key_agree::<f64, i8>(q, plan);
    });
}

#[test]
fn sums_by_key_on_each_path() {
    on_every_path(sums_by_key_agree::<f32, f32>);
}
