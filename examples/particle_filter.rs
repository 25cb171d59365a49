//! A bootstrap particle filter, in `f32` and `f64`, checked against the exact Kalman filter.
//!
//! Usage: `particle_filter [PARTICLES]`
//!
//! The module `smc` plays the part of a library. It knows no kernel, only the interface that its
//! users' monitors have. The particles and their weights never leave the device.

use std::cmp::max_by;
use std::num::NonZeroU32;
use std::process::ExitCode;

use focal_algorithms::Number;
use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, ClFunction, ClType, Context, Real, Result, cl_kernels};

mod smc {
    use focal_algorithms::Number;
    use focal_algorithms::prelude::*;
    use focal_runtime::{Buffer, ClType, Queue, Real, Result, cl_interface};

    /// A kernel that evaluates `dim` functions of each particle.
    #[cl_interface]
    pub struct Monitor<S: ClType, R: ClType> {
        iter: u64,
        dim: u64,
        state: &Buffer<S>,
        /// A row of `dim` results for each particle.
        res: &Buffer<R>,
    }

    /// A weighted sample. There is at least one particle, and the weights add up to 1.
    pub struct Sample<'a, S: ClType, R: ClType> {
        pub state: &'a Buffer<S>,
        pub weights: &'a Buffer<R>,
    }

    /// Any number of monitors, of which one may run in each iteration.
    pub struct Monitors<S: ClType, R: ClType> {
        all: Vec<Monitor<S, R>>,
        dim: usize,
        /// Where each particle's row starts in a monitor's results.
        row_starts: Buffer<u64>,
    }

    impl<S: ClType, R: Number> Monitors<S, R> {
        pub fn new(
            queue: &Queue,
            particles: usize,
            dim: usize,
            all: Vec<Monitor<S, R>>,
        ) -> Result<Self> {
            let row_starts = Buffer::filled(queue, particles, dim as u64)?;
            row_starts.exclusive_sum(queue, &row_starts)?;
            Ok(Self {
                all,
                dim,
                row_starts,
            })
        }

        /// Runs the monitor called `name`, if there is one. It calls `before` with the name, and
        /// `after` with the weighted mean of each of the monitor's functions.
        pub fn evaluate(
            &self,
            queue: &Queue,
            name: Option<&str>,
            iter: u64,
            sample: &Sample<S, R>,
            before: impl FnOnce(&str),
            after: impl FnOnce(&[R]),
        ) -> Result<()> {
            if let Some(monitor) = self.all.iter().find(|monitor| Some(monitor.name()) == name) {
                before(monitor.name());
                let particles = sample.state.len();
                let res = Buffer::zeroed(queue, particles * self.dim)?;
                monitor.launch(queue, particles, iter, self.dim as u64, sample.state, &res)?;
                after(&self.means(queue, &res, sample.weights)?);
            }
            Ok(())
        }

        fn means(&self, queue: &Queue, res: &Buffer<R>, weights: &Buffer<R>) -> Result<Vec<R>> {
            let column = Buffer::zeroed(queue, weights.len())?;
            let mean = |k: usize| {
                res.slice(k..)?.gather(queue, &self.row_starts, &column)?;
                column.dot(queue, weights)
            };
            (0..self.dim).map(mean).collect()
        }
    }

    /// Systematic resampling: picks each particle about as often as its weight says.
    pub struct Resampler<R: ClType> {
        /// Evenly spaced points between 0 and 1, one for each pick.
        points: Buffer<R>,
        running_sums: Buffer<R>,
    }

    impl<R: Real + Number> Resampler<R> {
        pub fn new(queue: &Queue, particles: usize) -> Result<Self> {
            let point = |k: usize| R::from_f64((k as f64 + 0.5) / particles as f64);
            let points: Vec<R> = (0..particles).map(point).collect();
            Ok(Self {
                points: Buffer::from_slice(queue, &points)?,
                running_sums: Buffer::zeroed(queue, particles)?,
            })
        }

        /// For each point, the first particle at which the weights' running sum reaches it.
        pub fn pick(&self, queue: &Queue, weights: &Buffer<R>) -> Result<Buffer<u32>> {
            // Rounding lets these sums dip a little here and there. That can only move a pick
            // among particles whose sums are as good as equal.
            weights.inclusive_sum(queue, &self.running_sums)?;
            // Rounding may leave the last sum below a point. Without that sum, the search gives
            // such a point to the last particle, and never a position beyond it.
            let all_but_last = self.running_sums.slice(..weights.len() - 1)?;
            all_but_last.search_sorted(queue, &self.points)
        }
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
    types(state_type = State<real>),
    functions = ["weight_of", "share"]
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

/// The position's moments, from the means of `(position - origin) / unit` and of its square.
fn estimate<R: Copy + Into<f64>>(means: &[R], origin: f64, unit: f64) -> Moments {
    let mean: f64 = means[0].into();
    let mean_square: f64 = means[1].into();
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

fn filter<R>(ctx: &Context, particles: usize) -> Result<Errors>
where
    R: kernels::Real + Real + Number + From<f32> + Into<f64>,
    kernels::WeightOf: ClFunction<(State<R>,), Output = R>,
    kernels::Share: ClFunction<(R, R), Output = R>,
{
    let q = ctx.queue();
    let [decay, drift, blur] = [DECAY, DRIFT, BLUR].map(R::from);
    let observations = Buffer::from_slice(&q, &OBSERVATIONS.map(R::from))?;
    let advance = kernels::Advance::<R>::new(ctx)?;
    let all = vec![
        smc::Monitor::new(&kernels::Positions::<R>::new(ctx)?, ()),
        smc::Monitor::new(&kernels::Residuals::<R>::new(ctx)?, (&observations, blur)),
    ];
    let monitors = smc::Monitors::new(&q, particles, 2, all)?;
    let resampler = smc::Resampler::new(&q, particles)?;

    let weights = Buffer::<R>::zeroed(&q, particles)?;
    let mut ancestors = Buffer::zeroed(&q, particles)?;
    let mut before = Buffer::zeroed(&q, particles)?;
    let mut after = Buffer::zeroed(&q, particles)?;
    let mut worst = Errors::default();
    for (iter, exact) in (0..).zip(kalman()) {
        let observation = OBSERVATIONS[iter as usize];
        let seen = R::from(observation);
        advance.launch(
            &q, particles, iter, decay, drift, blur, seen, &ancestors, &before, &after,
        )?;
        weights.assign(&q, kernels::WeightOf, (&after,))?;
        let total = weights.sum(&q)?;
        weights.assign(&q, kernels::Share, (&weights, total))?;
        let sample = smc::Sample {
            state: &after,
            weights: &weights,
        };

        // The two monitors take turns, and every third iteration has none.
        let name = [Some("positions"), Some("residuals"), None][iter as usize % 3];
        let announce = |name: &str| print!("  {iter:2} {name}: ");
        let compare = |means: &[R]| {
            let found = if name == Some("residuals") {
                estimate(means, observation.into(), BLUR.into())
            } else {
                estimate(means, 0.0, 1.0)
            };
            println!(
                "mean {:7.4} (exact {:7.4}), variance {:.4} (exact {:.4})",
                found.mean, exact.mean, found.variance, exact.variance
            );
            worst.include(found, exact);
        };
        monitors.evaluate(&q, name, iter, &sample, announce, compare)?;

        ancestors = resampler.pick(&q, &weights)?;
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
