//! One run of a search: candidates go from the search through the builds and the judge to the store.

use std::time::{Duration, Instant};

use focal_runtime::{AnyLaunch, BuildOptions, Result};

use crate::bench::Stop;
use crate::builds::Builds;
use crate::candidate::{Outcome, Rejection, Verdict};
use crate::finals::{self, MOST_FINALISTS};
use crate::judge::{Judge, LOSING_FACTOR};
use crate::progress::Progress;
use crate::results::{Record, Store};
use crate::search::Search;
use crate::space::{Point, Space};
use crate::variants::Variants;

pub(crate) struct Session<'a, 'scope, 'env, K> {
    pub(crate) space: &'a Space<'a>,
    pub(crate) variants: &'a Variants<'a, K>,
    pub(crate) search: Search<'a>,
    pub(crate) builds: Builds<'scope, 'env, K>,
    pub(crate) judge: Judge<'a, K>,
    pub(crate) store: Store<'a>,
    pub(crate) record: Record,
    pub(crate) progress: Progress<'a>,
    /// Whether builds would slow the device down, because it shares the host's cores or memory.
    pub(crate) pauses_builds: bool,
    /// The candidates that were proposed, and are not evaluated yet.
    pub(crate) waiting: Vec<(Point, BuildOptions)>,
    /// When `record.spent` was last brought up to date.
    pub(crate) counted_until: Instant,
    /// Those of this run.
    pub(crate) evaluations: usize,
}

impl<K: Clone + Send> Session<'_, '_, '_, K> {
    /// Leaves finalists in the record, unless no candidate is right.
    pub(crate) fn run(&mut self) -> Result<()> {
        self.save()?;
        self.find_reference()?;
        if !self.judge.has_reference() {
            return Ok(());
        }
        while !self.is_budget_spent() {
            self.propose();
            let Some((point, options)) = self.next_built() else {
                break;
            };
            self.evaluate(point, &options)?;
        }
        self.builds.end_workers();
        self.progress.say("timing the finalists");
        while !self.hold_finals()? {}
        self.space.check_names()?;
        self.save()
    }

    fn is_budget_spent(&self) -> bool {
        let settings = self.variants.settings;
        settings.is_budget_spent(self.record.evaluations.len(), self.record.spent)
    }

    /// The reference is the first allowed candidate that runs. A resumed search runs it again.
    fn find_reference(&mut self) -> Result<()> {
        for point in self.space.in_order() {
            match self.record.outcome(point) {
                Some(Err(_)) => continue,
                Some(Ok(_)) => drop(self.check_again(point)?),
                None if self.is_budget_spent() => break,
                None => {
                    if self.search.claim(point) {
                        self.add_waiting(point);
                    }
                    // The others are built meanwhile.
                    self.propose();
                    self.waiting.retain(|(other, _)| *other != point);
                    self.evaluate(point, &self.options(point))?;
                }
            }
            if self.judge.has_reference() {
                break;
            }
        }
        Ok(())
    }

    fn options(&self, point: Point) -> BuildOptions {
        self.variants.options(&self.space.config(point))
    }

    fn add_waiting(&mut self, point: Point) {
        let options = self.options(point);
        self.builds.start(&options);
        self.waiting.push((point, options));
    }

    /// Gives each idle worker a candidate. With no workers, it proposes one.
    fn propose(&mut self) {
        if self.pauses_builds && self.judge.has_reference() && !self.waiting.is_empty() {
            return;
        }
        let limit = self.variants.settings.evaluation_limit();
        let left = limit.saturating_sub(self.record.evaluations.len());
        // A candidate that waits long was chosen without the latest results.
        let most = left.min(2 * self.builds.width);
        while self.waiting.is_empty()
            || (self.waiting.len() < most && self.builds.has_idle_worker())
        {
            match self.search.propose() {
                Some(point) => self.add_waiting(point),
                None => break,
            }
        }
    }

    /// The first waiting candidate that no worker is building.
    fn next_built(&mut self) -> Option<(Point, BuildOptions)> {
        loop {
            let is_ready = |(_, options): &(Point, BuildOptions)| !self.builds.is_running(options);
            if let Some(index) = self.waiting.iter().position(is_ready) {
                return Some(self.waiting.remove(index));
            }
            if !self.builds.wait_for_one() {
                return None;
            }
        }
    }

    fn evaluate(&mut self, point: Point, options: &BuildOptions) -> Result<()> {
        let best = self.record.best_time();
        let timed = self.attempt(point, options, |judge, launch| judge.time(&launch, best));
        self.evaluations += 1;
        match timed {
            Ok(time) => self.keep(point, Ok(time)),
            Err(stop) => self.reject(point, stop),
        }
    }

    /// The launch of a candidate that was right, if it still is.
    fn check_again(&mut self, point: Point) -> Result<Option<AnyLaunch>> {
        match self.attempt(point, &self.options(point), |_, launch| Ok(launch)) {
            Ok(launch) => Ok(Some(launch)),
            Err(stop) => self.reject(point, stop).map(|()| None),
        }
    }

    /// Builds and checks a candidate, and gives its launch to `then`.
    fn attempt<T>(
        &mut self,
        point: Point,
        options: &BuildOptions,
        then: impl FnOnce(&Judge<'_, K>, AnyLaunch) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        if self.pauses_builds {
            self.builds.wait_for_all();
        }
        if !self.store.begin(point) {
            let reason = "the process has ended twice while this candidate was tried";
            return Err(Stop::rejected(Verdict::Crashed, reason));
        }
        let built = self.builds.get(options);
        let launch = self.judge.check(built, &self.space.config(point));
        let outcome = launch.and_then(|launch| then(&self.judge, launch));
        self.store.end(point);
        outcome
    }

    fn reject(&mut self, point: Point, stop: Stop) -> Result<()> {
        match stop {
            Stop::Refused(error) => self.keep(point, Err(Rejection::new(Verdict::Refused, error))),
            Stop::Rejected(rejection) => self.keep(point, Err(rejection)),
            Stop::Mistake(error) => Err(error),
            Stop::DeviceLost(error) => {
                self.keep(point, Err(Rejection::new(Verdict::Crashed, &error)))?;
                let config = self.space.config(point);
                Err(error.during(format_args!(
                    "the device has failed on {config}, which the next run will leave out"
                )))
            }
        }
    }

    fn keep(&mut self, point: Point, outcome: Outcome) -> Result<()> {
        self.search.report(point, outcome.as_ref().ok().copied());
        self.record.add(point, outcome);
        self.save()?;
        self.store.end(point);
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        let now = Instant::now();
        let record = &mut self.record;
        record.spent = record.spent.saturating_add(now - self.counted_until);
        self.counted_until = now;
        self.progress
            .show(record.evaluations.len(), record.spent, record.best_time());
        self.store.save(record)
    }

    /// Returns false if a finalist has dropped out, so that the finals must start again.
    fn hold_finals(&mut self) -> Result<bool> {
        let mut fastest: Vec<(Point, Duration)> = self.record.right().collect();
        fastest.sort_by_key(|&(_, time)| time);
        let losing = self.record.best_time().unwrap_or_default();
        fastest.retain(|&(_, time)| time <= losing.mul_f64(LOSING_FACTOR));
        fastest.truncate(MOST_FINALISTS);

        let mut finalists: Vec<(Point, AnyLaunch)> = Vec::new();
        for (point, _) in fastest {
            match self.check_again(point)? {
                Some(launch) => finalists.push((point, launch)),
                None => return Ok(false),
            }
        }
        match finals::rank(&self.judge.bench, &finalists) {
            Ok(ranking) => self.record.finalists = ranking,
            Err((point, stop)) => return self.reject(point, stop).map(|()| false),
        }
        Ok(true)
    }
}
