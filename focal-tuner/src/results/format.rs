//! The results file as JSON. Users keep these files, so every later release must read version 1.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::key::Key;
use super::lines::each_on_one_line;
use super::record::Record;
use crate::candidate::{Outcome, Rejection, Verdict};
use crate::space::{Point, Space, point_of};

const FORMAT: &str = "focal-tuner";
const VERSION: u64 = 1;

/// What every version begins with.
#[derive(Deserialize)]
struct Heading {
    format: String,
    version: u64,
}

/// A field that we don't know is refused, because writing the file again would lose it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Document {
    format: String,
    version: u64,
    searches: Vec<Search>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    key: Key,
    milliseconds: u64,
    #[serde(serialize_with = "each_on_one_line")]
    finalists: Vec<Finalist>,
    #[serde(serialize_with = "each_on_one_line")]
    evaluations: Vec<Evaluation>,
}

type Values = BTreeMap<String, usize>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Finalist {
    config: Values,
    nanoseconds: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Evaluation {
    config: Values,
    verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    nanoseconds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Document {
    pub(super) fn empty() -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            searches: Vec::new(),
        }
    }

    /// An error is the rest of a sentence about the file.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Ok(Self::empty());
        }
        let damaged = |cause: String| format!("is damaged, or is no results file: {cause}");
        let unreadable = |error: serde_json::Error| damaged(error.to_string());
        let Heading { format, version } = serde_json::from_str(text).map_err(unreadable)?;
        if format != FORMAT || version == 0 {
            return Err(damaged(format!("it is version {version} of {format:?}")));
        }
        if version > VERSION {
            return Err(format!(
                "has version {version}, and needs a newer focal-tuner: this one reads {VERSION}"
            ));
        }
        let document: Self = serde_json::from_str(text).map_err(unreadable)?;
        for search in &document.searches {
            let in_search = |cause| damaged(format!("in {:?}, {cause}", search.key.name));
            search.record().map_err(in_search)?;
        }
        Ok(document)
    }

    pub(super) fn text(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    /// It is empty if the file has no such search.
    pub(super) fn record(&self, key: &Key) -> Record {
        let search = self.searches.iter().find(|search| search.key == *key);
        let record = search.and_then(|search| search.record().ok());
        record.unwrap_or_default()
    }

    pub(super) fn set(&mut self, key: &Key, space: &Space<'_>, record: &Record) {
        let search = Search::new(key, space, record);
        match self.searches.iter_mut().find(|old| old.key == *key) {
            Some(old) => *old = search,
            None => self.searches.push(search),
        }
    }
}

impl Search {
    fn new(key: &Key, space: &Space<'_>, record: &Record) -> Self {
        let values = |point: Point| -> Values {
            let config = space.config(point);
            config.iter().map(|(name, it)| (name.into(), it)).collect()
        };
        let finalist = |&(point, time): &(Point, Duration)| Finalist {
            config: values(point),
            nanoseconds: time.as_nanos() as u64,
        };
        let evaluation = |(point, outcome): &(Point, Outcome)| {
            let rejection = outcome.as_ref().err();
            Evaluation {
                config: values(*point),
                verdict: rejection.map_or(Verdict::Right, |it| it.verdict),
                nanoseconds: outcome.as_ref().ok().map(|time| time.as_nanos() as u64),
                reason: rejection.map(|it| it.reason.clone()),
            }
        };
        Self {
            key: key.clone(),
            // Upwards, so that a budget that was spent is still spent when it is read.
            milliseconds: record.spent.as_nanos().div_ceil(1_000_000) as u64,
            finalists: record.finalists.iter().map(finalist).collect(),
            evaluations: record.evaluations.iter().map(evaluation).collect(),
        }
    }

    fn record(&self) -> Result<Record, String> {
        let mut record = Record {
            spent: Duration::from_millis(self.milliseconds),
            ..Record::default()
        };
        let mut seen: HashSet<Point> = HashSet::new();
        for evaluation in &self.evaluations {
            let point = self.point(&evaluation.config)?;
            if !seen.insert(point) {
                return Err(format!("{:?} has two evaluations", evaluation.config));
            }
            record.evaluations.push((point, evaluation.outcome()?));
        }
        for finalist in &self.finalists {
            let point = self.point(&finalist.config)?;
            if !matches!(record.outcome(point), Some(Ok(_))) {
                let config = &finalist.config;
                return Err(format!("the finalist {config:?} is no right candidate"));
            }
            let time = Duration::from_nanos(finalist.nanoseconds);
            record.finalists.push((point, time));
        }
        Ok(record)
    }

    fn point(&self, config: &Values) -> Result<Point, String> {
        let parameters = &self.key.parameters;
        point_of(parameters, |name| config.get(name).copied())
            .filter(|_| config.len() == parameters.len())
            .ok_or_else(|| format!("{config:?} doesn't fit the parameters"))
    }
}

impl Evaluation {
    fn outcome(&self) -> Result<Outcome, String> {
        match (self.verdict, self.nanoseconds, &self.reason) {
            (Verdict::Right, Some(time), None) => Ok(Ok(Duration::from_nanos(time))),
            (verdict, None, Some(reason)) if verdict != Verdict::Right => {
                let reason = reason.clone();
                Ok(Err(Rejection { verdict, reason }))
            }
            _ => Err(format!(
                "{:?} must have a time if it is right, and else a reason",
                self.config
            )),
        }
    }
}
