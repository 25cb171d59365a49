//! Times focal-algorithms beside CUB, Boost.Compute, pyopencl and the standard library.
//!
//! All get the same inputs and the same device, and each result is checked. The program fails if
//! one is wrong. `--help` lists the arguments.

mod contest;
mod contestant;
mod digest;
mod focal;
mod inputs;
mod options;
mod peer;
mod reference;
mod row;
mod standard;
mod table;
mod timer;
#[allow(dead_code, reason = "the main benchmark uses the rest")]
#[path = "../../times.rs"]
mod times;

use std::env;
use std::process::ExitCode;
use std::slice;

use focal_runtime::{Context, Device, Queue};
use inputs::Inputs;
use options::Options;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A profile covers a whole context, so each row gets its own.
fn print_profiles(device: &Device, options: &Options, inputs: &Inputs) -> Outcome<()> {
    let length = table::length_text(inputs.length);
    for &row in &options.rows {
        let ctx = Context::with_devices(slice::from_ref(device))?;
        let q = Queue::builder(&ctx).profiling(true).build()?;
        focal::measure(&q, row, inputs, options.timer)?;
        let profile = ctx.profile()?.to_string();
        println!("\n{}, {length} elements:\n", row.title());
        println!("```text\n{}\n```", profile.trim_end());
    }
    Ok(())
}

fn run() -> Outcome<()> {
    if env::args().any(|word| word == "--help") {
        println!("{}", options::usage());
        return Ok(());
    }
    peer::save_environment();
    let ctx = Context::new()?;
    let q = ctx.queue();
    let options = Options::parse(env::args().skip(1), ctx.device().kind())?;
    println!("{}\n", ctx.device());
    println!("Median wall time of a call and the wait for it, on 32-bit elements.");

    let mut is_all_right = true;
    for &length in &options.lengths {
        let inputs = Inputs::new(length);
        let table = contest::hold(&q, &options, &inputs)?;
        table.print();
        is_all_right &= table.is_all_right();
        if options.wants_profile {
            print_profiles(ctx.device(), &options, &inputs)?;
        }
    }
    if !is_all_right {
        return Err("some rows failed, or have wrong results".into());
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
