//! Keeping the workers busy: candidates are proposed and built ahead of their evaluation.

use std::collections::HashMap;
use std::time::Duration;

use focal_runtime::{BuildOptions, Result};

use crate::builds::Builds;
use crate::search::Search;
use crate::space::{Point, Space};
use crate::variants::{Variant, Variants};

/// `left` is always the number of evaluations that the budget has left.
pub(crate) struct Pipeline<'a, 'scope, 'env, K> {
    space: &'a Space<'a>,
    variants: &'a Variants<'a, K>,
    search: Search<'a>,
    builds: Builds<'scope, 'env, K>,
    /// The candidates that were proposed, and are not evaluated yet.
    waiting: Vec<Point>,
    /// Those of each candidate so far. Working them out reads the kernel's text.
    known_options: HashMap<Point, BuildOptions>,
}

impl<'a, 'scope, 'env, K: Clone + Send> Pipeline<'a, 'scope, 'env, K> {
    pub(crate) fn new(
        space: &'a Space<'a>,
        variants: &'a Variants<'a, K>,
        search: Search<'a>,
        builds: Builds<'scope, 'env, K>,
    ) -> Self {
        Self {
            space,
            variants,
            search,
            builds,
            waiting: Vec::new(),
            known_options: HashMap::new(),
        }
    }

    /// The first proposed candidate that no worker is building. None once the search has ended.
    pub(crate) fn next(&mut self, left: usize) -> Option<Point> {
        loop {
            if self.waiting.is_empty() || !self.builds.slow_the_device {
                self.propose(left);
            }
            let is_ready = |point: &Point| !self.builds.is_running(&self.known_options[point]);
            if let Some(index) = self.waiting.iter().position(is_ready) {
                return Some(self.waiting.remove(index));
            }
            if !self.builds.wait_briefly() {
                return None;
            }
        }
    }

    /// Takes `point` out of its turn. Others are built beside it.
    pub(crate) fn take(&mut self, point: Point, left: usize) {
        if self.search.claim(point) {
            self.add(point);
        }
        let options = self.options(point);
        while self.builds.is_running(&options) {
            self.propose(left);
            self.builds.wait_briefly();
        }
        self.waiting.retain(|other| *other != point);
    }

    /// The build of `point`, once nothing would disturb its timing.
    pub(crate) fn variant(&mut self, point: Point) -> Result<Variant<K>> {
        if self.builds.slow_the_device {
            self.builds.wait_for_all();
        }
        let options = self.options(point);
        self.builds.get(&options)
    }

    /// Takes the time of a candidate, or None if it was rejected.
    pub(crate) fn report(&mut self, point: Point, time: Option<Duration>) {
        self.search.report(point, time);
    }

    pub(crate) fn end_workers(&mut self) {
        self.builds.end_workers();
    }

    /// Gives each idle worker a candidate. With no workers, one candidate waits at a time.
    fn propose(&mut self, left: usize) {
        // A candidate that waits long was chosen without the latest results.
        let most = left.min(2 * self.builds.width());
        loop {
            let has_room = self.builds.has_idle_worker() && self.waiting.len() < most;
            let is_wanted = has_room || self.waiting.is_empty();
            match is_wanted.then(|| self.search.propose()).flatten() {
                Some(point) => self.add(point),
                None => return,
            }
        }
    }

    fn add(&mut self, point: Point) {
        let options = self.options(point);
        self.builds.start(&options);
        self.waiting.push(point);
    }

    fn options(&mut self, point: Point) -> BuildOptions {
        let work_out = || self.variants.options(&self.space.config(point));
        let entry = self.known_options.entry(point);
        entry.or_insert_with(work_out).clone()
    }
}
