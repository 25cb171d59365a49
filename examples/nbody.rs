//! All-pairs gravity, tiled through local memory and checked against the host.
//!
//! Usage: `nbody [BODIES]`

mod support;

use std::time::Instant;

use focal_runtime::{Buffer, Context, DeviceKind, Float4, Local, NdRange, cl_kernels};

#[cl_kernels("kernels/nbody.cl")]
mod kernels {}

const SOFTENING: f32 = 0.05;

/// Bodies spread evenly through the unit cube, with masses that add up to about 1.
fn cloud(n: usize) -> Vec<Float4> {
    let body = |i: usize| {
        // The multiples of an irrational number have evenly spread fractions.
        let spread = |prime: f64| (i as f64 * prime.sqrt()).fract() as f32;
        let [x, y, z, weight] = [2.0, 3.0, 5.0, 7.0].map(spread);
        Float4::from([x, y, z, (0.5 + weight) / n as f32])
    };
    (0..n).map(body).collect()
}

/// The acceleration of `body`, computed on the host.
fn reference(body: Float4, bodies: &[Float4]) -> [f32; 3] {
    let mut sum = [0.0_f64; 3];
    for other in bodies {
        let apart = [0, 1, 2].map(|d| f64::from(other[d]) - f64::from(body[d]));
        let squared = apart.iter().map(|a| a * a).sum::<f64>() + f64::from(SOFTENING).powi(2);
        let mass = f64::from(other[3]);
        for d in 0..3 {
            sum[d] += apart[d] * mass / squared.powf(1.5);
        }
    }
    sum.map(|a| a as f32)
}

fn nbody() -> support::Outcome {
    let ctx = Context::new()?;
    let q = ctx.queue();
    let default = if ctx.device().kind() == DeviceKind::Gpu {
        200_000
    } else {
        10_000
    };
    let n = support::argument(1, "the number of bodies", default, 1..=1 << 22)?;
    let gravity = kernels::Gravity::new(&ctx)?;
    let tile = gravity.info(ctx.device())?.max_group_size().min(128);
    let host = cloud(n);
    let bodies = Buffer::from_slice(&q, &host)?;
    let acceleration = Buffer::zeroed(&q, n)?;

    let range = NdRange::new(n).local(tile).round_up();
    let step = gravity.bind(
        range,
        n as u32,
        SOFTENING,
        &bodies,
        &acceleration,
        Local::new(tile),
    );
    // A driver may compile at the first launch, so time the second.
    step.launch(&q)?.wait()?;
    let start = Instant::now();
    step.launch(&q)?.wait()?;
    let rate = (n as f64).powi(2) / start.elapsed().as_secs_f64();
    println!(
        "{n} bodies on {}: {rate:.2e} interactions per second",
        ctx.device()
    );

    // The host is slow, so it checks only about 200 bodies, starting from the last.
    let all = acceleration.to_vec(&q)?;
    let mut got = Vec::new();
    let mut expected = Vec::new();
    for i in (0..n).rev().step_by(n.div_ceil(200)) {
        got.extend([all[i][0], all[i][1], all[i][2]]);
        expected.extend(reference(host[i], &host));
    }
    let error = support::max_error(got, expected);
    support::verdict("acceleration", error, 1e-5 + 1e-6 * (n as f32).sqrt())
}

fn main() -> std::process::ExitCode {
    support::run(nbody)
}
