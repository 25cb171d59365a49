//! Particles sorted into cells to find their neighbours, checked against brute force.
//!
//! Usage: `cells [PARTICLES]`
//!
//! The neighbour search is the example's own kernel. The library makes, filters and sorts the
//! particles, and finds where each cell starts.

mod support;

use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, Context, cl_kernels};

use kernels::types::Particle;

#[cl_kernels("kernels/cells.cl", functions = ["is_clear", "cell_of"])]
mod kernels {}

const SEED: u64 = 1;
const PARTICLES_PER_CELL: f64 = 8.0;

fn cells() -> support::Outcome {
    let n = support::argument(1, "the number of particles", 50_000, 0..=1 << 22)?;
    let side = (n as f64 / PARTICLES_PER_CELL).cbrt().max(1.0) as i32;
    let cell_count = side.pow(3) as u32;
    let ctx = Context::new()?;
    let q = ctx.queue();
    let nearby_mass = kernels::NearbyMass::new(&ctx)?;

    // Each field of a particle is a float from 0 to 1, so one call fills them all.
    let scattered = Buffer::<Particle>::zeroed(&q, n)?;
    Random::new(SEED).uniform(&q, &scattered.cast::<f32>()?)?;
    let particles = scattered.filter(&q, kernels::IsClear)?;
    let kept = particles.len();

    let cells = Buffer::<u32>::zeroed(&q, kept)?;
    cells.assign(&q, kernels::CellOf, (&particles, side))?;
    cells.sort_pairs(&q, &particles)?;

    // An empty cell starts where the next one does. One more start marks the last cell's end.
    let numbers: Vec<u32> = (0..=cell_count).collect();
    let starts = cells.search_sorted::<u32>(&q, &Buffer::from_slice(&q, &numbers)?)?;

    let masses = Buffer::zeroed(&q, kept)?;
    nearby_mass.launch(&q, kept, side, &starts, &particles, &masses)?;

    println!(
        "kept {kept} of {n} particles, in {cell_count} cells on {}",
        ctx.device()
    );
    let expected = host::filtered_and_sorted(scattered.to_vec(&q)?, side);
    if particles.to_vec(&q)? != expected {
        return Err("the sorted particles are wrong".into());
    }
    if starts.to_vec(&q)? != host::starts(&expected, side) {
        return Err("the cells' starts are wrong".into());
    }
    println!("the sorted particles and the cells' starts equal the host's");
    let error = host::error_of_masses(&masses.to_vec(&q)?, &expected, side);
    support::verdict("nearby mass", error, 2e-5)
}

fn main() -> std::process::ExitCode {
    support::run(cells)
}

/// The same results, computed on the host.
mod host {
    use crate::Particle;
    use crate::support::max_error;

    fn position_of(particle: &Particle) -> [f32; 3] {
        [particle.x, particle.y, particle.z]
    }

    fn cell_of(particle: &Particle, side: i32) -> i32 {
        let [x, y, z] = position_of(particle).map(|along| (along * side as f32) as i32);
        (z * side + y) * side + x
    }

    /// Both this sort and the device's are stable, so they give the same order.
    pub fn filtered_and_sorted(mut particles: Vec<Particle>, side: i32) -> Vec<Particle> {
        let is_outside = |along: f32| !(0.25..=0.75).contains(&along);
        particles.retain(|particle| position_of(particle).into_iter().any(is_outside));
        particles.sort_by_cached_key(|particle| cell_of(particle, side));
        particles
    }

    pub fn starts(sorted: &[Particle], side: i32) -> Vec<u32> {
        let start = |cell: i32| sorted.partition_point(|particle| cell_of(particle, side) < cell);
        (0..=side.pow(3)).map(|cell| start(cell) as u32).collect()
    }

    /// Brute force, which looks at every particle and knows no cells.
    fn nearby_mass(here: &Particle, particles: &[Particle], side: i32) -> f32 {
        let mut sum = 0.0;
        for other in particles {
            let x = f64::from(other.x - here.x);
            let y = f64::from(other.y - here.y);
            let z = f64::from(other.z - here.z);
            let squared = (x * x + y * y + z * z) * f64::from(side * side);
            if squared < 1.0 {
                sum += f64::from(other.mass) * (1.0 - squared);
            }
        }
        sum as f32
    }

    /// Brute force is slow, so this checks at most 500 particles, starting from the last.
    pub fn error_of_masses(masses: &[f32], particles: &[Particle], side: i32) -> f32 {
        let stride = particles.len().div_ceil(500).max(1);
        let sample = (0..particles.len()).rev().step_by(stride);
        max_error(
            sample.clone().map(|i| masses[i]),
            sample.map(|i| nearby_mass(&particles[i], particles, side)),
        )
    }
}
