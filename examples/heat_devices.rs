//! The heat solver split over all the devices of the best platform. It uses one context and no
//! events.
//!
//! Usage: `heat_devices [SIDE [STEPS]]`. With `POCL_DEVICES="pthread pthread"`, PoCL 3 offers two
//! devices.

#[path = "support/plate.rs"]
mod plate;
#[path = "support/slab.rs"]
mod slab;
mod support;

use focal_runtime::{Context, Device, Queue, cl_kernels};
use slab::Slab;

#[cl_kernels("kernels/heat.cl")]
mod kernels {}

fn heat() -> support::Outcome {
    let n = support::argument(1, "the side", 256, 8..=8192)?;
    let steps = support::argument(2, "the number of steps", 1000, 1..=1 << 30)?;
    let best = Context::new()?.device().clone();
    let mut devices = Device::all()?;
    devices.retain(|device| device.platform() == best.platform());
    let ctx = Context::with_devices(&devices)?;

    // A lone device takes two slabs on two queues, so that there are still halos to exchange.
    let count = devices.len().clamp(2, n - 2);
    let mut slabs: Vec<Slab> = Vec::new();
    for index in 0..count {
        let device = &devices[index % devices.len()];
        let rows = slab::rows(n, index, count);
        println!("rows {rows:?} on {device}");
        let queue = Queue::builder(&ctx).device(device).build()?;
        slabs.push(Slab::new(queue, n, rows)?);
    }

    for _ in 0..steps {
        for slab in &mut slabs {
            slab.step()?;
        }
        for (upper, lower) in slabs.iter().zip(&slabs[1..]) {
            let upper_edge = upper.row(upper.height)?;
            let upper_halo = upper.row(upper.height + 1)?;
            let lower_halo = lower.row(0)?;
            let lower_edge = lower.row(1)?;
            lower_halo.copy_from(&lower.queue, &upper_edge)?;
            upper_halo.copy_from(&upper.queue, &lower_edge)?;
        }
    }

    let mut field = Vec::new();
    for slab in &slabs {
        field.extend(slab.to_vec()?);
    }
    slab::check(ctx.queue(), n, steps, &field)
}

fn main() -> std::process::ExitCode {
    support::run(heat)
}
