//! `Random`, against the host's model of its numbers.

use focal_runtime::{Buffer, Context, ErrorKind, Event, Queue, Real, Result};

use super::random_model as model;
use super::sample::Sample;
use super::support::*;
use crate::number::Kind;
use crate::plan::Plan;
use crate::prelude::*;
use crate::random::{lanes, shape};

const SEED: u64 = 0x0123_4567_89AB_CDEF;

type Fill<T> = fn(&mut Random, &Queue, &Buffer<T>) -> Result<Event>;

fn uniform<T: Sample>(seed: u64, position: u64) -> T {
    T::from_random_bits(match (T::KIND, size_of::<T>()) {
        (Kind::Float, 4) => model::uniform_float(seed, position).to_bits().into(),
        (Kind::Float, _) => model::uniform_double(seed, position).to_bits(),
        (_, 8) => model::ulong(seed, position),
        _ => model::uint(seed, position).into(),
    })
}

fn agrees<T: Sample>(q: &Queue, plan: Plan, fill: Fill<T>, number: fn(u64, u64) -> T) {
    let one = Buffer::<T>::zeroed(q, 1).unwrap();
    if lacks_doubles::<T, _>(q, || fill(&mut Random::new(SEED), q, &one)) {
        return;
    }
    let words = size_of::<T>().div_ceil(4) as u64;
    let tile = shape(plan).tile() * lanes::<T>();
    let mut lengths = vec![0, 1, 2, 3, 5, tile - 1, tile, tile + 1];
    if !is_simulated() {
        // `Fenced` starts each of these at another alignment.
        lengths.extend(3 * tile..3 * tile + 5);
    }
    for len in lengths {
        // The third start makes the counter carry into its second word.
        for first in [0, 1, (1 << 34) / words - 2, (1 << 62) + 3] {
            let mut random = Random::new(SEED);
            random.seek(first * words);
            let out = Fenced::blank(q, len);
            fill(&mut random, q, &out.slice).unwrap();
            let end = first + len as u64;
            let expected: Vec<T> = (first..end).map(|at| number(SEED, at)).collect();
            assert_same(&out.read(q), &expected);
            assert_eq!(random.position(), end * words);
        }
    }
}

fn uniform_agrees<T: Sample>(q: &Queue, plan: Plan) {
    agrees::<T>(q, plan, Random::uniform, uniform);
}

#[test]
fn each_type_has_the_models_bits() {
    on_own_path(|q, plan| {
        for_each_number!(uniform_agrees(q, plan));
        agrees(q, plan, Random::normal, model::normal_float);
        agrees(q, plan, Random::normal, model::normal_double);
    });
}

#[test]
fn so_does_each_path() {
    on_every_path(|q, plan| {
        agrees(q, plan, Random::normal, model::normal_float);
        uniform_agrees::<u64>(q, plan);
    });
}

#[test]
fn slices_in_turn_equal_the_whole_even_across_a_checkpoint() {
    let q = queue();
    let whole = Buffer::<f32>::zeroed(&q, 100).unwrap();
    Random::new(7).normal(&q, &whole).unwrap();

    let parts = Buffer::<f32>::zeroed(&q, 100).unwrap();
    let mut random = Random::new(7);
    random.normal(&q, &parts.slice(..3).unwrap()).unwrap();
    random.normal(&q, &parts.slice(3..41).unwrap()).unwrap();
    let mut restored = Random::new(7);
    restored.seek(random.position());
    restored.normal(&q, &parts.slice(41..).unwrap()).unwrap();
    assert_same(&parts.to_vec(&q).unwrap(), &whole.to_vec(&q).unwrap());
}

#[test]
fn a_wide_element_starts_at_an_even_word() {
    let q = queue();
    let narrow = Buffer::<u8>::zeroed(&q, 3).unwrap();
    let wide = Buffer::<u64>::zeroed(&q, 1).unwrap();
    let mut random = Random::new(SEED);
    random.uniform(&q, &narrow).unwrap();
    random.uniform(&q, &wide).unwrap();
    assert_eq!(wide.to_vec(&q).unwrap(), [model::ulong(SEED, 2)]);
    assert_eq!(random.position(), 6);
}

#[test]
fn a_failed_call_does_not_move_the_position() {
    let q = queue();
    let mut random = Random::new(SEED);
    let foreign = Buffer::<u32>::zeroed(&Context::new().unwrap().queue(), 4).unwrap();
    let error = random.uniform(&q, &foreign).unwrap_err().to_string();
    assert!(error.contains("context"), "{error}");
    assert_eq!(random.position(), 0);

    random.seek(u64::MAX - 2);
    let wide = Buffer::<u64>::zeroed(&q, 1).unwrap();
    let words = ["`uniform`", "past `u64::MAX`"];
    assert_refused(random.uniform(&q, &wide), ErrorKind::InvalidInput, &words);
    let last = Buffer::<u32>::zeroed(&q, 2).unwrap();
    random.uniform(&q, &last).unwrap();
    assert_eq!(last.get(&q, 1).unwrap(), model::uint(SEED, u64::MAX - 1));
    assert_refused(random.uniform(&q, &last), ErrorKind::InvalidInput, &words);
    assert_eq!(random.position(), u64::MAX);
}

/// `moments` are the expected values of the first eight powers.
fn has_moments<T: Sample + Real + Into<f64>>(fill: Fill<T>, moments: [f64; 8]) {
    let q = queue();
    let len = if is_simulated() { 1 << 10 } else { 1 << 20 };
    let x = Buffer::<T>::zeroed(&q, len).unwrap();
    if lacks_doubles::<T, _>(&q, || fill(&mut Random::new(1), &q, &x)) {
        return;
    }
    fill(&mut Random::new(1), &q, &x).unwrap();
    let x: Vec<f64> = x.to_vec(&q).unwrap().into_iter().map(T::into).collect();
    let assert_mean = |sum: f64, expected: f64, variance: f64| {
        let error = sum / len as f64 - expected;
        assert!(
            error.abs() < 4.0 * (variance / len as f64).sqrt(),
            "{error}"
        );
    };
    for power in 1..=4 {
        let sum = x.iter().map(|x| x.powi(power as i32)).sum();
        let expected = moments[power - 1];
        assert_mean(sum, expected, moments[2 * power - 1] - expected * expected);
    }
    let mean = moments[0];
    let of_neighbours = x.windows(2).map(|pair| (pair[0] - mean) * (pair[1] - mean));
    assert_mean(of_neighbours.sum(), 0.0, (moments[1] - mean * mean).powi(2));
}

#[test]
fn the_moments_are_those_of_the_distribution() {
    let of_uniform = std::array::from_fn(|below| 1.0 / (below as f64 + 2.0));
    has_moments::<f32>(Random::uniform, of_uniform);
    has_moments::<f64>(Random::uniform, of_uniform);
    let of_normal = [0.0, 1.0, 0.0, 3.0, 0.0, 15.0, 0.0, 105.0];
    has_moments::<f32>(Random::normal, of_normal);
    has_moments::<f64>(Random::normal, of_normal);
}
