//! Heat spreading through a square plate, checked against the exact solution.
//!
//! Usage: `heat [SIDE [STEPS]]`. It prints a profile, and draws the field in `target/heat.png`.

#[path = "support/plate.rs"]
mod plate;
mod support;

use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Context, NdRange, Queue, cl_kernels};

#[cl_kernels("kernels/heat.cl", functions = ["difference"])]
mod kernels {}

fn heat() -> support::Outcome {
    let n = support::argument(1, "the side", 384, 8..=8192)?;
    let steps = support::argument(2, "the number of steps", 4000, 1..=1 << 30)?;
    let ctx = Context::new()?;
    let q = Queue::builder(&ctx).profiling(true).build()?;
    let diffuse = kernels::Diffuse::new(&ctx)?;
    let plate = kernels::types::Plate {
        width: n as u32,
        rate: plate::RATE,
    };
    let mut now = Buffer::from_slice(&q, &plate::exact(n, 0))?.named("field");
    let mut next = Buffer::zeroed(&q, n * n)?.named("field");
    let changes = Buffer::<f32>::zeroed(&q, n * n)?.named("changes");
    let mut residual = 0.0;

    let interior = NdRange::new([n - 2, n - 2]).offset([1, 1]);
    let progress = report::progress_bar(steps)?;
    for step in 1..=steps {
        diffuse.launch(&q, interior, plate, &now, &next)?;
        std::mem::swap(&mut now, &mut next);
        if step % 100 == 0 || step == steps {
            changes.assign(&q, kernels::Difference, (&now, &next))?;
            residual = changes.max(&q)?.ok_or("the plate has no points")?;
            report::advance(&progress, step, residual);
        }
    }

    let field = now.to_vec(&q)?;
    let before = next.to_vec(&q)?;
    report::finish(&progress, &ctx, n, &field, residual)?;
    let host_residual = support::max_error(field.clone(), before);
    support::verdict("residual", (residual - host_residual).abs(), 0.0)?;
    let error = support::max_error(field, plate::exact(n, steps));
    support::verdict("temperature", error, plate::tolerance(n))
}

fn main() -> std::process::ExitCode {
    support::run(heat)
}

mod report {
    use focal_runtime::Context;
    use indicatif::{ProgressBar, ProgressStyle};

    use crate::support::{Outcome, output};

    pub fn progress_bar(steps: usize) -> Outcome<ProgressBar> {
        let style = ProgressStyle::with_template("{bar:40} step {pos} of {len}, residual {msg}")?;
        Ok(ProgressBar::new(steps as u64).with_style(style))
    }

    pub fn advance(bar: &ProgressBar, step: usize, residual: f32) {
        bar.set_position(step as u64);
        bar.set_message(format!("{residual:.2e}"));
    }

    pub fn finish(
        bar: &ProgressBar,
        ctx: &Context,
        n: usize,
        field: &[f32],
        residual: f32,
    ) -> Outcome {
        bar.finish_and_clear();
        println!(
            "{n} x {n} points, {} steps on {}; residual {residual:.2e}\n",
            bar.position(),
            ctx.device()
        );
        if ctx.device().supports_profiling() {
            println!("{}\n", ctx.profile()?);
        } else {
            println!("This device has no timer, so there is no profile.\n");
        }
        let peak = field
            .iter()
            .fold(f32::MIN_POSITIVE, |peak, t| peak.max(t.abs()));
        // Blue below zero, and through red and yellow to white above it.
        let colour = |x: u32, y: u32| {
            let t = 3.0 * field[y as usize * n + x as usize] / peak;
            image::Rgb([t, t - 1.0, (t - 2.0).max(-t)].map(|level| (255.0 * level) as u8))
        };
        let path = output("heat.png")?;
        image::RgbImage::from_fn(n as u32, n as u32, colour).save(&path)?;
        println!("wrote {}", path.display());
        Ok(())
    }
}
