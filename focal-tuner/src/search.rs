//! Choosing the next candidate: first-improvement local search, with random restarts.
//!
//! It never names a point twice, so with enough evaluations it covers a listed space. It doesn't
//! wait for results either, so several candidates can be built at once.

use std::collections::HashSet;
use std::time::Duration;

use crate::random::Random;
use crate::space::{Point, Space};

pub(crate) struct Search<'a> {
    space: &'a Space<'a>,
    random: Random,
    tried: HashSet<Point>,
    /// The points that may be left for a restart.
    starts: Vec<Point>,
    /// The best time since the last restart.
    time_to_beat: Option<Duration>,
    /// What is left of the neighbours of the point that has that time.
    neighbours: Vec<Point>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(space: &'a Space<'a>, seed: u64) -> Self {
        Self {
            space,
            random: Random::new(seed),
            tried: HashSet::new(),
            starts: space.listed().to_vec(),
            time_to_beat: None,
            neighbours: Vec::new(),
        }
    }

    /// None once nothing is left, unless a later result brings new neighbours.
    pub(crate) fn propose(&mut self) -> Option<Point> {
        while let Some(point) = self.random.take(&mut self.neighbours) {
            if self.claim(point) {
                return Some(point);
            }
        }
        while let Some(point) = self.random.take(&mut self.starts) {
            if self.claim(point) {
                self.time_to_beat = None;
                return Some(point);
            }
        }
        None
    }

    /// Keeps `point` from being proposed. Returns whether it is new.
    pub(crate) fn claim(&mut self, point: Point) -> bool {
        self.tried.insert(point)
    }

    /// Takes the time of a candidate, or None if it was rejected.
    pub(crate) fn report(&mut self, point: Point, time: Option<Duration>) {
        self.claim(point);
        let Some(time) = time else {
            return;
        };
        if self.time_to_beat.is_none_or(|best| time < best) {
            self.time_to_beat = Some(time);
            self.neighbours = self.space.neighbours(point);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::Search;
    use crate::settings::{Parameter, Restriction};
    use crate::space::Space;

    fn parameters(count: usize, values: usize) -> Vec<Parameter> {
        let parameter = |index| Parameter {
            name: format!("P{index}"),
            values: (0..values).collect(),
        };
        (0..count).map(parameter).collect()
    }

    /// The cost of each candidate in turn. The one best has each value at 3, and costs 0.
    fn costs(space: &Space, seed: u64, evaluations: usize) -> Vec<(u64, usize)> {
        let mut search = Search::new(space, seed);
        let next = || {
            let point = search.propose()?;
            let config = space.config(point);
            let cost = config.iter().map(|(_, value)| value.abs_diff(3)).sum();
            search.report(point, Some(Duration::from_nanos(cost as u64)));
            Some((point, cost))
        };
        std::iter::from_fn(next).take(evaluations).collect()
    }

    #[test]
    fn a_small_space_is_covered_with_each_allowed_point_once() {
        let parameters = parameters(3, 5);
        let restrictions: [Restriction; 1] = [Box::new(|it| it["P0"] < it["P2"])];
        let space = Space::new(&parameters, &restrictions).unwrap();
        let mut points: Vec<_> = costs(&space, 1, 1000).iter().map(|it| it.0).collect();
        points.sort();
        let allowed: Vec<_> = (0..125).filter(|point| point / 25 < point % 5).collect();
        assert_eq!(points, allowed);
    }

    #[test]
    fn the_best_of_millions_is_found_in_the_default_budget_and_a_seed_repeats() {
        let parameters = parameters(8, 8);
        let space = Space::new(&parameters, &[]).unwrap();
        assert_eq!(space.size(), None);
        let runs: Vec<_> = (0..5).map(|seed| costs(&space, seed, 200)).collect();
        for run in &runs {
            assert!(run.iter().any(|&(_, cost)| cost <= 1), "{run:?}");
        }
        assert_eq!(runs[0], costs(&space, 0, 200));
        assert_ne!(runs[0], runs[1]);
    }

    #[test]
    fn a_long_list_of_values_is_crossed_in_growing_steps() {
        let parameters = parameters(1, 5000);
        let space = Space::new(&parameters, &[]).unwrap();
        assert!(costs(&space, 0, 200).iter().any(|&(_, cost)| cost == 0));
    }
}
