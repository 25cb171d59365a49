//! `y += a * x` on the best device, over a prime number of items.
//!
//! Usage: `saxpy [ITEMS]`

mod support;

use focal_runtime::{Buffer, Context, cl_kernels};

#[cl_kernels("kernels/*.cl")]
mod kernels {}

fn saxpy() -> support::Outcome {
    let n = support::argument(1, "the number of items", 1_000_003, 0..=1 << 28)?;
    let a = 2.0;
    let ctx = Context::new()?;
    let q = ctx.queue();
    let saxpy = kernels::Saxpy::new(&ctx)?;
    let ramp: Vec<f32> = (0..n).map(|i| i as f32).collect();
    let x = Buffer::from_slice(&q, &ramp)?;
    let y = Buffer::zeroed(&q, n)?;

    saxpy.launch(&q, n, a, &x, &y)?;

    println!("{} over {n} items on {}", saxpy.signature(), ctx.device());
    let error = support::max_error(y.to_vec(&q)?, ramp.iter().map(|x| a * x));
    support::verdict("saxpy", error, 0.0)
}

fn main() -> std::process::ExitCode {
    support::run(saxpy)
}
