// Two structs of one layout are still two types.
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Queue};

#[focal_runtime::cl_kernels(
    source = "typedef struct { int age; } Cell; typedef struct { int mass; } Body;
              bool is_alive(Cell cell) { return cell.age < 9; }",
    functions = ["is_alive"]
)]
mod kernels {}

fn mistake(q: &Queue, bodies: &Buffer<kernels::types::Body>) {
    let _ = bodies.filter(q, kernels::IsAlive);
}

fn main() {}
