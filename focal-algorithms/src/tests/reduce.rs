//! Sums, dot products and extremes.

use focal_runtime::{Buffer, ErrorKind, Queue};

use super::sample::{Sample, mixed, summable};
use super::support::*;
use crate::fold::commuting_shape;
use crate::plan::Plan;
use crate::prelude::*;

fn sums_agree<T: Sample>(q: &Queue, plan: Plan) {
    if lacks_doubles::<T, _>(q, || Buffer::<T>::zeroed(q, 1)?.sum(q)) {
        return;
    }
    for len in lengths(commuting_shape(plan)) {
        let x = summable::<T>(len, 0);
        let y = summable::<T>(len, 1);
        let on_device = Fenced::new(q, &x).slice;
        let sum = x.iter().copied().fold(T::default(), T::plus);
        assert_eq!(on_device.sum(q).unwrap(), sum, "{len}");

        let products = x.iter().zip(&y).map(|(x, y)| x.times(*y));
        let other = Buffer::from_slice(q, &y).unwrap().into_read_only();
        let dot = products.fold(T::default(), T::plus);
        assert_eq!(on_device.dot(q, &other).unwrap(), dot, "{len}");
    }
}

#[test]
fn sums_and_dot_products_of_each_type() {
    on_own_path(|q, plan| for_each_number!(sums_agree(q, plan)));
}

#[test]
fn sums_and_dot_products_on_each_path() {
    on_every_path(sums_agree::<i32>);
}

#[test]
fn a_dot_product_needs_equal_lengths() {
    let q = queue();
    let x = Buffer::<f32>::zeroed(&q, 5).unwrap();
    let words = ["`dot`", "5 elements", "`other` has 4"];
    assert_refused(
        x.dot(&q, &x.slice(1..).unwrap()),
        ErrorKind::InvalidInput,
        &words,
    );
}

/// Data with NaNs, without, and with nothing above zero.
fn extreme_cases<T: Sample>(len: usize) -> [Vec<T>; 3] {
    let all = mixed::<T>(len);
    let zero_for = |unwanted: fn(&T) -> bool| {
        let replace = |x: &T| if unwanted(x) { T::default() } else { *x };
        all.iter().map(replace).collect::<Vec<T>>()
    };
    let numbers = zero_for(T::is_nan);
    let not_positive = zero_for(|x| x.is_nan() || *x > T::default());
    [all, numbers, not_positive]
}

#[track_caller]
fn assert_is_at<T: Sample>(found: Option<T>, data: &[T], position: Option<usize>) {
    match position.map(|at| data[at]) {
        Some(nan) if nan.is_nan() => assert!(found.unwrap().is_nan()),
        expected => assert_same(found.as_slice(), expected.as_slice()),
    }
}

fn least_agrees<T: Sample>(q: &Queue, plan: Plan) {
    for x in lengths(commuting_shape(plan))
        .into_iter()
        .flat_map(extreme_cases::<T>)
    {
        let least = (0..x.len()).min_by(|&a, &b| x[a].order(&x[b]));
        let expected = x.iter().position(T::is_nan).or(least);
        let on_device = Fenced::new(q, &x).slice;
        assert_eq!(on_device.argmin(q).unwrap(), expected);
        assert_is_at(on_device.min(q).unwrap(), &x, expected);
    }
}

fn greatest_agrees<T: Sample>(q: &Queue, plan: Plan) {
    for x in lengths(commuting_shape(plan))
        .into_iter()
        .flat_map(extreme_cases::<T>)
    {
        let greatest = (0..x.len()).min_by(|&a, &b| x[b].order(&x[a]));
        let expected = x.iter().position(T::is_nan).or(greatest);
        let on_device = Fenced::new(q, &x).slice;
        assert_eq!(on_device.argmax(q).unwrap(), expected);
        assert_is_at(on_device.max(q).unwrap(), &x, expected);
    }
}

#[test]
fn the_least_of_each_type() {
    on_own_path(|q, plan| for_each_number!(least_agrees(q, plan)));
}

#[test]
fn the_greatest_of_each_type() {
    on_own_path(|q, plan| for_each_number!(greatest_agrees(q, plan)));
}

#[test]
fn extremes_on_each_path() {
    on_every_path(greatest_agrees::<f32>);
}
