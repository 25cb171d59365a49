//! Tunes a tiled matrix product, and checks the winner against the CPU. A second run measures
//! nothing, because the results are in the cache folder.
//!
//! Usage: `tune_gemm [SIDE] [EVALUATIONS]`. A CPU builds slowly, so its defaults are small.

mod support;

use focal_runtime::{Buffer, Context, DeviceKind, NdRange, cl_kernels};
use focal_tuner::{Config, Tuner};

#[cl_kernels("kernels/gemm.cl")]
mod kernels {}

/// The CPU computes this many rows of a larger product.
const ROWS_CHECKED: usize = 128;

/// Whether a work-group has a sensible size, and can load each tile in whole rounds.
fn has_fitting_group(config: &Config) -> bool {
    let rows = config["TILE_M"];
    let columns = config["TILE_N"];
    let group = rows / config["ITEM_M"] * columns / config["ITEM_N"];
    let smaller_tile = rows.min(columns) * config["TILE_K"];
    (64..=512).contains(&group) && smaller_tile.is_multiple_of(group)
}

/// Numbers from -1 to 1 with no pattern that a wrong index could hide behind.
fn matrix(n: usize, prime: f64) -> Vec<f32> {
    let entry = |index: usize| (index as f64 * prime.sqrt()).sin() as f32;
    (0..n * n).map(entry).collect()
}

/// One row of `c + a * b`, computed in `f64`.
fn expected_row(a_row: &[f32], b: &[f32], c_row: &[f32]) -> Vec<f32> {
    let mut sums: Vec<f64> = c_row.iter().copied().map(f64::from).collect();
    for (&factor, b_row) in a_row.iter().zip(b.chunks(c_row.len())) {
        for (sum, &other) in sums.iter_mut().zip(b_row) {
            *sum += f64::from(factor) * f64::from(other);
        }
    }
    sums.into_iter().map(|sum| sum as f32).collect()
}

fn tune_gemm() -> support::Outcome {
    let q = Context::new()?.queue();
    let is_gpu = q.device().kind() == DeviceKind::Gpu;
    let n = support::argument(1, "the side", if is_gpu { 2048 } else { 128 }, 32..=16384)?;
    let budget = support::argument(2, "the budget", if is_gpu { 200 } else { 4 }, 1..=1000)?;
    if !n.is_multiple_of(32) {
        return Err(format!("the side must be a multiple of 32, not {n}").into());
    }
    let [host_a, host_b, host_c] = [2.0, 3.0, 5.0].map(|prime| matrix(n, prime));
    let a = Buffer::from_slice(&q, &host_a)?;
    let b = Buffer::from_slice(&q, &host_b)?;
    let c = Buffer::from_slice(&q, &host_c)?;

    let tuned = Tuner::new("gemm")
        .parameter("TILE_M", [32, 64, 128])
        .parameter("TILE_N", [32, 64, 128])
        .parameter("TILE_K", [8, 16, 32])
        .parameter("ITEM_M", [2, 4, 8])
        .parameter("ITEM_N", [2, 4, 8])
        .restrict(has_fitting_group)
        .restrict(|config| n.is_multiple_of(config["TILE_M"].max(config["TILE_N"])))
        .problem(n)
        .max_evaluations(budget)
        .run(&q, |gemm: &kernels::Gemm, config| {
            // The kernel declares the size of its work-group.
            let range = NdRange::new([n / config["ITEM_N"], n / config["ITEM_M"]]);
            gemm.bind(range, n as i32, &a, &b, &c)
        })?;
    println!("{tuned}");
    std::fs::write(support::output("gemm.csv")?, tuned.csv())?;

    // The kernel adds to `c`, so this is right only if the search has left `c` as it was.
    tuned.launch(&q)?;
    let product = c.to_vec(&q)?;
    let mut got: Vec<f32> = Vec::new();
    let mut expected: Vec<f32> = Vec::new();
    // An odd step meets every row of a tile.
    for row in (0..n).step_by((n / ROWS_CHECKED) | 1) {
        let entries = row * n..(row + 1) * n;
        got.extend(&product[entries.clone()]);
        expected.extend(expected_row(
            &host_a[entries.clone()],
            &host_b,
            &host_c[entries],
        ));
    }
    let error = support::max_error(got, expected);
    support::verdict("the product", error, n as f32 * f32::EPSILON)
}

fn main() -> std::process::ExitCode {
    focal_tuner::enable_build_workers();
    support::run(tune_gemm)
}
