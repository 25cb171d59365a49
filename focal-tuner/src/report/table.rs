//! The table of the best candidates.

use std::fmt::{self, Write};

use super::ranking::Report;
use super::rejections;
use crate::candidate::Candidate;

const ROWS_SHOWN: usize = 8;

impl Report {
    fn is_reference(&self, candidate: &Candidate) -> bool {
        candidate.config() == self.reference.config()
    }

    /// None for a rejected candidate.
    fn row(&self, candidate: &Candidate) -> Option<Vec<String>> {
        let note = match (candidate.is_finalist(), self.is_reference(candidate)) {
            (true, true) => "finalist, reference",
            (true, false) => "finalist",
            (false, true) => "reference",
            (false, false) => "",
        };
        let values = &candidate.config().values;
        let mut cells: Vec<String> = values.iter().map(usize::to_string).collect();
        cells.push(format!("{:.2?}", candidate.time()?));
        cells.push(format!("{:.2}", self.gain(candidate)?));
        cells.push(note.to_owned());
        Some(cells)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size.map_or("many".to_owned(), |size| size.to_string());
        write!(
            f,
            "{}: {} of {size} candidates, {} evaluated now",
            self.title,
            self.candidates.len(),
            self.evaluations
        )?;

        let mut shown: Vec<&Candidate> = self.candidates.iter().take(ROWS_SHOWN).collect();
        if !shown.iter().any(|it| self.is_reference(it)) {
            shown.push(&self.reference);
        }
        let names = self.reference.config().iter().map(|(name, _)| name);
        let heading = names.chain(["Time", "Gain", ""]).map(String::from);
        let mut rows: Vec<Vec<String>> = vec![heading.collect()];
        rows.extend(shown.into_iter().filter_map(|it| self.row(it)));
        write_aligned(f, &rows)?;
        if self.is_unchecked {
            f.write_str("\nNo result was checked, because no output is compared.")?;
        }
        f.write_str(&rejections::summary(&self.candidates))
    }
}

/// Each row begins a new line. All columns but the last are aligned to the right.
fn write_aligned(out: &mut impl Write, rows: &[Vec<String>]) -> fmt::Result {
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
