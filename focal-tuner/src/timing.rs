//! How often a launch is timed: a few times in the search, and in turns in the finals.

use std::time::{Duration, Instant};

use crate::bench::Stop;
use crate::space::Point;

/// A candidate that takes this many times as long as the best is a clear loser.
const LOSING_FACTOR: f64 = 1.5;
const FEWEST_TIMINGS: usize = 2;
const MOST_TIMINGS: usize = 7;
/// Once a candidate's launches have taken this long, it gets no more.
const ENOUGH_FOR_ONE: Duration = Duration::from_millis(250);

const MOST_FINALISTS: usize = 5;
const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 31;
/// After this long, no round beyond the fewest begins.
const ENOUGH_FOR_FINALS: Duration = Duration::from_millis(500);

fn loses(time: Duration, best: Duration) -> bool {
    time.as_secs_f64() > best.as_secs_f64() * LOSING_FACTOR
}

/// The lower median of at least one time.
fn median(times: &[Duration]) -> Duration {
    let mut sorted = times.to_vec();
    sorted.sort_unstable();
    sorted[(sorted.len() - 1) / 2]
}

/// The median of a few calls of `time_once`. `best` is the time to beat.
pub(crate) fn estimate(
    best: Option<Duration>,
    mut time_once: impl FnMut() -> Result<Duration, Stop>,
) -> Result<Duration, Stop> {
    let mut times: Vec<Duration> = Vec::new();
    loop {
        times.push(time_once()?);
        let is_loser = best.is_some_and(|best| times.iter().all(|&time| loses(time, best)));
        let is_enough = is_loser || times.iter().sum::<Duration>() >= ENOUGH_FOR_ONE;
        if times.len() == MOST_TIMINGS || (is_enough && times.len() >= FEWEST_TIMINGS) {
            return Ok(median(&times));
        }
    }
}

/// The fastest few of the right candidates, without clear losers.
///
/// The reference joins them, so that the gain is measured in turns too, unless it is too slow for
/// noise to matter.
pub(crate) fn finalists(mut right: Vec<(Point, Duration)>) -> Vec<Point> {
    let reference = right.iter().min().copied();
    right.sort_by_key(|&(_, time)| time);
    let close = right.iter().filter(|&&(_, time)| !loses(time, right[0].1));
    let mut points: Vec<Point> = close.take(MOST_FINALISTS).map(|it| it.0).collect();
    if let Some((point, time)) = reference
        && time < ENOUGH_FOR_ONE
        && !points.contains(&point)
    {
        points.push(point);
    }
    points
}

/// Each finalist with its median time, the fastest first. An error names the one that has failed.
///
/// They take turns, so that a change of the device's clocks or load hits all alike.
pub(crate) fn rank<Launch>(
    finalists: &[(Point, Launch)],
    mut time_once: impl FnMut(&Launch) -> Result<Duration, Stop>,
) -> Result<Vec<(Point, Duration)>, (Point, Stop)> {
    let start = Instant::now();
    let mut times: Vec<Vec<Duration>> = vec![Vec::new(); finalists.len()];
    for round in 0..MOST_ROUNDS {
        if round >= FEWEST_ROUNDS && start.elapsed() >= ENOUGH_FOR_FINALS {
            break;
        }
        for turn in 0..finalists.len() {
            let index = (round + turn) % finalists.len();
            let (point, launch) = &finalists[index];
            times[index].push(time_once(launch).map_err(|stop| (*point, stop))?);
        }
    }
    let mut ranking: Vec<(Point, Duration)> = std::iter::zip(finalists, &times)
        .map(|((point, _), times)| (*point, median(times)))
        .collect();
    ranking.sort_by_key(|&(_, time)| time);
    Ok(ranking)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::{estimate, finalists, rank};

    fn micros(count: u64) -> Duration {
        Duration::from_micros(count)
    }

    #[test]
    fn a_clear_loser_is_timed_twice_and_one_slow_launch_drops_nobody() {
        for (times, calls, expected) in [
            ([200, 190, 0, 0, 0, 0, 0], 2, 190),
            ([900, 110, 111, 112, 113, 114, 10], 7, 112),
        ] {
            let mut left = times.into_iter();
            let time = estimate(Some(micros(100)), || Ok(micros(left.next().unwrap())));
            assert_eq!((time.ok(), 7 - left.len()), (Some(micros(expected)), calls));
        }
    }

    #[test]
    fn the_finals_take_at_most_five_close_ones_and_a_quick_reference() {
        let timed = |times: &[u64]| times.iter().map(|&time| (time, micros(time))).collect();
        for (reference, expected) in [(900, &[1, 0][..]), (900_000, &[1])] {
            let right = vec![(1, micros(100)), (0, micros(reference))];
            assert_eq!(finalists(right), expected);
        }
        assert_eq!(finalists(timed(&[151, 100, 149])), [100, 149]);
        assert_eq!(
            finalists(timed(&[25, 24, 23, 22, 21, 20])),
            [20, 21, 22, 23, 24]
        );
    }

    #[test]
    fn a_device_that_speeds_up_and_a_lucky_launch_pick_no_winner() {
        let mut calls = 0;
        let time_once = |&cost: &u64| {
            calls += 1;
            let is_lucky = calls == 2;
            Ok(micros(if is_lucky {
                1
            } else {
                cost * (1000 - 2 * calls)
            }))
        };
        let ranking = rank(&[(0, 100), (1, 103), (2, 106)], time_once)
            .ok()
            .unwrap();
        assert!(ranking.iter().map(|it| it.0).eq([0, 1, 2]));
    }
}
