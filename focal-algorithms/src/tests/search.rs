//! Binary searches.

use focal_runtime::Queue;

use super::sample::{Sample, mixed};
use super::support::*;
use crate::Index;
use crate::prelude::*;
use crate::search::shape;

fn search<T: Sample, I: Index + Into<i128>>(q: &Queue, sorted: &[T], needles: &[T]) -> Vec<u64> {
    let sorted = Fenced::new(q, sorted).slice;
    let needles = Fenced::new(q, needles).slice;
    let found = sorted.search_sorted::<I>(q, &needles).unwrap();
    let found = found.to_vec(q).unwrap().into_iter();
    found.map(|at| at.into() as u64).collect()
}

fn searches_agree<T: Sample, I: Index + Into<i128>>(q: &Queue, sorted_len: usize, len: usize) {
    let mut sorted = mixed::<T>(sorted_len);
    let mut needles = mixed::<T>(len);
    for (needle, &present) in needles.iter_mut().step_by(2).zip(&sorted) {
        *needle = present;
    }
    sorted.sort_unstable_by(T::order);
    let first_not_below = |needle: &T| sorted.partition_point(|x| x.order(needle).is_lt()) as u64;
    let expected: Vec<u64> = needles.iter().map(first_not_below).collect();
    assert_same(&search::<T, I>(q, &sorted, &needles), &expected);
}

#[test]
fn each_path_searches_any_length() {
    on_every_path(|q, plan| {
        for len in lengths(shape(plan)) {
            searches_agree::<f32, u32>(q, 1000, len);
        }
        for sorted_len in [0, 1, 2, 3, 4, 7, 8, 9, 70_001] {
            searches_agree::<f32, i32>(q, sorted_len, 600);
        }
    });
}

#[test]
fn each_kind_of_number_is_searched() {
    let q = queue();
    searches_agree::<i8, u64>(&q, 700, 300);
    searches_agree::<u16, i32>(&q, 701, 301);
    searches_agree::<f64, i64>(&q, 702, 302);
}

#[test]
fn an_unsorted_buffer_gives_positions_in_range() {
    let q = queue();
    for len in [1, 2, 77] {
        let found = search::<f32, u32>(&q, &mixed(len), &mixed(500));
        assert_eq!(found.len(), 500);
        assert!(found.iter().all(|&at| at <= len as u64));
    }
}
