//! Runs the same work through Focal, ocl, opencl3 and raw OpenCL calls, and prints a table.
//!
//! Usage: `focal-benches [PART]...`. Without a part, it runs them all. `FOCAL_DEVICE` chooses the
//! device.

mod library;
mod start;
mod table;
mod times;
mod work;

use work::Bench;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
type Part = (&'static str, fn(&mut Bench) -> Outcome);

const PARTS: [Part; 7] = [
    ("launch", Bench::small_launches),
    ("saxpy", Bench::large_saxpy),
    ("prime", Bench::prime_sizes),
    ("transfer", Bench::transfers),
    ("temporary", Bench::temporaries),
    ("pipeline", Bench::pipelines),
    ("start", |bench| start::starts(&bench.device)),
];

fn main() -> Outcome {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    std::sync::LazyLock::force(&start::ENVIRONMENT);
    let device = focal_runtime::Context::new()?.device().clone();
    if let [flag, name] = &wanted[..]
        && flag == start::CHILD
    {
        return start::child(name, &device);
    }
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!(
            "there is no part `{unknown}`; the parts are {}",
            names.join(", ")
        )
        .into());
    }
    println!("{device}, driver {}\n", device.driver_version());
    table::print_heading();
    let mut bench = Bench::new(&device)?;
    for (name, run) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|part| part == name) {
            run(&mut bench)?;
        }
    }
    Ok(())
}
