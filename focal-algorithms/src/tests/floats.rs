//! Float results are accurate, and the same in every run.

use focal_runtime::{Buffer, Queue};

use super::support::*;
use crate::plan::Plan;
use crate::prelude::*;

/// About 17 units in the last place of an `f32`.
const TOLERANCE: f64 = 2e-6;

fn uniform(q: &Queue, len: usize) -> Buffer<f32> {
    let x = Buffer::scratch(q, len).unwrap();
    Random::new(7).uniform(q, &x).unwrap();
    x
}

#[track_caller]
fn assert_close(found: f32, exact: f64) {
    assert!(
        (f64::from(found) - exact).abs() <= TOLERANCE * exact,
        "{found} is not {exact}"
    );
}

/// Added one by one, these would stop growing at 2^24.
#[test]
fn a_long_sum_keeps_its_accuracy() {
    let q = queue();
    let len = 1 << 26;
    let x = Buffer::filled(&q, len, 0.7_f32).unwrap();
    let each = f64::from(0.7_f32);
    assert_close(x.sum(&q).unwrap(), each * len as f64);
    assert_close(x.dot(&q, &x).unwrap(), each * each * len as f64);

    x.inclusive_sum(&q, &x).unwrap();
    let sums = x.to_vec(&q).unwrap();
    for at in (0..len).rev().step_by(1009) {
        assert_close(sums[at], each * (at + 1) as f64);
    }
}

fn runs_agree(q: &Queue, plan: Plan) {
    let len = *lengths(plan.staged(4)).iter().max().unwrap();
    let x = uniform(q, len);
    let out = Buffer::scratch(q, len).unwrap();
    let run = |x: &Buffer<f32>| {
        x.inclusive_sum(q, &out).unwrap();
        (x.sum(q).unwrap(), out.to_vec(q).unwrap())
    };
    let (sum, sums) = run(&x);
    let mut exact = 0.0;
    for (value, found) in x.to_vec(q).unwrap().into_iter().zip(&sums) {
        exact += f64::from(value);
        assert_close(*found, exact);
    }
    assert_close(sum, exact);

    // Where the elements lie makes no difference either.
    let unaligned = Buffer::scratch(q, len + 1).unwrap().slice(1..).unwrap();
    unaligned.copy_from(q, &x).unwrap();
    for again in [&x, &unaligned, &x, &x] {
        assert!(run(again) == (sum, sums.clone()));
    }
}

#[test]
fn every_run_rounds_alike() {
    on_own_path(runs_agree);
}
