//! Checking one candidate: under guards, against the reference, and with the user's own test.

use focal_runtime::{AnyLaunch, ErrorKind, Result};

use crate::bench::{Bench, Start, Stop};
use crate::candidate::Verdict;
use crate::closures::{Bind, Verify, bind, verify};
use crate::compare::{Change, Contents};
use crate::config::Config;
use crate::settings::invalid;
use crate::variants::{Variant, Variants};

pub(crate) struct Judge<'a, K> {
    pub(crate) bench: Bench<'a>,
    variants: &'a Variants<'a, K>,
    closure: &'a mut Bind<'a, K>,
    tests: &'a [Box<Verify<'a>>],
    /// The reference's result from each start. It is empty until there is a reference.
    expected: Vec<(Start, Vec<Contents>)>,
}

/// The launches of one candidate.
struct Trial<'a> {
    config: &'a Config,
    plain: AnyLaunch,
    guarded: Option<AnyLaunch>,
}

impl<'a, K> Judge<'a, K> {
    pub(crate) fn new(
        bench: Bench<'a>,
        variants: &'a Variants<'a, K>,
        closure: &'a mut Bind<'a, K>,
        tests: &'a [Box<Verify<'a>>],
    ) -> Self {
        Self {
            bench,
            variants,
            closure,
            tests,
            expected: Vec::new(),
        }
    }

    pub(crate) fn has_reference(&self) -> bool {
        !self.expected.is_empty()
    }

    /// Returns the launch of a right candidate. The first that runs becomes the reference.
    pub(crate) fn check(
        &mut self,
        built: Result<Variant<K>>,
        config: &Config,
    ) -> Result<AnyLaunch, Stop> {
        let variant = built.map_err(|error| match error.kind() {
            ErrorKind::Io => Stop::Mistake(error),
            // Such as a misspelt name of the kernel.
            ErrorKind::InvalidInput if !self.has_reference() => Stop::Mistake(error),
            _ => Stop::rejected(Verdict::NotBuilt, error),
        })?;
        let (plain, unread) = bind(self.closure, &variant.plain, config)?;
        let guarded = match &variant.guarded {
            Some(kernel) => Some(bind(self.closure, kernel, config)?.0),
            None => None,
        };
        let trial = Trial {
            config,
            plain,
            guarded,
        };
        if self.has_reference() {
            self.compare(&trial)?;
        } else {
            self.check_names(&trial, &unread).map_err(Stop::Mistake)?;
            self.expected = self.reference_results(&trial)?;
        }
        Ok(trial.plain)
    }

    fn compare(&self, trial: &Trial<'_>) -> Result<(), Stop> {
        let tolerance = self.variants.settings.tolerance;
        for (start, expected) in &self.expected {
            let result = self.result(trial, *start)?;
            let mut pairs = std::iter::zip(&result, expected);
            if let Some(difference) = pairs.find_map(|(got, it)| got.difference(it, tolerance)) {
                let reason = match start {
                    Start::Given => difference,
                    Start::Zeros => format!("from zeroed outputs, {difference}"),
                };
                return Err(Stop::rejected(Verdict::Wrong, reason));
            }
        }
        Ok(())
    }

    /// The result of the plain launch, unless the guarded one strays or the user's tests fail.
    fn result(&self, trial: &Trial<'_>, start: Start) -> Result<Vec<Contents>, Stop> {
        let config = trial.config;
        let guarded = trial.guarded.as_ref();
        let refusal = match guarded.map(|it| self.bench.inspect(it, start, || Ok(()))) {
            // Guards take registers, so the plain kernel may still fit its group.
            Some(Err(Stop::Rejected(it))) if it.verdict == Verdict::Refused => Some(it.reason),
            Some(Err(stop)) => return Err(stop),
            Some(Ok(())) | None => None,
        };
        self.bench.inspect(&trial.plain, start, || {
            if let Some(error) = refusal {
                tracing::warn!(error, %config, "a candidate runs without guards");
            }
            let result = self.bench.read(&trial.plain)?;
            if start == Start::Given {
                verify(self.tests, config)?;
            }
            Ok(result)
        })
    }

    /// If the outputs are close to the result already, a candidate that skips work would be right
    /// too. The reference then also runs from zeros.
    fn reference_results(&self, trial: &Trial<'_>) -> Result<Vec<(Start, Vec<Contents>)>, Stop> {
        let tolerance = self.variants.settings.tolerance;
        let result = self.result(trial, Start::Given)?;
        let before = self.bench.read(&trial.plain)?;
        let changes: Vec<Change> = std::iter::zip(&result, &before)
            .map(|(after, before)| after.change(before, tolerance))
            .collect();
        let is_empty = result.iter().all(Contents::is_empty);
        let is_telling = is_empty || changes.iter().any(|it| it.is_visible);
        let mut results = vec![(Start::Given, result)];
        if is_telling && !changes.iter().any(|it| it.is_mostly_hidden) {
            return Ok(results);
        }

        let is_changed = |it: &Contents| it.change(&it.zeroed(), tolerance).is_visible;
        match self.result(trial, Start::Zeros) {
            Ok(result) if result.iter().any(is_changed) => results.push((Start::Zeros, result)),
            Ok(_) | Err(Stop::Rejected(_)) => {}
            Err(stop) => return Err(stop),
        }
        if is_telling || results.len() > 1 || !self.tests.is_empty() {
            return Ok(results);
        }
        let message = format!(
            "the reference, {}, changes none of its outputs, except within the tolerance or to \
             NaN, so no candidate can be checked; tune on other data, lower the `tolerance`, or \
             `ignore` the outputs",
            trial.config
        );
        invalid(message).map_err(Stop::Mistake)
    }

    /// Refuses the names that have no effect. `unread` are those that the closure hasn't read.
    fn check_names(&self, trial: &Trial<'_>, unread: &[String]) -> Result<()> {
        let config = trial.config;
        let unused = self.variants.unused(config);
        if let Some(name) = unread.iter().find(|name| unused.contains(name)) {
            return invalid(format!(
                "the parameter `{name}` has no effect: the kernel's text doesn't name it, and the \
                 closure doesn't read it for {config}"
            ));
        }
        let outputs = trial.plain.outputs();
        let names: Vec<&str> = outputs.iter().map(|output| output.name()).collect();
        let mut ignored = self.variants.settings.ignored.iter();
        match ignored.find(|name| !names.contains(&name.as_str())) {
            None => Ok(()),
            Some(name) => invalid(format!(
                "`ignore({name:?})` names no output; the kernel may write to {names:?}"
            )),
        }
    }
}
