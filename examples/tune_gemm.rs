//! Tunes a tiled matrix product, and checks the winner against the CPU. A second run measures
//! nothing, because the results are in the cache folder. `support/gemm.rs` has the space.
//!
//! Usage: `tune_gemm [SIDE] [EVALUATIONS]`. A CPU builds slowly, so its defaults are small.

#[path = "support/gemm.rs"]
mod gemm;
mod support;

use focal_runtime::{Buffer, Context, DeviceKind, cl_kernels};

#[cl_kernels("kernels/gemm.cl")]
mod kernels {}

/// The CPU computes this many rows of a larger product.
const ROWS_CHECKED: usize = 128;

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
    let [host_a, host_b, host_c] = [2.0, 3.0, 5.0].map(|prime| gemm::matrix(n, prime));
    let a = Buffer::from_slice(&q, &host_a)?;
    let b = Buffer::from_slice(&q, &host_b)?;
    let c = Buffer::from_slice(&q, &host_c)?;

    let tuner = gemm::tuner(n).max_evaluations(budget);
    let tuned = tuner.run(&q, |kernel: &kernels::Gemm, config| {
        kernel.bind(gemm::range(n, config), n as i32, &a, &b, &c)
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
