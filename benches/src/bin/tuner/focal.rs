//! Focal's search, in a process of its own.

use std::time::Instant;

use focal_runtime::{Buffer, Context, cl_kernels};
use focal_tuner::Config;

use crate::Outcome;

#[path = "../../../../examples/support/gemm.rs"]
mod gemm;

#[cl_kernels("../kernels/gemm.cl")]
mod kernels {}

/// Searches the whole space, or `budget` candidates, and prints that as `run.rs` describes.
pub fn search(n: usize, seed: u64, budget: Option<usize>) -> Outcome<()> {
    let matrices = [2.0, 3.0, 5.0].map(|prime| gemm::matrix(n, prime));
    let start = Instant::now();
    let q = Context::new()?.queue();
    let [a, b, c] = matrices.map(|matrix| Buffer::from_slice(&q, &matrix));
    let [a, b, c] = [a?, b?, c?];

    let mut calls: Vec<(Config, f64)> = Vec::new();
    let tuned = gemm::tuner(n)
        .seed(seed)
        .max_evaluations(budget.unwrap_or(usize::MAX))
        .run(&q, |kernel: &kernels::Gemm, config| {
            calls.push((config.clone(), start.elapsed().as_secs_f64()));
            kernel.bind(gemm::range(n, config), n as i32, &a, &b, &c)
        })?;
    let seconds = start.elapsed().as_secs_f64();

    let label = match budget {
        Some(budget) => format!("Focal, {budget} evaluations"),
        None => "Focal".to_owned(),
    };
    println!("run\t{label}\t{seconds}\t{}", tuned.config());
    for candidate in tuned.candidates() {
        let config = candidate.config();
        // Its evaluation has ended by the time that the closure gets another configuration.
        let from_its_turn = calls.iter().skip_while(|(other, _)| other != config);
        let next = from_its_turn.into_iter().find(|(other, _)| other != config);
        let end = next.map_or(seconds, |&(_, time)| time);
        let time = candidate.time();
        let milliseconds = time.map_or(f64::INFINITY, |time| time.as_secs_f64() * 1e3);
        println!("step\t{config}\t{end}\t{milliseconds}");
    }
    Ok(())
}
