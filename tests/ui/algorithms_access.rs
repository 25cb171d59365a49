// A buffer's access must allow the call.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue, ReadOnly, WriteOnly};

fn mistake(q: &Queue, fixed: &Buffer<f32, ReadOnly>, blind: &Buffer<f32, WriteOnly>) {
    let _ = fixed.sort(q);
    let _ = fixed.inclusive_sum(q, fixed);
    let _ = blind.sum(q);
}

fn main() {}
