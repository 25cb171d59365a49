//! A small problem that most tests tune, with a results file of its own.
#![allow(dead_code, reason = "each test program uses a part")]

use std::path::PathBuf;

use focal_runtime::{Buffer, Context, Queue, Result, cl_kernels};
use focal_tuner::{Config, Tuned, Tuner, Verdict};
use tempfile::TempDir;

#[cl_kernels("tests/tuner/kernels.cl")]
pub mod kernels {}

pub const LEN: usize = 256;
pub const WRONG: usize = 1;
pub const STRAY: usize = 2;
pub const IDLE: usize = 3;

pub struct Problem {
    pub q: Queue,
    pub at: Buffer<i32>,
    pub x: Buffer<i32>,
    pub file: PathBuf,
    pub folder: TempDir,
}

impl Problem {
    pub fn new() -> Result<Self> {
        let q = Context::new()?.queue();
        let folder = tempfile::tempdir().unwrap();
        Ok(Self {
            at: Buffer::from_slice(&q, &[1 << 30])?,
            x: Buffer::filled(&q, LEN, 7)?,
            file: folder.path().join("tuning.json"),
            folder,
            q,
        })
    }

    pub fn tuner<'a>(&self) -> Tuner<'a> {
        Tuner::new("increment").results_file(&self.file)
    }

    /// It reads the parameters `EACH`, `MODE` and `ROUNDS`, where they exist.
    pub fn bind(&self, kernel: &kernels::Increment, config: &Config) -> kernels::IncrementLaunch {
        let items = self.x.len() / config.get("EACH").unwrap_or(1);
        let mode = config.get("MODE").unwrap_or(0) as i32;
        let rounds = config.get("ROUNDS").unwrap_or(0) as i32;
        kernel.bind(items, mode, rounds, &self.at, &self.x)
    }

    pub fn run(&self, tuner: Tuner) -> Result<Tuned<kernels::Increment>> {
        tuner.run(&self.q, |kernel, config| self.bind(kernel, config))
    }

    pub fn text(&self) -> String {
        std::fs::read_to_string(&self.file).unwrap()
    }
}

/// Asserts the verdict of the candidate that prints as `config`, and `words` in its reason.
#[track_caller]
pub fn assert_fate<K>(tuned: &Tuned<K>, config: &str, verdict: Verdict, words: &str) {
    let mut candidates = tuned.candidates().iter();
    let candidate = candidates.find(|it| it.config().to_string() == config);
    let candidate = candidate.unwrap_or_else(|| panic!("no {config} in {tuned}"));
    let own = candidate.verdict();
    let reason = candidate.reason().unwrap_or("");
    assert!(own == verdict && reason.contains(words), "{own}: {reason}");
}
