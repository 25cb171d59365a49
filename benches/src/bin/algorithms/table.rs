//! The results at one length, as Markdown.

use std::collections::HashMap;

use crate::contestant::Contestant;
use crate::row::Row;
use crate::times::three_digits;

#[derive(Clone, Copy)]
pub enum Cell {
    Seconds(f64),
    /// The result differs from the reference.
    Wrong,
    /// There is no result.
    Failed,
    /// The peer is not built, or can't run on this device.
    Missing,
}

pub struct Table<'a> {
    length: usize,
    rows: &'a [Row],
    contestants: &'a [Contestant],
    cells: HashMap<(Row, Contestant), Cell>,
    notes: Vec<String>,
}

pub fn length_text(length: usize) -> String {
    if length.is_power_of_two() {
        format!("2^{}", length.ilog2())
    } else {
        length.to_string()
    }
}

fn time_text(seconds: f64) -> String {
    if seconds < 1e-2 {
        format!("{} µs", three_digits(seconds * 1e6))
    } else {
        format!("{} ms", three_digits(seconds * 1e3))
    }
}

impl<'a> Table<'a> {
    pub fn new(length: usize, rows: &'a [Row], contestants: &'a [Contestant]) -> Self {
        Self {
            length,
            rows,
            contestants,
            cells: HashMap::new(),
            notes: vec![],
        }
    }

    pub fn set(&mut self, row: Row, contestant: Contestant, cell: Cell) {
        self.cells.insert((row, contestant), cell);
    }

    pub fn note(&mut self, text: String) {
        self.notes.push(text);
    }

    pub fn is_all_right(&self) -> bool {
        let is_bad = |cell: &Cell| matches!(cell, Cell::Wrong | Cell::Failed);
        !self.cells.values().any(is_bad)
    }

    fn seconds(&self, row: Row, contestant: Contestant) -> Option<f64> {
        match self.cells.get(&(row, contestant))? {
            Cell::Seconds(seconds) => Some(*seconds),
            _ => None,
        }
    }

    fn bytes_per_second(&self, row: Row, contestant: Contestant) -> Option<f64> {
        let bytes = row.traffic()? * self.length;
        Some(bytes as f64 / self.seconds(row, contestant)?)
    }

    fn time_and_ratio(&self, row: Row, contestant: Contestant, seconds: f64) -> String {
        let time = time_text(seconds);
        match self.seconds(row, Contestant::Focal) {
            Some(ours) if contestant != Contestant::Focal => {
                format!("{time} ({})", three_digits(ours / seconds))
            }
            _ => time,
        }
    }

    fn speed_and_share(&self, row: Row, contestant: Contestant) -> String {
        let speed = self.bytes_per_second(row, contestant).unwrap_or_default();
        let text = format!("{} GB/s", three_digits(speed / 1e9));
        match self.bytes_per_second(Row::Copy, contestant) {
            Some(copy) if row != Row::Copy => format!("{text} ({:.0}%)", 100.0 * speed / copy),
            _ => text,
        }
    }

    fn print_grid(
        &self,
        corner: &str,
        rows: &[Row],
        text: impl Fn(Row, Contestant, f64) -> String,
    ) {
        let titles: Vec<&str> = self.contestants.iter().map(|one| one.title()).collect();
        println!("\n| {corner} | {} |", titles.join(" | "));
        println!("|---|{}", "--:|".repeat(titles.len()));
        for &row in rows {
            let cell = |&contestant: &Contestant| match self.cells.get(&(row, contestant)) {
                Some(&Cell::Seconds(seconds)) => text(row, contestant, seconds),
                Some(Cell::Wrong) => "**wrong**".into(),
                Some(Cell::Failed) => "**failed**".into(),
                Some(Cell::Missing) => "missing".into(),
                None => "–".into(),
            };
            let cells: Vec<String> = self.contestants.iter().map(cell).collect();
            println!("| {} | {} |", row.title(), cells.join(" | "));
        }
    }

    pub fn print(&self) {
        let length = length_text(self.length);
        let corner = format!("{length} elements: time (Focal's ÷ this)");
        self.print_grid(&corner, self.rows, |row, contestant, seconds| {
            self.time_and_ratio(row, contestant, seconds)
        });

        let mut streaming = self.rows.to_vec();
        streaming.retain(|row| row.traffic().is_some());
        if !streaming.is_empty() {
            let corner = format!("{length} elements: speed (share of its own copy's)");
            self.print_grid(&corner, &streaming, |row, contestant, _| {
                self.speed_and_share(row, contestant)
            });
        }

        if !self.notes.is_empty() {
            println!("\n- {}", self.notes.join("\n- "));
        }
    }
}
