//! The heat solver split over all the devices of the best platform, in one context and with no events.
//!
//! Usage: `heat_devices [SIDE [STEPS]]`. `POCL_DEVICES="pthread pthread"` makes PoCL 3 offer two devices.

#[path = "support/plate.rs"]
mod plate;
#[path = "support/slab.rs"]
mod slab;
mod support;

use focal_runtime::{Context, Device, Queue, Result, cl_kernels};
use slab::Slab;

#[cl_kernels("kernels/heat.cl")]
mod kernels {}

fn heat() -> support::Outcome {
    let n = support::argument(1, "the side", 256, 8..=8192)?;
    let steps = support::argument(2, "the number of steps", 1000, 1..=1 << 30)?;
    let best = Context::new()?.device().clone();
    let devices: Vec<Device> = Device::all()?
        .into_iter()
        .filter(|device| device.platform() == best.platform())
        .collect();
    let ctx = Context::with_devices(&devices)?;

    // A lone device takes two slabs on two queues, so that there are still halos to exchange.
    let count = devices.len().clamp(2, n - 2);
    let mut slabs: Vec<Slab> = Vec::new();
    for (index, device) in devices.iter().cycle().take(count).enumerate() {
        let rows = slab::rows(n, index, count);
        println!("rows {rows:?} on {device}");
        slabs.push(Slab::new(
            Queue::builder(&ctx).device(device).build()?,
            n,
            rows,
        )?);
    }

    for _ in 0..steps {
        slabs.iter_mut().try_for_each(Slab::step)?;
        for (upper, lower) in slabs.iter().zip(&slabs[1..]) {
            lower
                .row(0)?
                .copy_from(&lower.queue, &upper.row(upper.height)?)?;
            upper
                .row(upper.height + 1)?
                .copy_from(&upper.queue, &lower.row(1)?)?;
        }
    }
    let parts = slabs
        .iter()
        .map(Slab::to_vec)
        .collect::<Result<Vec<Vec<f32>>>>()?;
    slab::check(ctx.queue(), n, steps, &parts.concat())
}

fn main() -> std::process::ExitCode {
    support::run(heat)
}
