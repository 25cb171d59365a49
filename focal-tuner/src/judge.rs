//! Evaluating one candidate: under guards, against the reference, and against the clock.

use std::time::Duration;

use focal_runtime::{AnyLaunch, Error, ErrorKind, Result};

use crate::bench::{Bench, Stop, median};
use crate::candidate::Verdict;
use crate::compare::Contents;
use crate::config::Config;
use crate::settings::invalid;
use crate::variants::{Variant, Variants};

/// A candidate whose fastest launch takes this many times as long as the best is a clear loser.
pub(crate) const LOSING_FACTOR: f64 = 1.5;
const FEWEST_TIMINGS: usize = 2;
const MOST_TIMINGS: usize = 7;
/// Once a candidate's launches have taken this long, it gets no more.
const ENOUGH_TIME: Duration = Duration::from_millis(250);

/// The user's closure.
pub(crate) type Bind<'a, K> = dyn FnMut(&K, &Config) -> Result<AnyLaunch> + 'a;

/// Calls the user's closure. Returns its launch, and the parameters that it hasn't read.
pub(crate) fn bind<K>(
    closure: &mut Bind<'_, K>,
    kernel: &K,
    config: &Config,
) -> Result<(AnyLaunch, Vec<String>), Stop> {
    let watched = config.watched();
    let launch = closure(kernel, &watched);
    watched.check_names().map_err(Stop::Mistake)?;
    Ok((launch.map_err(Stop::Refused)?, watched.unread()))
}

pub(crate) struct Judge<'a, K> {
    pub(crate) bench: Bench<'a>,
    variants: &'a Variants<'a, K>,
    closure: &'a mut Bind<'a, K>,
    /// The reference's result, once there is a reference.
    expected: Option<Vec<Contents>>,
}

impl<'a, K> Judge<'a, K> {
    pub(crate) fn new(
        bench: Bench<'a>,
        variants: &'a Variants<'a, K>,
        closure: &'a mut Bind<'a, K>,
    ) -> Self {
        Self {
            bench,
            variants,
            closure,
            expected: None,
        }
    }

    pub(crate) fn has_reference(&self) -> bool {
        self.expected.is_some()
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
        let (launch, unread) = bind(self.closure, &variant.plain, config)?;
        let Some(expected) = self.expected.take() else {
            self.check_settings(&launch, config, &unread)
                .map_err(Stop::Mistake)?;
            self.expected = Some(self.reference_result(&variant, config, &launch)?);
            return Ok(launch);
        };
        let result = self.result(&variant, config, &launch);
        let expected = self.expected.insert(expected);
        let tolerance = self.variants.settings.tolerance;
        let differs = |(got, expected): (&Contents, &Contents)| got.difference(expected, tolerance);
        match std::iter::zip(&result?, &*expected).find_map(differs) {
            None => Ok(launch),
            Some(difference) => Err(Stop::rejected(Verdict::Wrong, difference)),
        }
    }

    /// The median time of a checked launch. `best` is the time to beat.
    pub(crate) fn time(
        &self,
        launch: &AnyLaunch,
        best: Option<Duration>,
    ) -> Result<Duration, Stop> {
        let losing = best.map_or(Duration::MAX, |best| best.mul_f64(LOSING_FACTOR));
        let mut times: Vec<Duration> = Vec::new();
        loop {
            times.push(self.bench.time(launch)?);
            let is_loser = times.iter().all(|&time| time > losing);
            let is_enough = is_loser || times.iter().sum::<Duration>() >= ENOUGH_TIME;
            if times.len() == MOST_TIMINGS || (is_enough && times.len() >= FEWEST_TIMINGS) {
                return Ok(median(&times));
            }
        }
    }

    /// The result of `launch`, unless its guarded twin strays.
    fn result(
        &mut self,
        variant: &Variant<K>,
        config: &Config,
        launch: &AnyLaunch,
    ) -> Result<Vec<Contents>, Stop> {
        let mut refusal: Option<Error> = None;
        if let Some(guarded) = &variant.guarded {
            let (twin, _) = bind(self.closure, guarded, config)?;
            match self.bench.time(&twin) {
                Ok(_) => {}
                // Guards take registers, so the plain kernel may still fit its group.
                Err(Stop::Refused(error)) if error.kind() != ErrorKind::OutOfBounds => {
                    refusal = Some(error);
                }
                Err(stop) => return Err(stop),
            }
        }
        let result = self.bench.result(launch)?;
        if let Some(error) = refusal {
            tracing::warn!(%error, %config, "a candidate runs without guards");
        }
        Ok(result)
    }

    /// If the outputs already hold the result, a candidate that does nothing would be right too.
    /// All candidates then start from zeros.
    fn reference_result(
        &mut self,
        variant: &Variant<K>,
        config: &Config,
        launch: &AnyLaunch,
    ) -> Result<Vec<Contents>, Stop> {
        let result = self.result(variant, config, launch)?;
        let is_empty = result.iter().all(|output| output.bytes.is_empty());
        if is_empty || result != self.bench.read(launch)? {
            return Ok(result);
        }
        self.bench.starts_from_zeros = true;
        let is_changed = |output: &Contents| output.bytes.iter().any(|&byte| byte != 0);
        match self.result(variant, config, launch) {
            Ok(result) if result.iter().any(is_changed) => Ok(result),
            Ok(_) | Err(Stop::Refused(_) | Stop::Rejected(_)) => invalid(format!(
                "the reference, {config}, changes none of its outputs, so no candidate can be \
                 checked; tune on data that the kernel changes, or `ignore` the outputs"
            ))
            .map_err(Stop::Mistake),
            Err(stop) => Err(stop),
        }
    }

    /// Refuses the names that have no effect.
    fn check_settings(&self, launch: &AnyLaunch, config: &Config, unread: &[String]) -> Result<()> {
        let unused = self.variants.unused(config);
        if let Some(name) = unread.iter().find(|name| unused.contains(name)) {
            return invalid(format!(
                "the parameter `{name}` has no effect: the kernel's text doesn't name it, and the \
                 closure doesn't read it for {config}"
            ));
        }
        let outputs = launch.outputs();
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
