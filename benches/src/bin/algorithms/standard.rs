//! The rows in Rust's standard library, on one thread.

use std::hint::black_box;
use std::time::Instant;

use crate::Outcome;
use crate::digest::{Digest, Measurement};
use crate::inputs::Inputs;
use crate::row::{BINS, FACTOR, Row};
use crate::timer::{Timer, seconds_since};

/// Times `call` on a copy of `original`, which is restored before each round.
///
/// There is no warm-up: nothing is built, and the restoring touches the memory.
fn time<T: Copy>(
    timer: Timer,
    original: &[T],
    call: impl Fn(&mut Vec<T>),
    digest: impl Fn(&[T]) -> Digest,
) -> Outcome<Measurement> {
    let mut data: Vec<T> = vec![];
    let seconds = timer.median(|| {
        original.clone_into(&mut data);
        let start = Instant::now();
        call(black_box(&mut data));
        black_box(&data);
        Ok(seconds_since(start))
    })?;
    let digest = digest(&data);
    Ok(Measurement { seconds, digest })
}

fn scan<T: Copy + Default>(input: &[T], out: &mut [T], add: impl Fn(T, T) -> T) {
    let mut total = T::default();
    for (out, &element) in out.iter_mut().zip(input) {
        total = add(total, element);
        *out = total;
    }
}

fn count_into_bins(fractions: &[f32], counts: &mut [u32]) {
    for fraction in fractions {
        counts[(fraction * BINS as f32) as usize] += 1;
    }
}

fn axpy(x: &[f32], y: &mut [f32]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y += FACTOR * x;
    }
}

pub fn measure(row: Row, inputs: &Inputs, timer: Timer) -> Outcome<Measurement> {
    match row {
        Row::Copy => {
            let keys = inputs.keys();
            let call = |out: &mut Vec<u32>| out.copy_from_slice(keys);
            time(timer, &vec![0; keys.len()], call, Digest::of_words)
        }
        Row::Sum => {
            let steps = inputs.steps();
            let call = |out: &mut Vec<f32>| out[0] = black_box(steps).iter().sum();
            time(timer, &[0.0], call, Digest::of_floats)
        }
        Row::Scan => {
            let keys = inputs.keys();
            let call = |out: &mut Vec<u32>| scan(keys, out, u32::wrapping_add);
            time(timer, keys, call, Digest::of_words)
        }
        Row::ScanFloats => {
            let steps = inputs.steps();
            let call = |out: &mut Vec<f32>| scan(steps, out, |total, step| total + step);
            time(timer, steps, call, Digest::of_floats)
        }
        Row::Filter => {
            let call = |keys: &mut Vec<u32>| keys.retain(|key| key % 2 == 1);
            time(timer, inputs.keys(), call, Digest::of_words)
        }
        Row::Histogram => {
            let fractions = inputs.fractions();
            let call = |counts: &mut Vec<u32>| count_into_bins(fractions, counts);
            time(timer, &[0; BINS], call, Digest::of_words)
        }
        Row::Sort => {
            let call = |keys: &mut Vec<u32>| keys.sort_unstable();
            time(timer, inputs.keys(), call, Digest::of_words)
        }
        Row::SortPairs => {
            let pairs: Vec<(u32, u32)> = inputs.keys().iter().copied().zip(0..).collect();
            let call = |pairs: &mut Vec<(u32, u32)>| pairs.sort_by_key(|&(key, _)| key);
            let digest = |pairs: &[(u32, u32)]| Digest::of_pairs(pairs.iter().copied());
            time(timer, &pairs, call, digest)
        }
        Row::Assign => {
            let x = inputs.steps();
            let call = |y: &mut Vec<f32>| axpy(x, y);
            time(timer, inputs.fractions(), call, Digest::of_floats)
        }
        Row::Uniform | Row::Normal => Err("the standard library has no random numbers".into()),
    }
}
