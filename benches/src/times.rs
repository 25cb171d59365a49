//! Timing contenders in turn.

use crate::Outcome;

/// The seconds that each contender took in each round.
pub struct Times(Vec<Vec<f64>>);

fn quantile(values: &[f64], at: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * at).round() as usize]
}

impl Times {
    pub fn new(contenders: usize) -> Self {
        Self(vec![Vec::new(); contenders])
    }

    pub fn push(&mut self, contender: usize, seconds: f64) {
        self.0[contender].push(seconds);
    }

    /// Each round times every contender once. A different one goes first each time, so a slow
    /// change in the machine's speed affects all of them alike.
    pub fn take(
        contenders: usize,
        rounds: usize,
        mut time: impl FnMut(usize) -> Outcome<f64>,
    ) -> Outcome<Self> {
        let mut times = Self::new(contenders);
        for round in 0..rounds {
            for turn in 0..contenders {
                let contender = (turn + round) % contenders;
                times.push(contender, time(contender)?);
            }
        }
        Ok(times)
    }

    pub fn median(&self, contender: usize) -> f64 {
        quantile(&self.0[contender], 0.5)
    }

    /// The median, over the rounds, of the first contender's time divided by this one's.
    pub fn ratio(&self, contender: usize) -> f64 {
        let rounds = self.0[0].iter().zip(&self.0[contender]);
        let ratios: Vec<f64> = rounds.map(|(ours, theirs)| ours / theirs).collect();
        quantile(&ratios, 0.5)
    }

    /// The median, and half the interquartile range as a share of it.
    pub fn cell(&self, contender: usize) -> String {
        let times = &self.0[contender];
        let median = self.median(contender);
        let spread = 50.0 * (quantile(times, 0.75) - quantile(times, 0.25)) / median;
        let (value, unit) = if median < 1e-3 {
            (median * 1e6, "µs")
        } else {
            (median * 1e3, "ms")
        };
        format!("{} {unit} ±{spread:.0}%", three_digits(value))
    }
}

pub fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}
