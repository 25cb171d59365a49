//! Bad candidates are recorded, and the user's memory stays as it was.

use std::panic::{AssertUnwindSafe, catch_unwind};

use focal_runtime::{Buffer, Error, ErrorKind, NdRange, Result};
use focal_tuner::Verdict;

use crate::problem::{IDLE, LEN, Problem, STRAY, WRONG, assert_fate, kernels};
use crate::support::refused;

#[test]
fn each_bad_candidate_has_its_reason_and_the_search_goes_on() -> Result<()> {
    let problem = Problem::new()?;
    let Problem { q, at, x, .. } = &problem;
    let tuner = problem.tuner().parameter("EACH", [1, 8]);
    let tuner = tuner.parameter("MODE", [0, WRONG, STRAY, IDLE, 4, 5, 6, 7]);
    let tuned = tuner.run(q, |kernel: &kernels::Increment, config| {
        let range = match config["MODE"] {
            4 => NdRange::new(LEN + 1),
            5 => NdRange::new(LEN).local(1 << 20),
            6 => return Err(Error::new(ErrorKind::InvalidInput, "not today")),
            _ => NdRange::new(LEN),
        };
        Ok(kernel.bind(range, config["MODE"] as i32, 0, at, x))
    })?;

    assert_eq!(tuned.evaluations(), 16);
    for (config, verdict, words) in [
        ("EACH=1 MODE=0", Verdict::Right, ""),
        (
            "EACH=1 MODE=1",
            Verdict::Wrong,
            "`x[5]` is 9, where the reference has 8",
        ),
        ("EACH=1 MODE=2", Verdict::Strayed, "index 1073741824 of 256"),
        ("EACH=1 MODE=3", Verdict::Wrong, "`x[0]` is 7"),
        ("EACH=1 MODE=5", Verdict::Refused, "1048576"),
        ("EACH=1 MODE=6", Verdict::Refused, "not today"),
        ("EACH=1 MODE=7", Verdict::Right, ""),
        ("EACH=8 MODE=0", Verdict::NotBuilt, "no_such_variable"),
        ("EACH=8 MODE=7", Verdict::NotBuilt, "no_such_variable"),
    ] {
        assert_fate(&tuned, config, verdict, words);
    }
    assert_fate(
        &tuned,
        "EACH=1 MODE=4",
        Verdict::Strayed,
        "index 256 of 256",
    );
    assert_eq!(x.to_vec(q)?, [7; LEN]);
    tuned.launch(q)?;
    assert_eq!(x.to_vec(q)?, [8; LEN]);
    Ok(())
}

#[test]
fn the_first_candidate_that_runs_is_the_reference() -> Result<()> {
    let problem = Problem::new()?;
    let tuned = problem.run(problem.tuner().parameter("MODE", [STRAY, 0, WRONG]))?;
    assert_eq!(tuned.reference().config().to_string(), "MODE=0");
    assert_eq!((tuned.config()["MODE"], tuned.gain()), (0, 1.0));
    assert_fate(&tuned, "MODE=1", Verdict::Wrong, "`x[5]`");
    Ok(())
}

#[test]
fn a_space_with_no_right_candidate_sums_up_the_reasons_and_is_tried_again() -> Result<()> {
    let problem = Problem::new()?;
    let tuner = || {
        let tuner = problem.tuner().problem(LEN).parameter("EACH", [1, 8]);
        tuner.parameter("MODE", [STRAY]).parameter("ROUNDS", [0, 1])
    };
    let words = [
        "no candidate is right, of 4 tried",
        "\n2 strayed, such as EACH=1 MODE=2 ROUNDS=0: ",
        "\n2 not-built, such as EACH=8 ",
    ];
    refused(problem.run(tuner()), ErrorKind::InvalidInput, &words);
    assert_eq!(problem.x.to_vec(&problem.q)?, [7; LEN]);

    problem.at.fill(&problem.q, 0)?;
    assert_eq!(problem.run(tuner())?.evaluations(), 4);
    Ok(())
}

#[test]
fn doing_nothing_is_wrong_even_if_the_output_holds_the_result() -> Result<()> {
    let problem = Problem::new()?;
    let q = &problem.q;
    let numbers: Vec<i32> = (0..64).collect();
    let out = Buffer::from_slice(q, &numbers)?;
    let tuner = problem.tuner().parameter("MODE", [0, IDLE]);
    let tuned = tuner.run(q, |kernel: &kernels::Number, config| {
        kernel.bind(64, config["MODE"] as i32, &out)
    })?;
    assert_fate(
        &tuned,
        "MODE=3",
        Verdict::Wrong,
        "from zeroed outputs, `out[1]` is 0",
    );
    assert_eq!(out.to_vec(q)?, numbers);
    Ok(())
}

#[test]
fn a_reference_that_changes_nothing_is_an_error_unless_its_outputs_are_ignored() -> Result<()> {
    let problem = Problem::new()?;
    let tuner = || problem.tuner().parameter("MODE", [IDLE, 0]);
    refused(
        problem.run(tuner()),
        ErrorKind::InvalidInput,
        &["changes none of its outputs"],
    );
    let tuned = problem.run(tuner().ignore("x"))?;
    assert_fate(&tuned, "MODE=0", Verdict::Right, "");
    assert!(tuned.to_string().contains("No result was checked"));
    assert_eq!(problem.x.to_vec(&problem.q)?, [7; LEN]);
    Ok(())
}

#[test]
fn a_finalist_that_turns_out_wrong_does_not_win() -> Result<()> {
    let problem = Problem::new()?;
    let Problem { q, at, x, .. } = &problem;
    let mut calls = 0;
    let tuner = problem.tuner().problem(LEN).guards(false);
    let tuner = tuner.parameter("ROUNDS", [20_000, 0]);
    let tuned = tuner.run(q, |kernel: &kernels::Increment, config| {
        let is_fast = config["ROUNDS"] == 0;
        calls += usize::from(is_fast);
        let mode = i32::from(is_fast && calls > 1);
        kernel.bind(LEN, mode, config["ROUNDS"] as i32, at, x)
    })?;
    // Whatever the times were, the winner was checked a second time.
    assert_eq!(tuned.config()["ROUNDS"], 20_000);
    Ok(())
}

#[test]
fn a_fault_of_the_users_own_launch_is_not_put_down_to_a_candidate() -> Result<()> {
    let problem = Problem::new()?;
    let Problem { q, at, x, .. } = &problem;
    let guarded = focal_runtime::BuildOptions::new().guarded();
    kernels::Increment::with_options(q.context(), &guarded)?.launch(q, LEN, 2, 0, at, x)?;
    let tuner = || problem.tuner().parameter("MODE", [0]);
    refused(
        problem.run(tuner()),
        ErrorKind::OutOfBounds,
        &["wrote outside `x`"],
    );
    assert_fate(&problem.run(tuner())?, "MODE=0", Verdict::Right, "");
    Ok(())
}

#[test]
fn the_users_test_checks_an_ignored_output_and_even_the_reference() -> Result<()> {
    let problem = Problem::new()?;
    let total = || Ok(problem.x.to_vec(&problem.q)?.iter().sum::<i32>());
    let tuner = problem.tuner().parameter("MODE", [WRONG, 0, IDLE]);
    let tuned = problem.run(
        tuner
            .ignore("x")
            .verify(|_| total().map(|it| it == 8 * 256)),
    )?;
    assert_fate(&tuned, "MODE=1", Verdict::Wrong, "`verify` returned false");
    assert_fate(&tuned, "MODE=3", Verdict::Wrong, "`verify` returned false");
    assert_eq!(tuned.reference().config()["MODE"], 0);
    assert!(!tuned.to_string().contains("No result was checked"));
    assert_eq!(total()?, 7 * 256);
    Ok(())
}

#[test]
fn a_panic_in_the_closure_is_not_held_against_a_candidate() -> Result<()> {
    let problem = Problem::new()?;
    let tuner = || problem.tuner().parameter("MODE", [0, 4]);
    for _ in 0..2 {
        let faulty = |kernel: &kernels::Increment, config: &focal_tuner::Config| {
            assert_eq!(config["MODE"], 0, "a mistake on purpose");
            problem.bind(kernel, config)
        };
        assert!(catch_unwind(AssertUnwindSafe(|| tuner().run(&problem.q, faulty))).is_err());
    }
    assert_fate(&problem.run(tuner())?, "MODE=4", Verdict::Right, "");
    Ok(())
}
