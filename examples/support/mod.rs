//! What the examples share: arguments, verdicts and where their files go.
#![allow(dead_code, reason = "each example uses a part")]

use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Runs an example, and prints its error as a sentence.
pub fn run(example: fn() -> Outcome) -> ExitCode {
    match example() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Command-line argument number `position`, which must lie in `allowed`.
pub fn argument(
    position: usize,
    what: &str,
    default: usize,
    allowed: std::ops::RangeInclusive<usize>,
) -> Outcome<usize> {
    let Some(text) = std::env::args_os().nth(position) else {
        return Ok(default);
    };
    match text.to_str().and_then(|text| text.parse().ok()) {
        Some(number) if allowed.contains(&number) => Ok(number),
        _ => Err(format!("{what} must be a whole number in {allowed:?}, not {text:?}").into()),
    }
}

/// The largest difference between two sequences. It is NaN if either holds a NaN.
pub fn max_error(
    got: impl IntoIterator<Item = f32>,
    expected: impl IntoIterator<Item = f32>,
) -> f32 {
    got.into_iter()
        .zip(expected)
        .map(|(a, b)| (a - b).abs())
        .max_by(f32::total_cmp)
        .unwrap_or(0.0)
}

/// Prints an error beside its tolerance, and fails if it is larger.
pub fn verdict(what: &str, error: f32, tolerance: f32) -> Outcome {
    println!("{what}: error {error:.2e}, tolerance {tolerance:.2e}");
    if error <= tolerance {
        Ok(())
    } else {
        Err(format!("{what} is wrong").into())
    }
}

/// A path in `target/`.
pub fn output(name: &str) -> Outcome<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target");
    std::fs::create_dir_all(&folder)?;
    Ok(folder.join(name))
}
