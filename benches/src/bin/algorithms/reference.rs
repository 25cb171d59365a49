//! The right result of each row.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::thread;

use crate::Outcome;
use crate::digest::{Digest, checksum};
use crate::inputs::Inputs;
use crate::row::Row;
use crate::standard;
use crate::timer::Timer;

/// Sorts `element(key, index)` of all the keys. Each thread takes one range of keys, and so gives
/// one part of the result.
fn sorted_parts<T: Ord + Send>(
    keys: &[u32],
    element: impl Fn(u32, u32) -> T + Sync,
) -> Vec<Vec<T>> {
    let parts = thread::available_parallelism().map_or(1, NonZero::get) as u64;
    let sort_part = |part: u64| {
        let mut elements: Vec<T> = vec![];
        for (&key, index) in keys.iter().zip(0..) {
            if (u64::from(key) * parts) >> 32 == part {
                elements.push(element(key, index));
            }
        }
        elements.sort_unstable();
        elements
    };
    thread::scope(|scope| {
        let spawn = |part| scope.spawn(move || sort_part(part));
        let threads: Vec<_> = (0..parts).map(spawn).collect();
        let results = threads.into_iter().map(|thread| thread.join());
        results
            .map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)))
            .collect()
    })
}

pub fn digest(row: Row, inputs: &Inputs) -> Outcome<Digest> {
    Ok(match row {
        Row::Sort => {
            let parts = sorted_parts(inputs.keys(), |key, _| key);
            Digest::Checksums(vec![checksum(parts.into_iter().flatten())])
        }
        Row::SortPairs => {
            // The index breaks ties, as a stable sort does.
            let parts = sorted_parts(inputs.keys(), |key, index| (key, index));
            Digest::of_pairs(parts.iter().flatten().copied())
        }
        Row::Uniform => Digest::Moments([1.0 / 2.0, 1.0 / 3.0, 1.0 / 4.0]),
        Row::Normal => Digest::Moments([0.0, 1.0, 0.0]),
        _ => standard::measure(row, inputs, Timer { seconds: 0.0 })?.digest,
    })
}
