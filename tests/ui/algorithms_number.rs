// Only numbers have a sum, and only some integers are indices.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

fn mistake(q: &Queue, pairs: &Buffer<[f32; 2]>, x: &Buffer<f32>) {
    let _ = pairs.sum(q);
    let _ = x.argsort::<u8>(q);
}

fn main() {}
