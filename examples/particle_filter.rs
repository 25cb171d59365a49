//! A bootstrap particle filter, in `f32` and `f64`, checked against the exact Kalman filter.
//!
//! Its one argument, which is optional, is the number of particles.
//!
//! The module `smc` plays a library: it knows no kernel, only the interface that its users' monitors have.

use std::num::NonZeroU32;
use std::process::ExitCode;

use focal_runtime::{Buffer, ClType, Context, Result, cl_kernels};

mod smc {
    use focal_runtime::{Buffer, ClType, Queue, Result, cl_interface};

    /// A kernel that evaluates `dim` functions of each particle.
    #[cl_interface]
    pub struct Monitor<S: ClType, R: ClType> {
        iter: u64,
        dim: u64,
        state: &Buffer<S>,
        /// A row of `dim` results for each particle.
        res: &Buffer<R>,
    }

    /// Any number of monitors, of which one may run in each iteration.
    pub struct Monitors<S: ClType, R: ClType> {
        pub all: Vec<Monitor<S, R>>,
        pub dim: usize,
    }

    impl<S: ClType, R: ClType> Monitors<S, R> {
        /// Runs the monitor called `name`, if there is one, between two hooks. The second gets the results.
        pub fn evaluate(
            &self,
            queue: &Queue,
            name: Option<&str>,
            (iter, state): (u64, &Buffer<S>),
            before: impl FnOnce(&str),
            after: impl FnOnce(&[R]),
        ) -> Result<()> {
            if let Some(monitor) = self.all.iter().find(|monitor| Some(monitor.name()) == name) {
                before(monitor.name());
                let res = Buffer::zeroed(queue, state.len() * self.dim)?;
                monitor.launch(queue, state.len(), iter, self.dim as u64, state, &res)?;
                after(&res.to_vec(queue)?);
            }
            Ok(())
        }
    }

    /// Systematic resampling: picks each index about as often as its share of the weight says.
    pub fn resample(weights: &[f64]) -> Vec<u32> {
        let step = weights.iter().sum::<f64>() / weights.len() as f64;
        let (mut index, mut reached) = (0, weights[0]);
        let pick = |k: usize| {
            while reached < (k as f64 + 0.5) * step && index + 1 < weights.len() {
                index += 1;
                reached += weights[index];
            }
            index as u32
        };
        (0..weights.len()).map(pick).collect()
    }
}

/// One particle. The kernels know it as `state_type`.
#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct State<R> {
    position: R,
    weight: R,
}

#[cl_kernels("kernels/particle_filter/*.cl", generic(real = [f32, f64]), types(state_type = State<real>))]
mod kernels {}

const DECAY: f32 = 0.875;
const DRIFT: f32 = 0.5;
const BLUR: f32 = 0.75;
const OBSERVATIONS: [f32; 15] = [
    0.4, 0.9, 0.3, 1.2, 1.6, 0.8, 1.1, 0.2, -0.5, -0.1, -0.9, -1.3, -0.6, 0.1, -0.4,
];

/// The exact mean and variance after each observation, for a start at zero.
fn kalman() -> Vec<(f64, f64)> {
    let [decay, drift, blur] = [DECAY, DRIFT, BLUR].map(f64::from);
    let (mut mean, mut variance) = (0.0, 0.0);
    let update = |observation: f32| {
        let predicted = decay * decay * variance + drift * drift;
        let gain = predicted / (predicted + blur * blur);
        mean = decay * mean + gain * (f64::from(observation) - decay * mean);
        variance = (1.0 - gain) * predicted;
        (mean, variance)
    };
    OBSERVATIONS.map(update).to_vec()
}

/// The largest errors of the mean, in standard deviations, and of the variance, relative to it.
fn filter<R: kernels::Real + From<f32> + Into<f64>>(
    ctx: &Context,
    particles: usize,
) -> Result<[f64; 2]> {
    let q = ctx.queue();
    let [decay, drift, blur] = [DECAY, DRIFT, BLUR].map(R::from);
    let observations = Buffer::from_slice(&q, &OBSERVATIONS.map(R::from))?;
    let advance = kernels::Advance::<R>::new(ctx)?;
    let monitors = smc::Monitors {
        all: vec![
            smc::Monitor::new(&kernels::Positions::<R>::new(ctx)?, ()),
            smc::Monitor::new(&kernels::Residuals::<R>::new(ctx)?, (&observations, blur)),
        ],
        dim: 2,
    };

    let ancestors = Buffer::zeroed(&q, particles)?;
    let (mut before, mut after) = (
        Buffer::zeroed(&q, particles)?,
        Buffer::zeroed(&q, particles)?,
    );
    let mut worst = [0.0_f64; 2];
    for (iter, (observation, (mean, variance))) in (0..).zip(OBSERVATIONS.into_iter().zip(kalman()))
    {
        let seen = R::from(observation);
        advance.launch(
            &q, particles, iter, decay, drift, blur, seen, &ancestors, &before, &after,
        )?;
        let weights: Vec<f64> = after
            .to_vec(&q)?
            .iter()
            .map(|particle| particle.weight.into())
            .collect();

        let (name, origin, unit) = match iter % 3 {
            0 => (Some("positions"), 0.0, 1.0),
            1 => (Some("residuals"), f64::from(observation), f64::from(BLUR)),
            _ => (None, 0.0, 1.0),
        };
        let announce = |name: &str| print!("  {iter:2} {name}: ");
        let compare = |rows: &[R]| {
            let total: f64 = weights.iter().sum();
            let [first, second] = [0, 1].map(|k| {
                rows.chunks(2)
                    .zip(&weights)
                    .map(|(row, weight)| row[k].into() * weight)
                    .sum::<f64>()
                    / total
            });
            let found = (
                origin + unit * first,
                unit * unit * (second - first * first),
            );
            println!(
                "mean {:7.4} (exact {mean:7.4}), variance {:.4} (exact {variance:.4})",
                found.0, found.1
            );
            let errors = [(found.0 - mean) / variance.sqrt(), found.1 / variance - 1.0];
            // Unlike `f64::max`, this order puts a NaN on top.
            worst = [0, 1].map(|k| std::cmp::max_by(worst[k], errors[k].abs(), f64::total_cmp));
        };
        monitors.evaluate(&q, name, (iter, &after), announce, compare)?;

        ancestors.write(&q, &smc::resample(&weights))?;
        std::mem::swap(&mut before, &mut after);
    }
    Ok(worst)
}

fn report(
    precision: &str,
    particles: usize,
    filter: impl FnOnce() -> Result<[f64; 2]>,
) -> Result<bool> {
    // Both errors have a standard deviation of about 2 / √N.
    let tolerance = 10.0 / (particles as f64).sqrt();
    println!("{particles} particles in {precision}");
    let [mean, variance] = filter()?;
    println!(
        "  error of the mean {mean:.4}, of the variance {variance:.4}; tolerance {tolerance:.4}"
    );
    Ok(mean <= tolerance && variance <= tolerance)
}

fn main() -> Result<ExitCode> {
    let count = std::env::args_os().nth(1).unwrap_or("200000".into());
    // The kernels index ancestors with 32 bits.
    let Some(particles) = count
        .to_str()
        .and_then(|count| count.parse::<NonZeroU32>().ok())
    else {
        eprintln!(
            "{count:?} is no number of particles: give one from 1 to {}",
            u32::MAX
        );
        return Ok(ExitCode::FAILURE);
    };
    let particles = particles.get() as usize;
    let ctx = Context::new()?;
    let mut agree = report("f32", particles, || filter::<f32>(&ctx, particles))?;
    agree &= report("f64", particles, || filter::<f64>(&ctx, particles))?;
    Ok(if agree {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
