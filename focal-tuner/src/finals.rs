//! Timing the fastest candidates again, in turns, so that a change of the clocks hits all alike.

use std::time::{Duration, Instant};

use focal_runtime::AnyLaunch;

use crate::bench::{Bench, Stop, median};
use crate::space::Point;

pub(crate) const MOST_FINALISTS: usize = 5;
const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 31;
/// After this long, no round beyond the fewest begins.
const ENOUGH_TIME: Duration = Duration::from_millis(500);

/// Each finalist with its median time, the fastest first. An error names the one that has failed.
pub(crate) fn rank(
    bench: &Bench<'_>,
    finalists: &[(Point, AnyLaunch)],
) -> Result<Vec<(Point, Duration)>, (Point, Stop)> {
    let start = Instant::now();
    let mut times: Vec<Vec<Duration>> = vec![Vec::new(); finalists.len()];
    for round in 0..MOST_ROUNDS {
        if round >= FEWEST_ROUNDS && start.elapsed() >= ENOUGH_TIME {
            break;
        }
        for turn in 0..finalists.len() {
            let index = (round + turn) % finalists.len();
            let (point, launch) = &finalists[index];
            times[index].push(bench.time(launch).map_err(|stop| (*point, stop))?);
        }
    }
    let mut ranking: Vec<(Point, Duration)> = std::iter::zip(finalists, &times)
        .map(|((point, _), times)| (*point, median(times)))
        .collect();
    ranking.sort_by_key(|&(_, time)| time);
    Ok(ranking)
}
