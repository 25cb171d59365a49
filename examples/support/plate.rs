//! The problem that the heat examples solve: a unit square held at 0 on its edges.

use std::f64::consts::PI;

/// See `Plate::rate` in `heat.cl`.
pub const RATE: f32 = 0.2;

/// The plate starts as a sum of these sine modes. Each gives its half waves across and down.
const MODES: [(f64, f64); 3] = [(1.0, 1.0), (3.0, 2.0), (2.0, 5.0)];

/// The exact temperatures on an `n` by `n` grid after `steps` steps.
pub fn exact(n: usize, steps: usize) -> Vec<f32> {
    let spacing = 1.0 / (n - 1) as f64;
    let time = spacing * spacing * f64::from(RATE) * steps as f64;
    let temperature = |index: usize| {
        let x = spacing * (index % n) as f64;
        let y = spacing * (index / n) as f64;
        let mut sum = 0.0;
        for (across, down) in MODES {
            let decay = (-PI * PI * (across * across + down * down) * time).exp();
            sum += (across * PI * x).sin() * (down * PI * y).sin() * decay;
        }
        sum as f32
    };
    (0..n * n).map(temperature).collect()
}

/// The scheme's error falls with the square of the spacing, until rounding takes over.
pub fn tolerance(n: usize) -> f32 {
    (10.0 / (n * n) as f32).max(1e-4)
}
