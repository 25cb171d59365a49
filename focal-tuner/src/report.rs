//! A search's results for people: a table, CSV, and why no candidate is right.

use std::fmt::{self, Write};
use std::time::Duration;

use focal_runtime::Device;

use crate::candidate::{Candidate, Verdict};
use crate::config::Config;
use crate::results::Record;
use crate::settings::Settings;
use crate::space::{Point, Space};

const ROWS_SHOWN: usize = 8;

/// The results of a search that has a winner.
#[derive(Clone, Debug)]
pub(crate) struct Report {
    title: String,
    /// That of the space, if it is known.
    size: Option<usize>,
    /// The finalists and then the other right ones, each by time, and then the rest.
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) reference: Candidate,
    pub(crate) evaluations: usize,
}

fn candidate(space: &Space<'_>, record: &Record, point: Point) -> Option<Candidate> {
    let in_finals = record.finalists.iter().find(|(own, _)| *own == point);
    Some(Candidate {
        config: space.config(point),
        outcome: match in_finals {
            Some(&(_, time)) => Ok(time),
            None => record.outcome(point)?.clone(),
        },
        is_finalist: in_finals.is_some(),
    })
}

fn candidates(space: &Space<'_>, record: &Record) -> Vec<Candidate> {
    let place = |point: Point| record.finalists.iter().position(|(own, _)| *own == point);
    let mut evaluations: Vec<_> = record.evaluations.iter().collect();
    evaluations.sort_by_key(|(point, outcome)| {
        let time = outcome.as_ref().copied().unwrap_or(Duration::MAX);
        (place(*point).unwrap_or(usize::MAX), time, *point)
    });
    let points = evaluations.into_iter().map(|(point, _)| *point);
    points
        .filter_map(|point| candidate(space, record, point))
        .collect()
}

/// The rejected candidates by verdict, in the order of each verdict's first.
fn rejected(candidates: &[Candidate]) -> Vec<Vec<&Candidate>> {
    let mut groups: Vec<Vec<&Candidate>> = Vec::new();
    for candidate in candidates
        .iter()
        .filter(|it| it.verdict() != Verdict::Right)
    {
        let has_verdict = |group: &&mut Vec<&Candidate>| group[0].verdict() == candidate.verdict();
        match groups.iter_mut().find(has_verdict) {
            Some(group) => group.push(candidate),
            None => groups.push(vec![candidate]),
        }
    }
    groups
}

/// A line for each verdict but `right`, with its count and one reason.
fn write_rejections(out: &mut impl Write, candidates: &[Candidate]) -> fmt::Result {
    for group in rejected(candidates) {
        let first = group[0];
        let reason = first.reason().unwrap_or_default().replace('\n', "\n    ");
        let count = group.len();
        let verdict = first.verdict();
        let config = first.config();
        write!(out, "\n{count} {verdict}, such as {config}: {reason}")?;
    }
    Ok(())
}

pub(crate) fn no_right_candidate(space: &Space<'_>, record: &Record) -> String {
    let count = record.evaluations.len();
    let mut message = format!("no candidate is right, of {count} tried:");
    // Writing to a string can't fail.
    let _ = write_rejections(&mut message, &candidates(space, record));
    if space.size() != Some(count) {
        message += "\nThe reference is looked for in the order of the values, so put those of a \
                    working configuration first.";
    }
    message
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
        let reference = record.right().map(|(point, _)| point).min()?;
        Some(Self {
            title: format!("{} on {}", settings.name.escape_debug(), device.name()),
            size: space.size(),
            candidates: candidates(space, record),
            reference: candidate(space, record, reference)?,
            evaluations,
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

    pub(crate) fn csv(&self) -> String {
        let mut heading = names(self.reference.config());
        heading.extend(["verdict", "nanoseconds", "gain", "finalist", "reason"].map(String::from));
        let mut lines: Vec<String> = vec![heading.join(",")];
        for candidate in &self.candidates {
            let time = candidate.time().map(|time| time.as_nanos().to_string());
            let gain = self.gain(candidate).map(|gain| format!("{gain:.4}"));
            let mut cells = values(candidate.config());
            cells.extend([
                candidate.verdict().to_string(),
                time.unwrap_or_default(),
                gain.unwrap_or_default(),
                candidate.is_finalist().to_string(),
                candidate.reason().map(quoted).unwrap_or_default(),
            ]);
            lines.push(cells.join(","));
        }
        lines.join("\n") + "\n"
    }

    fn row(&self, candidate: &Candidate) -> Option<Vec<String>> {
        let is_reference = candidate.config() == self.reference.config();
        let note = match (candidate.is_finalist(), is_reference) {
            (true, true) => "finalist, reference",
            (true, false) => "finalist",
            (false, true) => "reference",
            (false, false) => "",
        };
        let mut cells = values(candidate.config());
        cells.push(format!("{:.2?}", candidate.time()?));
        cells.push(format!("{:.2}", self.gain(candidate)?));
        cells.push(note.to_owned());
        Some(cells)
    }
}

fn names(config: &Config) -> Vec<String> {
    config.iter().map(|(name, _)| name.to_owned()).collect()
}

fn values(config: &Config) -> Vec<String> {
    config.iter().map(|(_, value)| value.to_string()).collect()
}

/// A cell of CSV on one line. A spreadsheet would run one that begins like a formula.
fn quoted(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let text = words.join(" ").replace('"', "\"\"");
    let is_like_formula = text.starts_with(['=', '+', '-', '@']);
    format!("\"{}{text}\"", if is_like_formula { "'" } else { "" })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.title, self.candidates.len())?;
        if let Some(size) = self.size {
            write!(f, " of {size}")?;
        }
        write!(f, " candidates, {} evaluated now", self.evaluations)?;

        let mut shown: Vec<&Candidate> = self.candidates.iter().take(ROWS_SHOWN).collect();
        if !shown
            .iter()
            .any(|it| it.config() == self.reference.config())
        {
            shown.push(&self.reference);
        }
        let mut heading = names(self.reference.config());
        heading.extend(["Time", "Gain", ""].map(String::from));
        let mut rows: Vec<Vec<String>> = vec![heading];
        rows.extend(shown.into_iter().filter_map(|it| self.row(it)));
        write_table(f, &rows)?;
        write_rejections(f, &self.candidates)
    }
}

/// Each row begins a new line. All columns but the last are aligned to the right.
fn write_table(out: &mut impl Write, rows: &[Vec<String>]) -> fmt::Result {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    for (last, cells) in rows.iter().filter_map(|row| row.split_last()) {
        let mut line = String::new();
        for (column, cell) in cells.iter().enumerate() {
            write!(line, "{cell:>0$}  ", width(column).unwrap_or(0))?;
        }
        write!(out, "\n{}", (line + last).trim_end())?;
    }
    Ok(())
}
