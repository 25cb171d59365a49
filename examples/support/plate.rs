//! The problem that the heat examples solve: a unit square held at 0 on its edges.

use std::f64::consts::PI;

/// See `Plate::rate` in `heat.cl`.
pub const RATE: f32 = 0.2;

/// The exact temperatures on an `n` by `n` grid after `steps` steps: sine modes, each with its own decay.
pub fn exact(n: usize, steps: usize) -> Vec<f32> {
    let h = 1.0 / (n - 1) as f64;
    let decay = |a: f64, b: f64| {
        (-PI * PI * (a * a + b * b) * h * h * f64::from(RATE) * steps as f64).exp()
    };
    let mode = |i: usize, (a, b): (f64, f64)| {
        (a * PI * h * (i % n) as f64).sin() * (b * PI * h * (i / n) as f64).sin() * decay(a, b)
    };
    (0..n * n)
        .map(|i| {
            [(1.0, 1.0), (3.0, 2.0), (2.0, 5.0)]
                .map(|waves| mode(i, waves))
                .iter()
                .sum::<f64>() as f32
        })
        .collect()
}

/// The scheme's error falls with the square of the spacing, until rounding takes over.
pub fn tolerance(n: usize) -> f32 {
    (10.0 / (n * n) as f32).max(1e-4)
}
