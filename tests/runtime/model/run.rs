//! Running a scenario: one fresh context for each seed, and one worker for each thread.

use std::env;
use std::fmt::Write;
use std::ops::Range;
use std::thread;

use focal_runtime::Result;

use super::holds::Holds;
use super::plan::{Scenario, plan};
use super::random::Random;
use super::shared::Shared;
use super::step::{Action, Command, Step};
use super::watchdog::watch;
use super::worker::Worker;

/// How many of each thread's latest steps a failure prints.
const STEPS_SHOWN: usize = 300;

/// The work of one thread.
struct Job {
    steps: Vec<Step>,
    /// For the values that the worker writes, and its choices among open holds, maps and events.
    seed: u64,
    holds: Holds,
}

pub fn check(scenario: &Scenario) {
    for seed in seeds(scenario) {
        let mut random = Random::new(seed);
        let mut jobs = Vec::new();
        for _ in 0..scenario.threads {
            jobs.push(Job {
                steps: plan(scenario, &mut random),
                seed: random.bits(),
                holds: Holds::default(),
            });
        }
        watch(
            || run(scenario, &jobs),
            || describe(seed, &jobs),
            || give_up(&jobs),
        );
    }
}

fn seeds(scenario: &Scenario) -> Range<u64> {
    let Ok(text) = env::var("FOCAL_MODEL_SEEDS") else {
        return scenario.seeds.clone();
    };
    let expected = "FOCAL_MODEL_SEEDS should be a range such as 100..200";
    let (start, end) = text.split_once("..").expect(expected);
    let seeds = start.parse().expect(expected)..end.parse().expect(expected);
    assert!(!seeds.is_empty(), "{expected}");
    seeds
}

fn run(scenario: &Scenario, jobs: &[Job]) -> Result<()> {
    let shared = &Shared::new(scenario)?;
    thread::scope(|scope| {
        for (index, job) in jobs.iter().enumerate() {
            let worker = scope.spawn(move || work(scenario, shared, index, job).unwrap());
            scope.spawn(move || {
                let mut random = Random::new(job.seed);
                job.holds
                    .release_while_blocked(&mut random, || worker.is_finished());
            });
        }
    });
    let counts = jobs.iter().flat_map(|job| &job.steps).filter(is_count);
    assert_eq!(shared.read_counter(&shared.queues[0])?, counts.count());
    Ok(())
}

fn work(scenario: &Scenario, shared: &Shared, index: usize, job: &Job) -> Result<()> {
    // A command may wait for another thread's blocking transfer, which is expected to end by
    // itself. The runtime can't avoid that when the transfer is behind a hold that it can't see.
    let has_unknown_holds = scenario
        .holds
        .iter()
        .any(|kind| !kind.is_known_to_runtime());
    let any_step_may_block = scenario.threads > 1 && has_unknown_holds;

    let mut worker = Worker::new(shared, index, &job.holds, Random::new(job.seed))?;
    for (number, step) in job.steps.iter().enumerate() {
        let may_block = any_step_may_block || step.action.may_block();
        job.holds.begin_step(number, may_block);
        worker.take_step(step)?;
    }
    job.holds.begin_step(job.steps.len(), true);
    worker.check_all()
}

fn is_count(step: &&Step) -> bool {
    matches!(
        step.action,
        Action::Issue(Command::Count) | Action::IssueAndKeep(Command::Count)
    )
}

fn give_up(jobs: &[Job]) {
    for job in jobs {
        job.holds.give_up();
    }
}

fn describe(seed: u64, jobs: &[Job]) -> String {
    let mut text = String::new();
    for (index, job) in jobs.iter().enumerate() {
        let reached = job.holds.step();
        let total = job.steps.len();
        writeln!(text, "Thread {index} reached step {reached} of {total}:").unwrap();
        let taken = job.steps.iter().enumerate().take(reached + 1);
        for (number, step) in taken.skip(reached.saturating_sub(STEPS_SHOWN)) {
            writeln!(text, "{number:6} {step:?}").unwrap();
        }
    }
    let next = seed + 1;
    text + &format!("Repeat it with FOCAL_MODEL_SEEDS={seed}..{next}")
}
