//! Budgets, builds, and what a search reports.

use std::collections::HashSet;
use std::time::Duration;

use focal_runtime::Result;

use crate::problem::{Problem, STRAY, WRONG, kernels};

#[test]
fn a_small_space_is_searched_whole_and_only_defines_cost_builds() -> Result<()> {
    let problem = Problem::new()?;
    let mut builds = HashSet::new();
    let tuner = problem.tuner().problem("small").guards(false);
    let tuner = tuner.parameter("EACH", [1, 2]).parameter("ROUNDS", 0..4);
    let tuner = tuner.restrict(|config| config["ROUNDS"] != config["EACH"]);
    let mut kept = Vec::new();
    let tuned = tuner.run(&problem.q, |kernel: &kernels::Increment, config| {
        assert_eq!(kernel.constant("EACH"), Some(config["EACH"] as i64));
        assert_eq!(kernel.constant("ROUNDS"), None);
        kept.push(kernel.clone());
        problem.bind(kernel, config)
    })?;
    // The last call binds the winner, which is loaded once more.
    builds.extend(kept.iter().rev().skip(1).map(|kernel| kernel.raw()));
    assert_eq!(builds.len(), 2);

    let mut tried: Vec<_> = tuned.candidates().iter().map(|it| it.config()).collect();
    tried.sort_by_key(|config| config.to_string());
    let pairs: Vec<_> = tried.iter().map(|it| (it["EACH"], it["ROUNDS"])).collect();
    assert_eq!(pairs, [(1, 0), (1, 2), (1, 3), (2, 0), (2, 1), (2, 3)]);
    assert_eq!(
        tuned.kernel().constant("EACH"),
        Some(tuned.config()["EACH"] as i64)
    );
    Ok(())
}

#[test]
fn a_budget_counts_all_the_runs_of_a_search() -> Result<()> {
    let problem = Problem::new()?;
    let tuner = || {
        problem
            .tuner()
            .parameter("ROUNDS", 0..1000)
            .parameter("MODE", 4..2000)
    };
    for (budget, evaluations, candidates) in [(5, 5, 5), (5, 0, 5), (8, 3, 8), (2, 0, 8)] {
        let tuned = problem.run(tuner().max_evaluations(budget))?;
        assert_eq!(
            (tuned.evaluations(), tuned.candidates().len()),
            (evaluations, candidates)
        );
    }
    Ok(())
}

#[test]
fn a_time_that_is_over_leaves_the_reference() -> Result<()> {
    let problem = Problem::new()?;
    let tuner = || {
        problem
            .tuner()
            .parameter("ROUNDS", 5..500)
            .max_time(Duration::ZERO)
    };
    let tuned = problem.run(tuner())?;
    assert_eq!((tuned.evaluations(), tuned.config()["ROUNDS"]), (1, 5));
    assert_eq!(problem.run(tuner())?.evaluations(), 0);
    Ok(())
}

#[test]
fn the_table_and_the_csv_have_the_winner_first_and_every_reason() -> Result<()> {
    let problem = Problem::new()?;
    let tuned = problem.run(problem.tuner().parameter("MODE", [0, 4, WRONG, STRAY]))?;
    let winner = &tuned.candidates()[0];
    assert!(winner.is_finalist() && winner.config() == tuned.config());

    let table = tuned.to_string();
    let lines: Vec<_> = table.lines().collect();
    assert!(
        lines[0].ends_with(": 4 of 4 candidates, 4 evaluated now"),
        "{table}"
    );
    assert!(
        lines[1].split_whitespace().eq(["MODE", "Time", "Gain"]),
        "{table}"
    );
    assert!(
        lines[2].contains(&format!(" {:.2}  finalist", tuned.gain())),
        "{table}"
    );
    assert!(
        lines[4].starts_with("1 wrong, such as MODE=1: `x[5]` is 9"),
        "{table}"
    );

    let csv = tuned.csv();
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines.len(), 5);
    assert_eq!(lines[0], "MODE,verdict,nanoseconds,gain,finalist,reason");
    let nanoseconds = winner.time().unwrap().as_nanos();
    assert!(lines[1].starts_with(&format!("{},right,{nanoseconds},", tuned.config()["MODE"])));
    assert_eq!(
        lines[3],
        r#"1,wrong,,,false,"`x[5]` is 9, where the reference has 8""#
    );
    Ok(())
}
