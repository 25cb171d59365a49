//! Histograms.

use std::ops::Bound::{self, Excluded, Included};

use focal_runtime::{Buffer, ErrorKind, Queue};

use super::sample::{Sample, Seeded, mixed};
use super::support::*;
use crate::Number;
use crate::bins::Bins;
use crate::call::Call;
use crate::histogram::{add_counts, count_in_pieces};
use crate::prelude::*;

fn histogram<T: Number>(
    q: &Queue,
    elements: &[T],
    range: impl std::ops::RangeBounds<T>,
    bins: usize,
) -> Vec<u32> {
    let on_device = Fenced::new(q, elements);
    let counts = on_device.slice.histogram(q, range, bins).unwrap();
    counts.to_vec(q).unwrap()
}

fn tally(bins: usize, found: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut counts = vec![0; bins];
    found.for_each(|bin| counts[bin] += 1);
    counts
}

fn integers_agree<T: Sample + Ord + Into<i128> + TryFrom<i128>>(q: &Queue) {
    let mut seeded = Seeded::new(size_of::<T>());
    let mut ends = mixed::<T>(if is_simulated() { 4 } else { 40 });
    ends.extend(&T::AWKWARD[..2]);
    for (round, pair) in ends.chunks(2).enumerate() {
        let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
        let span = high.into() - low.into() + 1;
        let bins = 1 + seeded.below([3, 256, 1000, 20_000][round % 4]);
        let mut elements = mixed::<T>(300);
        for bin in (0..100).map(|_| seeded.below(bins + 1)).chain([0, bins]) {
            let edge = low.into() + bin as i128 * span / bins as i128;
            elements.extend((edge - 1..=edge + 1).filter_map(|near| T::try_from(near).ok()));
        }
        let expected = |span: i128| {
            let offsets = elements.iter().map(|&x| x.into() - low.into());
            let inside = offsets.filter(|offset| (0..span).contains(offset));
            tally(bins, inside.map(|x| (x * bins as i128 / span) as usize))
        };
        assert_same(&histogram(q, &elements, low..=high, bins), &expected(span));
        if low < high {
            let found = histogram(q, &elements, low..high, bins);
            assert_same(&found, &expected(span - 1));
        }
        if pair == &T::AWKWARD[..2] {
            assert_same(&histogram(q, &elements, .., bins), &expected(span));
        }
    }
}

#[test]
fn integers_have_exact_bins() {
    let q = queue();
    integers_agree::<u8>(&q);
    integers_agree::<i8>(&q);
    integers_agree::<u16>(&q);
    integers_agree::<i16>(&q);
    integers_agree::<u32>(&q);
    integers_agree::<i32>(&q);
    integers_agree::<u64>(&q);
    integers_agree::<i64>(&q);
    let bytes = [0u8, 1, 1, 2, 3];
    assert_eq!(histogram(&q, &bytes, 0..3, 7), [1, 0, 2, 0, 1, 0, 0]);
    assert_eq!(histogram(&q, &bytes, (Excluded(0), Included(2)), 2), [2, 1]);
}

#[test]
fn each_path_counts_any_length() {
    on_every_path(|q, plan| {
        // So many bins fit in no local memory. That takes a build, so some plans leave it out.
        let most_bins = if plan.group % 12 > 0 && plan.group < 128 {
            4096
        } else {
            1 << 15
        };
        for len in lengths(plan.streaming(16)) {
            let mut seeded = Seeded::new(len);
            let mut elements = mixed::<f32>(len);
            for element in elements.iter_mut().step_by(2) {
                *element = seeded.below(1 << 20) as f32 / 1e6;
            }
            for bins in [1, 256, most_bins] {
                let inside = elements.iter().filter(|x| (0.0..1.0).contains(*x));
                let expected = tally(bins, inside.map(|x| (x * bins as f32) as usize));
                assert_same(&histogram(q, &elements, 0.0..1.0, bins), &expected);
            }
        }
    });
}

/// Ranges of whole multiples of `unit`, which is a power of two, so that integers give the true bins.
fn edges_go_up<T: Number>(q: &Queue, digits: u32, unit: f64, narrow: fn(f64) -> T) {
    let mut seeded = Seeded::new(digits as usize);
    for round in 0..if is_simulated() { 3 } else { 60 } {
        let bins = 1 + seeded.below([7, 64, 300][round % 3]) as i64;
        let reach = 1 << if round % 2 == 0 { digits } else { 12 };
        let step = 4 + (seeded.next() % (2 * reach / bins as u64 - 4)) as i64;
        let room = 2 * reach - (step * bins) as u64;
        let low = (seeded.next() % room) as i64 - reach as i64 + 1;
        let high = (low + step * bins).min(reach as i64);
        let float = |whole: i64| narrow(whole as f64 * unit);

        // Each bin gets its lower edge and its middle. The last also gets the top.
        let edges = (0..bins).map(|bin| low + bin * step);
        let inside = edges.flat_map(|edge| [edge, edge + step / 2]);
        let elements: Vec<T> = inside.chain([low - 1, high]).map(float).collect();
        let mut expected = vec![2; bins as usize];
        let range = float(low)..float(high);
        assert_eq!(
            histogram(q, &elements, range.clone(), expected.len()),
            expected,
            "{range:?}"
        );
        expected[bins as usize - 1] += 1;
        let range = float(low)..=float(high);
        assert_eq!(histogram(q, &elements, range, expected.len()), expected);
    }
}

#[test]
fn a_single_on_an_edge_is_in_the_upper_bin() {
    let q = queue();
    let least = f64::from(f32::from_bits(1));
    for unit in [
        1.0,
        1.0 / 1024.0,
        least,
        least * 4096.0,
        (1u128 << 103) as f64,
    ] {
        edges_go_up(&q, 24, unit, |x| x as f32);
    }
    let sevens = [0.0f32, 7.0, 14.0, 21.0, 28.0, 35.0, 42.0];
    assert_eq!(histogram(&q, &sevens, 0.0..49.0, 7), [1; 7]);
}

#[test]
fn a_double_on_an_edge_is_in_the_upper_bin() {
    let q = queue();
    let one = Buffer::from_slice(&q, &[1.0f64]).unwrap();
    if lacks_doubles::<f64, _>(&q, || one.histogram(&q, 0.0..2.0, 2)) {
        return;
    }
    let huge = f64::from_bits((1023 + 970) << 52);
    for unit in [1.0, f64::from_bits(1), f64::from_bits(4096), huge] {
        edges_go_up(&q, 53, unit, |x| x);
    }
    let ends = [f64::MIN, -1e300, 0.0, f64::MAX, f64::INFINITY, f64::NAN];
    assert_eq!(histogram(&q, &ends, f64::MIN..=f64::MAX, 2), [2, 2]);
}

#[test]
fn zeros_denormals_and_the_widest_range_are_counted() {
    let q = queue();
    let tiny = f32::from_bits(1);
    let near_zero = [-tiny, -0.0, 0.0, tiny, f32::NAN, -f32::NAN];
    let count = |range: (Bound<f32>, Bound<f32>)| histogram(&q, &near_zero, range, 2);
    assert_eq!(count((Included(0.0), Excluded(1.0))), [3, 0]);
    assert_eq!(count((Excluded(-0.0), Excluded(1.0))), [1, 0]);
    assert_eq!(count((Included(-1.0), Excluded(0.0))), [0, 1]);
    assert_eq!(count((Included(-1.0), Included(-0.0))), [0, 3]);
    assert_eq!(count((Included(-tiny), Included(tiny))), [1, 3]);
    assert_eq!(count((Included(tiny), Included(1.0))), [1, 0]);
    assert_eq!(count((Included(0.0), Included(0.0))), [0, 2]);
    assert_eq!(histogram(&q, &[-1.99f32, 1.0], -1.99..=-1.99, 3), [0, 0, 1]);

    let ends = [f32::MIN, -1e38, 0.0, f32::MAX, f32::INFINITY];
    assert_eq!(histogram(&q, &ends, f32::MIN..=f32::MAX, 4), [1, 1, 1, 1]);
    // Nothing is rounded here, so nothing is lifted over an edge.
    assert_eq!(histogram(&q, &[0.5f32.next_down()], 0.0..1.0, 2), [1, 0]);
}

#[test]
fn a_long_buffer_is_counted_in_pieces_that_do_not_wrap() {
    let q = queue();
    let elements = mixed::<u8>(1000);
    let on_device = Fenced::new(&q, &elements);
    let bins = Bins::new::<u8>(&.., 256).unwrap();
    let counts = Call::run(&q, "pieces", |call| {
        count_in_pieces(call, &on_device.slice, &bins, 301)
    });
    let expected = tally(256, elements.iter().map(|&byte| byte.into()));
    assert_eq!(counts.unwrap().to_vec(&q).unwrap(), expected);

    assert_eq!(add_counts(vec![u32::MAX - 1], &[1]).unwrap(), [u32::MAX]);
    let too_many = add_counts(vec![0, u32::MAX], &[1, 1]);
    assert_refused(too_many, ErrorKind::InvalidInput, &["bin 1", "`u32`"]);
}

#[test]
fn bad_ranges_and_bins_are_refused() {
    let q = queue();
    let x = Buffer::from_slice(&q, &[1.0f32]).unwrap();
    let n = Buffer::<i8>::empty(q.context());
    for (outcome, cause) in [
        (x.histogram(&q, 0.0..1.0, 0), "no bins"),
        (x.histogram(&q, 0.0..1.0, (1 << 21) + 1), "can have 2097152"),
        (n.histogram(&q, .., usize::MAX), "too many"),
        (x.histogram(&q, 1.0..1.0, 4), "`1.0..1.0` is empty"),
        (x.histogram(&q, -0.0..0.0, 4), "is empty"),
        (x.histogram(&q, 2.0..=1.0, 4), "`2.0..=1.0` is reversed"),
        (x.histogram(&q, 0.0..f32::NAN, 4), "a NaN"),
        (x.histogram(&q, 0.0..f32::INFINITY, 4), "is infinite"),
        (x.histogram(&q, ..1.0, 4), "`..1.0` is infinite"),
        (n.histogram(&q, ..i8::MIN, 4), "`..-128` is empty"),
        (
            n.histogram(&q, (Included(5), Included(-5)), 4),
            "is reversed",
        ),
    ] {
        assert_refused(outcome, ErrorKind::InvalidInput, &["`histogram`", cause]);
    }
}
