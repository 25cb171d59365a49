//! The answer of a tuner.

use std::fmt;

use focal_runtime::{AnyLaunch, Event, Queue, Result};

use crate::candidate::Candidate;
use crate::config::Config;
use crate::report::Report;

/// The fastest right variant of a kernel of type `K`, and how the others fared.
///
/// `{}` prints a table of the best candidates, with their gain over the reference.
#[derive(Clone, Debug)]
pub struct Tuned<K> {
    pub(crate) kernel: K,
    pub(crate) launch: AnyLaunch,
    pub(crate) report: Report,
}

impl<K> Tuned<K> {
    /// Enqueues the winner, as your closure has bound it.
    pub fn launch(&self, q: &Queue) -> Result<Event> {
        self.launch.launch(q)
    }

    /// The winner's kernel, for launches with other arguments.
    pub fn kernel(&self) -> &K {
        &self.kernel
    }

    /// The winner's values.
    pub fn config(&self) -> &Config {
        self.report.winner().config()
    }

    /// How many candidates this call has evaluated. It is 0 for a remembered answer.
    pub fn evaluations(&self) -> usize {
        self.report.evaluations
    }

    /// How many times as fast as the reference the winner is.
    pub fn gain(&self) -> f64 {
        self.report.gain(self.report.winner()).unwrap_or(1.0)
    }

    /// The candidate that all others were compared with.
    pub fn reference(&self) -> &Candidate {
        &self.report.reference
    }

    /// All the candidates of the search, also those of earlier runs.
    ///
    /// The winner is first. The other finalists follow, and then the other right ones, each by
    /// time. The rejected ones are last.
    pub fn candidates(&self) -> &[Candidate] {
        &self.report.candidates
    }

    /// The [`candidates`](Self::candidates) as CSV. A column for each parameter is followed by
    /// `verdict`, `nanoseconds`, `gain`, `finalist` and `reason`.
    pub fn csv(&self) -> String {
        self.report.csv()
    }
}

impl<K> fmt::Display for Tuned<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}
