//! A bootstrap particle filter, in `f32` and `f64`, checked against the exact Kalman filter.
//!
//! Usage: `particle_filter [PARTICLES]`
//!
//! The module `smc` plays the part of a library. It knows no kernel, only the interface that its
//! users' monitors have.

use std::cmp::max_by;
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
        /// Runs the monitor called `name`, if there is one. It calls `before` with the name, and
        /// `after` with the results.
        pub fn evaluate(
            &self,
            queue: &Queue,
            name: Option<&str>,
            iter: u64,
            state: &Buffer<S>,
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
        let mut index = 0;
        let mut reached = weights[0];
        let mut picked = Vec::new();
        for k in 0..weights.len() {
            while reached < (k as f64 + 0.5) * step && index + 1 < weights.len() {
                index += 1;
                reached += weights[index];
            }
            picked.push(index as u32);
        }
        picked
    }
}

/// One particle. The kernels know it as `state_type`.
#[derive(Clone, Copy, ClType)]
#[repr(C)]
struct State<R> {
    position: R,
    weight: R,
}

#[cl_kernels(
    "kernels/particle_filter/*.cl",
    generic(real = [f32, f64]),
    types(state_type = State<real>)
)]
mod kernels {}

const DECAY: f32 = 0.875;
const DRIFT: f32 = 0.5;
const BLUR: f32 = 0.75;
const OBSERVATIONS: [f32; 15] = [
    0.4, 0.9, 0.3, 1.2, 1.6, 0.8, 1.1, 0.2, -0.5, -0.1, -0.9, -1.3, -0.6, 0.1, -0.4,
];

#[derive(Clone, Copy, Default)]
struct Moments {
    mean: f64,
    variance: f64,
}

/// The exact moments after each observation, for a start at zero.
fn kalman() -> Vec<Moments> {
    let [decay, drift, blur] = [DECAY, DRIFT, BLUR].map(f64::from);
    let mut now = Moments::default();
    let mut all = Vec::new();
    for observation in OBSERVATIONS {
        let mean = decay * now.mean;
        let variance = decay * decay * now.variance + drift * drift;
        let gain = variance / (variance + blur * blur);
        now = Moments {
            mean: mean + gain * (f64::from(observation) - mean),
            variance: (1.0 - gain) * variance,
        };
        all.push(now);
    }
    all
}

/// The position's moments, from a monitor's results. Each particle has a row that holds
/// `(position - origin) / unit` and its square.
fn estimate<R: Copy + Into<f64>>(rows: &[R], weights: &[f64], origin: f64, unit: f64) -> Moments {
    let total: f64 = weights.iter().sum();
    let mut mean = 0.0;
    let mut mean_square = 0.0;
    for (row, weight) in rows.chunks(2).zip(weights) {
        mean += row[0].into() * weight / total;
        mean_square += row[1].into() * weight / total;
    }
    Moments {
        mean: origin + unit * mean,
        variance: unit * unit * (mean_square - mean * mean),
    }
}

/// The largest errors so far.
#[derive(Default)]
struct Errors {
    /// In standard deviations.
    mean: f64,
    /// As a share of the exact variance.
    variance: f64,
}

impl Errors {
    fn include(&mut self, found: Moments, exact: Moments) {
        let mean = (found.mean - exact.mean) / exact.variance.sqrt();
        let variance = found.variance / exact.variance - 1.0;
        // Unlike `f64::max`, this keeps a NaN.
        self.mean = max_by(self.mean, mean.abs(), f64::total_cmp);
        self.variance = max_by(self.variance, variance.abs(), f64::total_cmp);
    }
}

fn filter<R: kernels::Real + From<f32> + Into<f64>>(
    ctx: &Context,
    particles: usize,
) -> Result<Errors> {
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
    let mut before = Buffer::zeroed(&q, particles)?;
    let mut after = Buffer::zeroed(&q, particles)?;
    let mut worst = Errors::default();
    for (iter, exact) in (0..).zip(kalman()) {
        let observation = OBSERVATIONS[iter as usize];
        let seen = R::from(observation);
        advance.launch(
            &q, particles, iter, decay, drift, blur, seen, &ancestors, &before, &after,
        )?;
        let weights: Vec<f64> = after
            .to_vec(&q)?
            .iter()
            .map(|particle| particle.weight.into())
            .collect();

        // The two monitors take turns, and every third iteration has none.
        let name = [Some("positions"), Some("residuals"), None][iter as usize % 3];
        let announce = |name: &str| print!("  {iter:2} {name}: ");
        let compare = |rows: &[R]| {
            let found = if name == Some("residuals") {
                estimate(rows, &weights, observation.into(), BLUR.into())
            } else {
                estimate(rows, &weights, 0.0, 1.0)
            };
            println!(
                "mean {:7.4} (exact {:7.4}), variance {:.4} (exact {:.4})",
                found.mean, exact.mean, found.variance, exact.variance
            );
            worst.include(found, exact);
        };
        monitors.evaluate(&q, name, iter, &after, announce, compare)?;

        ancestors.write(&q, &smc::resample(&weights))?;
        std::mem::swap(&mut before, &mut after);
    }
    Ok(worst)
}

fn report(
    precision: &str,
    particles: usize,
    filter: impl FnOnce() -> Result<Errors>,
) -> Result<bool> {
    // Both errors have a standard deviation of about 2 / √N.
    let tolerance = 10.0 / (particles as f64).sqrt();
    println!("{particles} particles in {precision}");
    let Errors { mean, variance } = filter()?;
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
    if ctx.device().has_extension("cl_khr_fp64") {
        agree &= report("f64", particles, || filter::<f64>(&ctx, particles))?;
    } else {
        println!("This device has no double precision, so there is no run in f64.");
    }
    Ok(if agree {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
