//! The candidates of a search that has ended, in order.

use std::time::Duration;

use focal_runtime::Device;

use crate::candidate::{Candidate, Outcome};
use crate::results::Record;
use crate::settings::Settings;
use crate::space::{Point, Space};

/// The results of a search that has a winner.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    pub(super) title: String,
    /// That of the space, if it is known.
    pub(super) size: Option<usize>,
    /// The finalists and then the other right ones, each by time, and then the rest.
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) reference: Candidate,
    pub(crate) evaluations: usize,
    /// Whether no output was compared, and no test of the user's ran.
    pub(crate) is_unchecked: bool,
}

fn candidate(space: &Space<'_>, record: &Record, point: Point, outcome: &Outcome) -> Candidate {
    let in_finals = record.finalists.iter().find(|(own, _)| *own == point);
    Candidate {
        config: space.config(point),
        outcome: match in_finals {
            Some(&(_, time)) => Ok(time),
            None => outcome.clone(),
        },
        is_finalist: in_finals.is_some(),
    }
}

pub(super) fn candidates(space: &Space<'_>, record: &Record) -> Vec<Candidate> {
    let place = |point: Point| record.finalists.iter().position(|(own, _)| *own == point);
    let mut evaluations: Vec<_> = record.evaluations.iter().collect();
    evaluations.sort_by_key(|(point, outcome)| {
        let time = outcome.as_ref().copied().unwrap_or(Duration::MAX);
        (place(*point).unwrap_or(usize::MAX), time, *point)
    });
    evaluations
        .into_iter()
        .map(|(point, outcome)| candidate(space, record, *point, outcome))
        .collect()
}

impl Report {
    /// None if no candidate is right.
    pub(crate) fn new(
        settings: &Settings,
        device: &Device,
        space: &Space<'_>,
        record: &Record,
        evaluations: usize,
    ) -> Option<Self> {
        record.finalists.first()?;
        let (reference, time) = record.right().min()?;
        Some(Self {
            title: format!("{} on {}", settings.name.escape_debug(), device.name()),
            size: space.size(),
            candidates: candidates(space, record),
            reference: candidate(space, record, reference, &Ok(time)),
            evaluations,
            is_unchecked: false,
        })
    }

    pub(crate) fn winner(&self) -> &Candidate {
        &self.candidates[0]
    }

    /// How many times as fast as the reference a right candidate is.
    pub(crate) fn gain(&self, candidate: &Candidate) -> Option<f64> {
        // A coarse clock can give a short launch no time at all.
        let time = |of: &Candidate| Some(of.time()?.max(Duration::from_nanos(1)));
        Some(time(&self.reference)?.div_duration_f64(time(candidate)?))
    }
}
