//! Tunes `kernels/gemm.cl` with focal-tuner and with Kernel Tuner, each from empty caches.
//!
//! Usage: `tuner PYTHON [SIDE]`, where that Python has Kernel Tuner and pyopencl. Kernel Tuner's own
//! times say which candidates are good, for both tuners.

mod focal;
mod run;

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::process::Command;

use focal_runtime::Context;
use run::{Run, runs_of};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
/// The kernel's time for each configuration.
type Times<'a> = BTreeMap<&'a str, f64>;

/// A candidate is good if it takes at most this many times as long as the best.
const GOOD: f64 = 1.05;
const SEEDS: u64 = 5;
const SMALL_BUDGET: usize = 60;

fn main() -> Outcome<()> {
    focal_tuner::enable_build_workers();
    let arguments: Vec<String> = env::args().skip(1).collect();
    match &arguments.iter().map(String::as_str).collect::<Vec<&str>>()[..] {
        ["--search", side, seed, budget] => {
            focal::search(side.parse()?, seed.parse()?, budget.parse().ok())
        }
        [python] => compare(python, "2048"),
        [python, side] => compare(python, side),
        _ => Err("usage: tuner PYTHON [SIDE]".into()),
    }
}

fn compare(python: &str, side: &str) -> Outcome<()> {
    // Any other side leaves out tiles, and some of Kernel Tuner's strategies then never end.
    if !side.parse::<usize>()?.is_multiple_of(128) {
        return Err(format!("the side must be a multiple of 128, not {side}").into());
    }
    // Khronos's loader cuts a variable short, so no child may inherit from after our first context.
    let mut runs: Vec<Run> = Vec::new();
    for budget in ["all".to_owned(), SMALL_BUDGET.to_string()] {
        for seed in 0..SEEDS {
            let mut search = Command::new(env::current_exe()?);
            search.args(["--search", side, &seed.to_string(), &budget]);
            runs.extend(runs_of(&mut search)?);
        }
    }
    let mut peer = Command::new(python);
    peer.envs(env::vars_os());
    let device = Context::new()?.device().clone();
    let folder = env!("CARGO_MANIFEST_DIR");
    peer.arg(format!("{folder}/peers/with_kernel_tuner.py"));
    peer.args([&format!("{folder}/../kernels/gemm.cl"), side, device.name()]);
    let peer_runs = runs_of(&mut peer)?;

    let whole = peer_runs.first().ok_or("Kernel Tuner printed nothing")?;
    let times: Times<'_> = whole
        .steps
        .iter()
        .map(|step| (step.config.as_str(), step.milliseconds))
        .collect();
    let own: BTreeSet<&str> = runs[0].steps.iter().map(|it| it.config.as_str()).collect();
    if !own.iter().eq(times.keys()) {
        return Err("the two tuners have searched different spaces".into());
    }
    println!("{device}, driver {}, side {side}", device.driver_version());
    print_table(
        &runs.iter().chain(&peer_runs).collect::<Vec<&Run>>(),
        &times,
    );
    Ok(())
}

fn print_table(runs: &[&Run], times: &Times<'_>) {
    let best = times.values().copied().fold(f64::INFINITY, f64::min);
    let is_good = |config: &str| times[config] <= GOOD * best;
    let good = times.keys().filter(|config| is_good(config)).count();
    let count = times.len();
    println!("{good} of {count} candidates are within 5% of the best, which takes {best:.3} ms\n");

    println!("| Search | Runs | Seconds to a good one | Seconds in all | Winner ÷ best |");
    println!("|---|--:|--:|--:|--:|");
    let until_good = |run: &Run| {
        let good = run.steps.iter().filter(|step| is_good(&step.config));
        good.map(|step| step.end).fold(f64::INFINITY, f64::min)
    };
    for alike in runs.chunk_by(|a, b| a.label == b.label) {
        println!(
            "| {} | {} | {} | {} | {} |",
            alike[0].label,
            alike.len(),
            spread(alike, 1, until_good),
            spread(alike, 1, |run| run.seconds),
            spread(alike, 2, |run| times[run.winner.as_str()] / best),
        );
    }
}

/// The median of a figure, and its range if there are several runs.
fn spread(runs: &[&Run], digits: usize, figure: impl Fn(&Run) -> f64) -> String {
    let mut figures: Vec<f64> = runs.iter().map(|run| figure(run)).collect();
    figures.sort_by(f64::total_cmp);
    let median = figures[figures.len() / 2];
    match figures[..] {
        [least, .., most] => format!("{median:.digits$} ({least:.digits$} to {most:.digits$})"),
        _ => format!("{median:.digits$}"),
    }
}
