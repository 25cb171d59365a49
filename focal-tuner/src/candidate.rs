//! What became of one configuration.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::config::Config;

/// A reason is cut after this many characters. A compiler's log can be far longer.
const LONGEST_REASON: usize = 1000;

/// What became of a [`Candidate`]. `{}` prints it as the results file spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Its result agrees with the reference's.
    Right,
    /// It doesn't build.
    NotBuilt,
    /// Your closure, Focal's checks or the driver refused its launch.
    Refused,
    /// Its bounds or a guard showed that it leaves its memory.
    Strayed,
    /// Its result differs from the reference's.
    Wrong,
    /// It failed on the device, or the process ended twice while it was tried.
    Crashed,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Right => "right",
            Self::NotBuilt => "not-built",
            Self::Refused => "refused",
            Self::Strayed => "strayed",
            Self::Wrong => "wrong",
            Self::Crashed => "crashed",
        })
    }
}

/// Why a candidate is out.
#[derive(Clone, Debug)]
pub(crate) struct Rejection {
    pub(crate) verdict: Verdict,
    pub(crate) reason: String,
}

impl Rejection {
    pub(crate) fn new(verdict: Verdict, reason: impl fmt::Display) -> Self {
        let reason = reason.to_string().chars().take(LONGEST_REASON).collect();
        Self { verdict, reason }
    }
}

/// The time of a right candidate, or why it is not one.
pub(crate) type Outcome = Result<Duration, Rejection>;

/// A configuration that a search has evaluated.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub(crate) config: Config,
    pub(crate) outcome: Outcome,
    pub(crate) is_finalist: bool,
}

impl Candidate {
    /// Its values.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// What became of it.
    pub fn verdict(&self) -> Verdict {
        match &self.outcome {
            Ok(_) => Verdict::Right,
            Err(rejection) => rejection.verdict,
        }
    }

    /// The median time of its launches on the device, if it is right.
    pub fn time(&self) -> Option<Duration> {
        self.outcome.as_ref().ok().copied()
    }

    /// Why it is not right.
    pub fn reason(&self) -> Option<&str> {
        Some(&self.outcome.as_ref().err()?.reason)
    }

    /// Whether it was timed again at the end, in turns with the other fastest ones.
    pub fn is_finalist(&self) -> bool {
        self.is_finalist
    }
}
