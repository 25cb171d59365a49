//! One run of a search: candidates go from the pipeline through the judge to the store.

use std::time::Instant;

use focal_runtime::{AnyLaunch, Result};

use crate::bench::{Bench, Stop};
use crate::candidate::{Outcome, Rejection, Verdict};
use crate::judge::Judge;
use crate::pipeline::Pipeline;
use crate::progress::Progress;
use crate::results::{Record, Store};
use crate::settings::Settings;
use crate::space::{Point, Space};
use crate::timing;

pub(crate) struct Session<'a, 'scope, 'env, K> {
    pub(crate) settings: &'a Settings,
    pub(crate) space: &'a Space<'a>,
    pub(crate) pipeline: Pipeline<'a, 'scope, 'env, K>,
    pub(crate) judge: Judge<'a, K>,
    pub(crate) store: Store<'a>,
    pub(crate) record: Record,
    pub(crate) progress: Progress<'a>,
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
        while !self.is_budget_spent()
            && let Some(point) = self.pipeline.next(self.evaluations_left())
        {
            self.evaluate(point)?;
        }
        self.pipeline.end_workers();
        self.progress.say("timing the finalists");
        while !self.hold_finals()? {}
        self.space.check_names()?;
        self.save()
    }

    fn is_budget_spent(&self) -> bool {
        let record = &self.record;
        self.settings
            .is_budget_spent(record.evaluations.len(), record.spent)
    }

    fn evaluations_left(&self) -> usize {
        let limit = self.settings.evaluation_limit();
        limit.saturating_sub(self.record.evaluations.len())
    }

    /// The reference is the first allowed candidate that runs. A resumed search runs it again.
    fn find_reference(&mut self) -> Result<()> {
        for point in self.space.in_order() {
            match self.record.outcome(point) {
                Some(Err(_)) => continue,
                Some(Ok(_)) => drop(self.check_again(point)?),
                None if self.is_budget_spent() => break,
                None => {
                    self.pipeline.take(point, self.evaluations_left());
                    self.evaluate(point)?;
                }
            }
            if self.judge.has_reference() {
                break;
            }
        }
        Ok(())
    }

    fn evaluate(&mut self, point: Point) -> Result<()> {
        let best = self.record.best_time();
        let timed = self.attempt(point, |bench, launch| {
            timing::estimate(best, || bench.time(&launch))
        });
        self.evaluations += 1;
        match timed {
            Ok(time) => self.keep(point, Ok(time)),
            Err(stop) => self.reject(point, stop),
        }
    }

    /// The launch of a candidate that was right, if it still is.
    fn check_again(&mut self, point: Point) -> Result<Option<AnyLaunch>> {
        match self.attempt(point, |_, launch| Ok(launch)) {
            Ok(launch) => Ok(Some(launch)),
            Err(stop) => self.reject(point, stop).map(|()| None),
        }
    }

    /// Builds and checks a candidate, and gives its launch to `then`.
    fn attempt<T>(
        &mut self,
        point: Point,
        then: impl FnOnce(&Bench<'_>, AnyLaunch) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        // Stopping the program twice must not make another candidate the reference.
        if self.judge.has_reference() && !self.store.begin(point) {
            let reason = "the process has ended twice while this candidate was tried";
            return Err(Stop::rejected(Verdict::Crashed, reason));
        }
        let built = self.pipeline.variant(point);
        let launch = self.judge.check(built, &self.space.config(point));
        let outcome = launch.and_then(|launch| then(&self.judge.bench, launch));
        self.store.end();
        outcome
    }

    fn reject(&mut self, point: Point, stop: Stop) -> Result<()> {
        match stop {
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
        self.pipeline.report(point, outcome.as_ref().ok().copied());
        self.record.add(point, outcome);
        self.save()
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
        let mut finalists: Vec<(Point, AnyLaunch)> = Vec::new();
        for point in timing::finalists(self.record.right().collect()) {
            match self.check_again(point)? {
                Some(launch) => finalists.push((point, launch)),
                None => return Ok(false),
            }
        }
        match timing::rank(&finalists, |launch| self.judge.bench.time(launch)) {
            Ok(ranking) => self.record.finalists = ranking,
            Err((point, stop)) => return self.reject(point, stop).map(|()| false),
        }
        Ok(true)
    }
}
