//! A profile as text.

use std::fmt;
use std::time::Duration;

use super::report::{Profile, ProfileRow};

const KERNEL_HEADINGS: &str = "kernel count total share mean min max local private multiple";
const MEMORY_HEADINGS: &str = "memory command count total share mean min max size GB/s";

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: Duration = self.rows.iter().map(|row| row.total).sum();
        let mut kernels: Vec<Vec<String>> = Vec::new();
        let mut transfers: Vec<Vec<String>> = Vec::new();
        for row in &self.rows {
            let mut cells = vec![row.name.replace(char::is_control, " ")];
            if let Some(info) = &row.info {
                cells.extend(time_cells(row, total));
                cells.push(size(info.local_memory()));
                cells.push(size(info.private_memory()));
                cells.push(info.preferred_group_multiple().to_string());
                kernels.push(cells);
            } else {
                cells.push(row.operation.word().to_owned());
                cells.extend(time_cells(row, total));
                cells.push(size(row.bytes));
                cells.push(speed(row));
                transfers.push(cells);
            }
        }
        table(f, KERNEL_HEADINGS, &kernels)?;
        table(f, MEMORY_HEADINGS, &transfers)?;

        let count: u64 = self.rows.iter().map(|row| row.count).sum();
        write!(f, "{count} commands, {} on the device", time(total))?;
        if count > self.slices.len() as u64 {
            write!(f, "; the trace holds the first {}", self.slices.len())?;
        }
        Ok(())
    }
}

/// The cells that both tables have. `total` is the time of all rows.
fn time_cells(row: &ProfileRow, total: Duration) -> [String; 6] {
    let share = 100.0 * row.total.as_secs_f64() / total.as_secs_f64().max(f64::MIN_POSITIVE);
    [
        row.count.to_string(),
        time(row.total),
        format!("{share:.1}%"),
        time(row.mean()),
        time(row.shortest),
        time(row.longest),
    ]
}

/// In GB/s, which is bytes per nanosecond.
fn speed(row: &ProfileRow) -> String {
    if row.total.is_zero() {
        return "-".to_owned();
    }
    format!("{:.1}", row.bytes as f64 / row.total.as_nanos() as f64)
}

/// The first column is aligned left, and the others right.
fn table(f: &mut fmt::Formatter<'_>, headings: &str, rows: &[Vec<String>]) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let headings: Vec<String> = headings.split(' ').map(String::from).collect();
    let lines: Vec<&Vec<String>> = std::iter::once(&headings).chain(rows).collect();
    let mut widths: Vec<usize> = vec![0; headings.len()];
    for line in &lines {
        for (width, cell) in widths.iter_mut().zip(*line) {
            *width = cell.chars().count().max(*width);
        }
    }
    for line in lines {
        for (column, cell) in line.iter().enumerate() {
            // A format's own width can't exceed 65,535, and a name can.
            let blanks = " ".repeat(widths[column] - cell.chars().count());
            match column {
                0 => write!(f, "{cell}{blanks}")?,
                _ => write!(f, "  {blanks}{cell}")?,
            }
        }
        writeln!(f)?;
    }
    writeln!(f)
}

fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 1e-3.. => format!("{:.2} ms", seconds * 1e3),
        seconds => format!("{:.1} µs", seconds * 1e6),
    }
}

fn size(bytes: u64) -> String {
    const UNITS: [(u64, &str); 3] = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match UNITS.into_iter().find(|&(unit, _)| bytes >= unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit as f64),
        None => format!("{bytes} B"),
    }
}
