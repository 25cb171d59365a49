//! A profile as text.

use std::fmt;
use std::time::Duration;

use super::{Profile, ProfileRow};

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: Duration = self.rows.iter().map(|row| row.total).sum();
        let common = |row: &ProfileRow| {
            let share =
                100.0 * row.total.as_secs_f64() / total.as_secs_f64().max(f64::MIN_POSITIVE);
            [
                row.count.to_string(),
                time(row.total),
                format!("{share:.1}%"),
                time(row.mean()),
                time(row.shortest),
                time(row.longest),
            ]
        };
        let (mut kernels, mut transfers) = (Vec::new(), Vec::new());
        for row in &self.rows {
            let name = row.name.replace(char::is_control, " ");
            if let Some(info) = &row.info {
                let needs = [
                    size(info.local_memory()),
                    size(info.private_memory()),
                    info.preferred_group_multiple().to_string(),
                ];
                kernels.push([&[name][..], &common(row), &needs].concat());
            } else {
                let speed = if row.total.is_zero() {
                    "-".to_owned()
                } else {
                    format!("{:.1}", row.bytes as f64 / row.total.as_nanos() as f64)
                };
                transfers.push(
                    [
                        &[name, row.operation.word().to_owned()][..],
                        &common(row),
                        &[size(row.bytes), speed],
                    ]
                    .concat(),
                );
            }
        }
        table(
            f,
            "kernel count total share mean min max local private multiple",
            &kernels,
        )?;
        table(
            f,
            "memory command count total share mean min max size GB/s",
            &transfers,
        )?;
        let count: u64 = self.rows.iter().map(|row| row.count).sum();
        write!(f, "{count} commands, {} on the device", time(total))?;
        if self.untraced > 0 {
            write!(f, "; the trace holds the first {}", self.spans.len())?;
        }
        Ok(())
    }
}

/// The first column is aligned left, and the others right.
fn table(f: &mut fmt::Formatter<'_>, headings: &str, rows: &[Vec<String>]) -> fmt::Result {
    if rows.is_empty() {
        return Ok(());
    }
    let headings: Vec<String> = headings.split(' ').map(String::from).collect();
    let lines = || std::iter::once(&headings).chain(rows);
    let widths: Vec<usize> = (0..headings.len())
        .map(|column| {
            lines()
                .map(|line| line[column].chars().count())
                .fold(0, usize::max)
        })
        .collect();
    for line in lines() {
        for (column, (cell, width)) in line.iter().zip(&widths).enumerate() {
            let blanks = " ".repeat(width - cell.chars().count());
            if column == 0 {
                write!(f, "{cell}{blanks}")
            } else {
                write!(f, "  {blanks}{cell}")
            }?;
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
    match (bytes.max(1).ilog2() / 10).min(3) {
        0 => format!("{bytes} B"),
        power => format!(
            "{:.1} {}",
            bytes as f64 / f64::from(1 << (10 * power)),
            ["KiB", "MiB", "GiB"][power as usize - 1]
        ),
    }
}
