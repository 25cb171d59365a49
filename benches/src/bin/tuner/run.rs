//! One search of either tuner, as a child process prints it.
//!
//! A line's fields have tabs between them. A search is one line, and then one for each evaluation:
//!
//! ```text
//! run   LABEL   SECONDS_IN_ALL   WINNER
//! step  CONFIG  SECONDS_SO_FAR   KERNEL_MILLISECONDS
//! ```

use std::process::{Command, Stdio};

use crate::Outcome;

pub struct Run {
    pub label: String,
    pub seconds: f64,
    pub winner: String,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub config: String,
    pub end: f64,
    /// Infinite for a rejected candidate.
    pub milliseconds: f64,
}

/// Runs `command` with every cache empty, and returns the searches that it prints.
pub fn runs_of(command: &mut Command) -> Outcome<Vec<Run>> {
    let caches = tempfile::tempdir()?;
    for variable in [
        "FOCAL_CACHE_DIR",
        "CUDA_CACHE_PATH",
        "POCL_CACHE_DIR",
        "XDG_CACHE_HOME",
    ] {
        command.env(variable, caches.path().join(variable));
    }
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("{command:?} ended with {}", output.status).into());
    }

    let mut runs: Vec<Run> = Vec::new();
    for line in String::from_utf8(output.stdout)?.lines() {
        let fields: Vec<&str> = line.split('\t').collect();
        match (&fields[..], runs.last_mut()) {
            (&["run", label, seconds, winner], _) => runs.push(Run {
                label: label.to_owned(),
                seconds: seconds.parse()?,
                winner: winner.to_owned(),
                steps: Vec::new(),
            }),
            (&["step", config, end, milliseconds], Some(run)) => run.steps.push(Step {
                config: config.to_owned(),
                end: end.parse()?,
                milliseconds: milliseconds.parse()?,
            }),
            _ => {}
        }
    }
    Ok(runs)
}
