//! Builds and runs 5,000 variants of one kernel. It fails if there are more threads at the end than
//! after the first tenth, or if the resident memory has grown by more than 25%. Linux only.
//!
//! Usage: `variants [COUNT]`.

use focal_runtime::{Buffer, BuildOptions, Context, cl_kernels};

#[cl_kernels("variant.cl")]
mod kernels {}

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Copy)]
struct Usage {
    resident_kib: u64,
    threads: u64,
}

fn status_field(name: &str) -> Outcome<u64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let (_, rest) = status
        .split_once(name)
        .ok_or("the process's status lacks a field")?;
    Ok(rest.split_whitespace().next().unwrap_or_default().parse()?)
}

fn main() -> Outcome {
    let count: u32 = std::env::args()
        .nth(1)
        .map_or(Ok(5000), |text| text.parse())?;
    let per_tenth = count.div_ceil(10);
    let ctx = Context::new()?;
    let q = ctx.queue();
    let out = Buffer::zeroed(&q, 1)?;
    let mut usages: Vec<Usage> = Vec::new();
    for tenth in 1..=10 {
        let done = tenth * per_tenth;
        for value in done - per_tenth..done {
            let options = BuildOptions::new().define("VALUE", value);
            kernels::Variant::with_options(&ctx, &options)?.launch(&q, 1, &out)?;
            if out.to_vec(&q)? != [value] {
                return Err(format!("variant {value} gave a wrong result").into());
            }
        }
        let resident_kib = status_field("VmRSS:")?;
        let threads = status_field("Threads:")?;
        println!("{done} variants: {resident_kib} KiB resident, {threads} threads");
        usages.push(Usage {
            resident_kib,
            threads,
        });
    }

    let growth = usages[9].resident_kib as f64 / usages[0].resident_kib as f64;
    println!(
        "{growth:.3} times the memory after the first tenth, on {}",
        ctx.device()
    );
    if growth > 1.25 || usages[9].threads > usages[0].threads {
        return Err("the process grew".into());
    }
    Ok(())
}
