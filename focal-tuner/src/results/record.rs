//! The results of one search.

use std::time::Duration;

use crate::candidate::Outcome;
use crate::space::Point;

#[derive(Default)]
pub(crate) struct Record {
    /// In the order in which they ended. No point has two.
    pub(crate) evaluations: Vec<(Point, Outcome)>,
    /// The fastest first. It is empty until the finals have followed the last evaluation.
    pub(crate) finalists: Vec<(Point, Duration)>,
    /// How long the search has taken, in all its runs.
    pub(crate) spent: Duration,
}

impl Record {
    pub(crate) fn outcome(&self, point: Point) -> Option<&Outcome> {
        let (_, outcome) = self.evaluations.iter().find(|(own, _)| *own == point)?;
        Some(outcome)
    }

    /// It replaces an earlier outcome of the same point.
    pub(crate) fn add(&mut self, point: Point, outcome: Outcome) {
        self.evaluations.retain(|(own, _)| *own != point);
        self.evaluations.push((point, outcome));
        self.finalists.clear();
    }

    /// The right candidates, with their times in the search.
    pub(crate) fn right(&self) -> impl Iterator<Item = (Point, Duration)> {
        let evaluations = self.evaluations.iter();
        evaluations.filter_map(|(point, outcome)| Some((*point, *outcome.as_ref().ok()?)))
    }

    pub(crate) fn best_time(&self) -> Option<Duration> {
        self.right().map(|(_, time)| time).min()
    }
}
