//! What guards cost on usual kernels, with Oclgrind's time beside it.
//!
//! `FOCAL_BENCH_OCLGRIND` names a folder with Oclgrind's `.icd` file. This program then runs itself
//! on that, with small data.

#[allow(dead_code, reason = "the main benchmark uses the rest")]
#[path = "../../times.rs"]
mod times;
mod work;

use std::env;
use std::process::Command;
use std::time::Instant;

use focal_runtime::{BuildOptions, Context, DeviceKind, DynKernel, Program, Queue};
use times::{Times, three_digits};
use work::Work;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const SOURCE: &str = include_str!("../../../guards.cl");
const ROUNDS: usize = 31;
/// The launches that are timed together, with one wait at their end.
const BATCH: usize = 4;

fn seconds(q: &Queue, work: &Work, kernel: &DynKernel, launches: usize) -> Outcome<f64> {
    let start = Instant::now();
    for _ in 0..launches {
        (work.launch)(q, kernel)?;
    }
    q.finish()?;
    Ok(start.elapsed().as_secs_f64() / launches as f64)
}

/// Requires all the builds to give the same results. This also warms each up.
fn compare(q: &Queue, work: &Work, builds: &[DynKernel]) -> Outcome<()> {
    let mut results: Vec<Vec<u32>> = vec![];
    for kernel in builds {
        work.output.fill(q, 0)?;
        (work.launch)(q, kernel)?;
        results.push(work.output.to_vec(q)?);
    }
    let is_blank = results[0].iter().all(|&bits| bits == 0);
    if is_blank || results.iter().any(|result| *result != results[0]) {
        return Err(format!(
            "the builds of `{}` give no results, or different ones",
            work.kernel
        )
        .into());
    }
    Ok(())
}

/// Prints the seconds that one step of each plain kernel takes.
fn simulate(ctx: &Context) -> Outcome<()> {
    let q = ctx.queue();
    let program = Program::from_source(ctx, SOURCE, &BuildOptions::new())?;
    for make in work::ALL {
        let work = make(&q, 1 << 16)?;
        let time = seconds(&q, &work, &program.kernel(work.kernel)?, 1)?;
        println!("{}", time / work.steps as f64);
    }
    Ok(())
}

/// What `simulate` prints on Oclgrind. It is empty if there is no Oclgrind.
fn oclgrinds_steps() -> Outcome<Vec<f64>> {
    let Some(folder) = env::var_os("FOCAL_BENCH_OCLGRIND") else {
        return Ok(vec![]);
    };
    let output = Command::new(env::current_exe()?)
        .arg("simulate")
        .env("OCL_ICD_VENDORS", folder)
        .env("FOCAL_DEVICE", "oclgrind")
        .output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let text = String::from_utf8(output.stdout)?;
    Ok(text.lines().map(str::parse).collect::<Result<_, _>>()?)
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

fn row(cells: [&str; 2], ratios: [Option<f64>; 3]) {
    let ratios = ratios.map(|ratio| ratio.map_or(String::new(), three_digits));
    println!("| {} | {} |", cells.join(" | "), ratios.join(" | "));
}

fn main() -> Outcome<()> {
    let ctx = Context::new()?;
    if env::args().nth(1).as_deref() == Some("simulate") {
        return simulate(&ctx);
    }
    let q = ctx.queue();
    let size: usize = if ctx.device().kind() == DeviceKind::Cpu {
        1 << 22
    } else {
        1 << 26
    };
    let simulated = oclgrinds_steps()?;
    let guarded = BuildOptions::new().guarded();
    let mut programs: Vec<Program> = vec![];
    for options in [
        BuildOptions::new(),
        guarded.clone(),
        guarded.define("UNPROVED", 1),
    ] {
        programs.push(Program::from_source(&ctx, SOURCE, &options)?);
    }

    println!("{}\n", ctx.device());
    println!(
        "| Kernel | Plain | Guarded | With nothing proved | Oclgrind |\n|---|--:|--:|--:|--:|"
    );
    let mut columns: [Vec<f64>; 3] = Default::default();
    for (index, make) in work::ALL.iter().enumerate() {
        let work = make(&q, size)?;
        let builds = programs.iter().map(|program| program.kernel(work.kernel));
        let builds = builds.collect::<Result<Vec<DynKernel>, _>>()?;
        compare(&q, &work, &builds)?;
        let times = Times::take(builds.len(), ROUNDS, |build| {
            seconds(&q, &work, &builds[build], BATCH)
        })?;
        let step = times.median(0) / work.steps as f64;
        let ratios = [
            Some(times.ratio(1).recip()),
            Some(times.ratio(2).recip()),
            simulated.get(index).map(|simulated| simulated / step),
        ];
        row([work.kernel, &times.cell(0)], ratios);
        for (column, ratio) in columns.iter_mut().zip(ratios) {
            column.extend(ratio);
        }
    }
    let means = columns.map(|column| (!column.is_empty()).then(|| geometric_mean(&column)));
    row(["Geometric mean", ""], means);
    small_launch(&q, &programs)
}

/// What a guarded launch costs beyond its kernel: the read of its record.
fn small_launch(q: &Queue, programs: &[Program]) -> Outcome<()> {
    let work = work::gather(q, 128)?;
    let builds = [
        programs[0].kernel(work.kernel)?,
        programs[1].kernel(work.kernel)?,
    ];
    compare(q, &work, &builds)?;
    let times = Times::take(2, ROUNDS, |build| seconds(q, &work, &builds[build], 500))?;
    println!(
        "\nA small launch takes {} plain, and {} guarded.",
        times.cell(0),
        times.cell(1)
    );
    Ok(())
}
