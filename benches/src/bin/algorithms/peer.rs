//! Running a peer, which is a program from `benches/peers`.
//!
//! Its arguments are `DEVICE SECONDS LENGTH ROW...`. It takes the first device of that name, and
//! prints a line for each row: the row's word, the median in seconds, and the digest's numbers.
//! If a row fails, the peer says why on its standard error, and prints no line for it.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use crate::Outcome;
use crate::digest::{Digest, Measurement};
use crate::row::Row;
use crate::timer::Timer;

static ENVIRONMENT: OnceLock<Vec<(OsString, OsString)>> = OnceLock::new();

/// Call it before any use of OpenCL. Khronos's loader cuts `OCL_ICD_FILENAMES` short, and the peers
/// would see only the first driver.
pub fn save_environment() {
    ENVIRONMENT.get_or_init(|| std::env::vars_os().collect());
}

fn parse(row: Row, numbers: &[&str]) -> Outcome<Measurement> {
    let digest = match (row, numbers) {
        (Row::Uniform | Row::Normal, [_, mean, squares, products]) => {
            Digest::Moments([mean.parse()?, squares.parse()?, products.parse()?])
        }
        (_, [_, checksums @ ..]) => {
            let checksums = checksums.iter().map(|checksum| checksum.parse());
            Digest::Checksums(checksums.collect::<Result<_, _>>()?)
        }
        (_, []) => return Err("its line has no numbers".into()),
    };
    let seconds = numbers[0].parse()?;
    Ok(Measurement { seconds, digest })
}

/// What a peer printed.
pub struct Report {
    text: String,
    ending: String,
}

impl Report {
    pub fn take(program: &Path, device: &str, timer: Timer, length: usize, rows: &[Row]) -> Self {
        let output = Command::new(program)
            .args([device, &timer.seconds.to_string(), &length.to_string()])
            .args(rows.iter().map(|row| row.word()))
            .envs(ENVIRONMENT.get().into_iter().flatten().cloned())
            .stderr(Stdio::inherit())
            .output();
        match output {
            Ok(output) => Self {
                text: String::from_utf8_lossy(&output.stdout).into_owned(),
                ending: format!("it ended with {}", output.status),
            },
            Err(error) => Self {
                text: String::new(),
                ending: format!("{} didn't start: {error}", program.display()),
            },
        }
    }

    pub fn measurement(&self, row: Row) -> Outcome<Measurement> {
        for line in self.text.lines() {
            let words: Vec<&str> = line.split_whitespace().collect();
            if words.first() == Some(&row.word()) {
                return parse(row, &words[1..]);
            }
        }
        Err(format!("the peer gave no result, and {}", self.ending).into())
    }
}
