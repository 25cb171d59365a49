//! All that the user has told a tuner.

use std::path::PathBuf;
use std::time::Duration;

use focal_runtime::{BuildOptions, Error, ErrorKind, Result};
use serde::{Deserialize, Serialize};

use crate::config::Config;

pub(crate) const MOST_VALUES: usize = 1 << 16;
const DEFAULT_EVALUATIONS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    pub(crate) values: Vec<usize>,
}

pub(crate) type Restriction<'a> = Box<dyn Fn(&Config) -> bool + 'a>;

#[derive(Debug)]
pub(crate) struct Settings {
    pub(crate) name: String,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) problem: Option<String>,
    pub(crate) options: BuildOptions,
    pub(crate) max_evaluations: Option<usize>,
    pub(crate) max_time: Option<Duration>,
    pub(crate) max_workers: Option<usize>,
    pub(crate) seed: u64,
    pub(crate) tolerance: Option<f64>,
    pub(crate) ignored: Vec<String>,
    pub(crate) file: Option<PathBuf>,
    pub(crate) uses_guards: bool,
    pub(crate) is_fresh: bool,
    pub(crate) shows_progress: bool,
}

pub(crate) fn invalid<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::new(ErrorKind::InvalidInput, message))
}

impl Settings {
    pub(crate) fn new(name: String) -> Self {
        Self {
            name,
            parameters: Vec::new(),
            problem: None,
            options: BuildOptions::new(),
            max_evaluations: None,
            max_time: None,
            max_workers: None,
            seed: 0,
            tolerance: None,
            ignored: Vec::new(),
            file: None,
            uses_guards: true,
            is_fresh: false,
            shows_progress: true,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        for (index, parameter) in self.parameters.iter().enumerate() {
            parameter.check()?;
            let name = &parameter.name;
            if self.parameters[..index].iter().any(|it| it.name == *name) {
                return invalid(format!("the parameter `{name}` is given twice"));
            }
        }
        if let Some(path) = self.file.as_ref().filter(|it| it.file_name().is_none()) {
            return invalid(format!("the results file {path:?} has no name"));
        }
        if self.max_evaluations == Some(0) {
            return invalid("`max_evaluations` is 0, but the reference takes one");
        }
        match self.tolerance {
            Some(tolerance) if !(0.0..f64::INFINITY).contains(&tolerance) => invalid(format!(
                "the tolerance is {tolerance}, but must be finite and at least 0"
            )),
            _ => Ok(()),
        }
    }

    /// The most evaluations of a search, in all its runs together.
    pub(crate) fn evaluation_limit(&self) -> usize {
        match (self.max_evaluations, self.max_time) {
            (Some(limit), _) => limit,
            (None, Some(_)) => usize::MAX,
            (None, None) => DEFAULT_EVALUATIONS,
        }
    }

    /// Whether a search that has come this far must stop.
    pub(crate) fn is_budget_spent(&self, evaluations: usize, time: Duration) -> bool {
        let is_late = self.max_time.is_some_and(|limit| time >= limit);
        evaluations >= self.evaluation_limit() || (is_late && evaluations > 0)
    }
}

impl Parameter {
    fn check(&self) -> Result<()> {
        let name = &self.name;
        let is_identifier = name.starts_with(|c: char| !c.is_numeric())
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_identifier {
            return invalid(format!(
                "the parameter {name:?} must have the name of a macro"
            ));
        }
        if self.values.is_empty() {
            return invalid(format!("the parameter `{name}` has no values"));
        }
        if self.values.len() > MOST_VALUES {
            return invalid(format!(
                "the parameter `{name}` has more values than the limit of {MOST_VALUES}"
            ));
        }
        let mut sorted = self.values.clone();
        sorted.sort_unstable();
        match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => invalid(format!(
                "the parameter `{name}` has the value {} twice",
                pair[0]
            )),
            None => Ok(()),
        }
    }
}
