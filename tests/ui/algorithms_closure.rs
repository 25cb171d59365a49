// A Rust closure can't run on a device.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

fn mistake(q: &Queue, x: &Buffer<f32>) {
    let _ = x.filter(q, |x: f32| x > 0.0);
}

fn main() {}
