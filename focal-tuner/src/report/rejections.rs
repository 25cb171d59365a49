//! Summing up why candidates were rejected.

use super::ranking::candidates;
use crate::candidate::{Candidate, Verdict};
use crate::results::Record;
use crate::space::Space;

/// A new line for each verdict but `right`, with its count and its first candidate's reason.
pub(super) fn summary(candidates: &[Candidate]) -> String {
    let mut summary = String::new();
    let mut told: Vec<Verdict> = Vec::new();
    for candidate in candidates {
        let verdict = candidate.verdict();
        let Some(reason) = candidate.reason().filter(|_| !told.contains(&verdict)) else {
            continue;
        };
        told.push(verdict);
        let count = candidates
            .iter()
            .filter(|it| it.verdict() == verdict)
            .count();
        let config = candidate.config();
        let reason = reason.replace('\n', "\n    ");
        summary += &format!("\n{count} {verdict}, such as {config}: {reason}");
    }
    summary
}

pub(crate) fn no_right_candidate(space: &Space<'_>, record: &Record) -> String {
    let count = record.evaluations.len();
    let reasons = summary(&candidates(space, record));
    let mut message = format!("no candidate is right, of {count} tried:{reasons}");
    if space.size() != Some(count) {
        message += "\nThe reference is looked for in the order of the values, so put those of a \
                    working configuration first.";
    }
    message
}
