//! How a call is timed. The peers follow the same rules.

use std::time::Instant;

use crate::Outcome;

#[derive(Clone, Copy)]
pub struct Timer {
    /// How long the rounds of one row go on. With 0, there is one round.
    pub seconds: f64,
}

pub fn seconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64()
}

impl Timer {
    /// The first round builds kernels. The others fill the pool and raise the device's clocks.
    pub fn warm_up(self, mut round: impl FnMut() -> Outcome<f64>) -> Outcome<()> {
        round()?;
        let start = Instant::now();
        while seconds_since(start) < self.seconds / 2.0 {
            round()?;
        }
        Ok(())
    }

    /// The median of the seconds that `round` reports.
    pub fn median(self, mut round: impl FnMut() -> Outcome<f64>) -> Outcome<f64> {
        let start = Instant::now();
        let mut times = vec![round()?];
        while !self.has_enough(times.len(), seconds_since(start)) {
            times.push(round()?);
        }
        times.sort_by(f64::total_cmp);
        Ok(times[times.len() / 2])
    }

    /// A slow call gets up to five times as long, to reach five rounds.
    fn has_enough(self, rounds: usize, elapsed: f64) -> bool {
        let patience = if rounds < 5 { 5.0 } else { 1.0 };
        elapsed >= patience * self.seconds
    }
}
