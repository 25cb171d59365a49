//! The command line.

use std::path::PathBuf;

use focal_runtime::DeviceKind;

use crate::Outcome;
use crate::contestant::Contestant;
use crate::row::Row;
use crate::timer::Timer;

/// The peers count in 32 bits, and the sums of floats must stay exact.
const MAX_LENGTH: usize = 1 << 30;

pub struct Options {
    pub rows: Vec<Row>,
    pub contestants: Vec<Contestant>,
    pub lengths: Vec<usize>,
    pub timer: Timer,
    pub peers: Option<PathBuf>,
    pub wants_profile: bool,
}

pub fn usage() -> String {
    let rows = Row::ALL.map(Row::word).join(" ");
    let contestants = Contestant::ALL.map(Contestant::word).join(" ");
    format!(
        "Usage: algorithms [ROW | CONTESTANT | LENGTH | OPTION]...
Rows, all by default: {rows}
Contestants, all by default: {contestants}
Lengths: such as 1000000 or 2^20. By default 2^16, and 2^24 on a CPU or 2^26 on other devices
Options:
  --peers FOLDER   where scripts/peers has put the peers
  --seconds S      how long each row is timed. By default 0.5 on a CPU, and 0.1 on other devices
  --profile        also prints Focal's profile of each row, from a separate run
FOCAL_DEVICE chooses the device."
    )
}

fn parse_length(word: &str) -> Outcome<usize> {
    let length: Option<usize> = match word.strip_prefix("2^") {
        Some(power) => power
            .parse()
            .ok()
            .and_then(|power| 1usize.checked_shl(power)),
        None => word.parse().ok(),
    };
    let length = length.filter(|length| (1..=MAX_LENGTH).contains(length));
    Ok(length.ok_or_else(|| format!("`{word}` is not a length from 1 to 2^30"))?)
}

fn parse_seconds(word: Option<String>) -> Outcome<f64> {
    let seconds: Option<f64> = word.and_then(|word| word.parse().ok());
    let seconds = seconds.filter(|seconds| seconds.is_finite() && *seconds >= 0.0);
    Ok(seconds.ok_or("--seconds needs a number that is not negative")?)
}

/// Those of `all` that were named, or all of them if none was.
fn chosen<T: Copy + PartialEq>(all: &[T], named: &[T]) -> Vec<T> {
    let is_chosen = |item: &T| named.is_empty() || named.contains(item);
    all.iter().copied().filter(is_chosen).collect()
}

impl Options {
    pub fn parse(mut words: impl Iterator<Item = String>, kind: DeviceKind) -> Outcome<Self> {
        let is_cpu = kind == DeviceKind::Cpu;
        let mut rows: Vec<Row> = vec![];
        let mut contestants: Vec<Contestant> = vec![];
        let mut lengths: Vec<usize> = vec![];
        let mut seconds = if is_cpu { 0.5 } else { 0.1 };
        let mut peers = None;
        let mut wants_profile = false;
        while let Some(word) = words.next() {
            if let Some(&row) = Row::ALL.iter().find(|row| row.word() == word) {
                rows.push(row);
            } else if let Some(&named) = Contestant::ALL.iter().find(|one| one.word() == word) {
                contestants.push(named);
            } else if word.starts_with(|first: char| first.is_ascii_digit()) {
                lengths.push(parse_length(&word)?);
            } else if word == "--peers" {
                peers = Some(words.next().ok_or("--peers needs a folder")?.into());
            } else if word == "--seconds" {
                seconds = parse_seconds(words.next())?;
            } else if word == "--profile" {
                wants_profile = true;
            } else {
                return Err(format!("`{word}` is unknown\n{}", usage()).into());
            }
        }
        if rows.iter().any(|row| row.traffic().is_some()) {
            // These rows are compared with the copy.
            rows.push(Row::Copy);
        }
        if lengths.is_empty() {
            lengths = vec![1 << 16, if is_cpu { 1 << 24 } else { 1 << 26 }];
        }
        Ok(Self {
            rows: chosen(&Row::ALL, &rows),
            contestants: chosen(&Contestant::ALL, &contestants),
            lengths,
            timer: Timer { seconds },
            peers,
            wants_profile,
        })
    }
}
