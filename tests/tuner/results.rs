//! The results file: what is remembered, and what is never overwritten.

use std::fs;
use std::time::Duration;

use focal_runtime::{Buffer, BuildOptions, ErrorKind, Result};
use focal_tuner::{Config, Tuner, Verdict};
use serde_json::{Value, json};

use crate::problem::{LEN, Problem, assert_fate, kernels};
use crate::support::refused;

/// Never change this file: it stands for what users have stored.
const VERSION_1: &str = include_str!("version_1.json");

/// The sample, as if its first search had run on this device.
fn sample(problem: &Problem) -> Value {
    let device = problem.q.device();
    let mut sample: Value = serde_json::from_str(VERSION_1).unwrap();
    let key = &mut sample["searches"][0]["key"];
    key["device"] = json!(device.name());
    key["compute_units"] = json!(device.compute_units());
    key["driver"] = json!(format!(
        "{} {}",
        device.platform().name(),
        device.driver_version()
    ));
    sample
}

fn samples_tuner(problem: &Problem) -> Tuner<'static> {
    let tuner = problem.tuner().parameter("EACH", [1, 2, 8]);
    let tuner = tuner.parameter("MODE", [0, 1, 2, 5]).tolerance(1e-3);
    tuner.restrict(|config| config["EACH"] == 1 || config["MODE"] == 0 || config["MODE"] == 5)
}

#[test]
fn a_file_of_version_1_is_remembered_whole_and_survives_another_search() -> Result<()> {
    let problem = Problem::new()?;
    let sample = sample(&problem);
    let as_on_windows = format!("\u{feff}{sample:#}").replace('\n', "\r\n");
    fs::write(&problem.file, &as_on_windows).unwrap();

    let tuned = problem.run(samples_tuner(&problem))?;
    assert_eq!(tuned.evaluations(), 0, "{}", problem.text());
    assert_eq!(tuned.config().to_string(), "EACH=2 MODE=0");
    assert_eq!(
        tuned.candidates()[0].time(),
        Some(Duration::from_nanos(4000))
    );
    assert_eq!(tuned.gain(), 1.25);
    assert_fate(&tuned, "EACH=1 MODE=1", Verdict::Wrong, "`x[5]` is 9");
    assert_fate(&tuned, "EACH=1 MODE=2", Verdict::Strayed, "wrote outside");
    assert_fate(&tuned, "EACH=1 MODE=5", Verdict::Refused, "not today");
    assert_fate(&tuned, "EACH=2 MODE=5", Verdict::Crashed, "ended twice");
    assert_fate(
        &tuned,
        "EACH=8 MODE=0",
        Verdict::NotBuilt,
        "no_such_variable",
    );
    assert_eq!(problem.text(), as_on_windows);
    assert_eq!(fs::read_dir(problem.folder.path()).unwrap().count(), 1);

    problem.run(problem.tuner())?;
    let mut rewritten: Value = serde_json::from_str(&problem.text()).unwrap();
    rewritten["searches"].as_array_mut().unwrap().pop();
    assert_eq!(rewritten, sample);
    Ok(())
}

#[test]
fn each_part_of_the_key_starts_another_search() -> Result<()> {
    let mut problem = Problem::new()?;
    let tuner = |problem: &Problem| problem.tuner().parameter("MODE", [0, 4]);
    let other_name = Tuner::new("other").results_file(&problem.file);
    let changes = [
        tuner(&problem),
        other_name.parameter("MODE", [0, 4]),
        problem.tuner().parameter("MODE", [4, 0]),
        tuner(&problem).restrict(|config| config["MODE"] == 0),
        tuner(&problem).problem("large"),
        tuner(&problem).tolerance(0.1),
        tuner(&problem).ignore("x"),
        tuner(&problem).guards(false),
        tuner(&problem).verify(|_| Ok(true)),
        tuner(&problem).options(BuildOptions::new().define("EACH", 1)),
    ];
    let count = changes.len();
    for change in changes {
        assert_ne!(problem.run(change)?.evaluations(), 0);
    }
    assert_eq!(problem.run(tuner(&problem).seed(9))?.evaluations(), 0);
    assert_eq!(problem.run(tuner(&problem).fresh(true))?.evaluations(), 2);
    assert_eq!(problem.text().matches(r#""key""#).count(), count);

    let text = problem.text();
    for field in ["device", "driver"] {
        let start = format!(r#""{field}": ""#);
        fs::write(&problem.file, text.replace(&start, &format!("{start}old "))).unwrap();
        assert_eq!(problem.run(tuner(&problem))?.evaluations(), 2);
    }
    for (rounds, evaluations) in [(0, 0), (1, 2)] {
        let bind = |kernel: &kernels::Increment, config: &Config| {
            kernel.bind(LEN, config["MODE"] as i32, rounds, &problem.at, &problem.x)
        };
        fs::write(&problem.file, &text).unwrap();
        assert_eq!(
            tuner(&problem).run(&problem.q, bind)?.evaluations(),
            evaluations
        );
    }
    problem.x = Buffer::filled(&problem.q, 2 * LEN, 7)?;
    assert_eq!(problem.run(tuner(&problem))?.evaluations(), 2);
    Ok(())
}

#[test]
fn a_damaged_or_newer_file_is_an_error_and_stays_as_it_is() -> Result<()> {
    let problem = Problem::new()?;
    let edited = |old: &str, new: &str| VERSION_1.replacen(old, new, 1).into_bytes();
    let cases = [
        (
            VERSION_1.as_bytes()[..300].to_vec(),
            "is damaged, or is no results file: EOF",
        ),
        (b"{\"name\": \"mine\"}".to_vec(), "missing field `format`"),
        (
            format!("<<<<<<< HEAD\n{VERSION_1}").into_bytes(),
            "line 1 column 1",
        ),
        (
            edited(r#""version": 1"#, r#""version": 2, "more": 0"#),
            "has version 2",
        ),
        (
            edited(r#""milliseconds""#, r#""note": 0, "milliseconds""#),
            "unknown field `note`",
        ),
        (
            edited(r#"{"EACH":2,"#, r#"{"EACH":3,"#),
            "doesn't fit the parameters",
        ),
        (
            edited(r#"{"EACH":2,"#, r#"{"EACH":8,"#),
            "is no right candidate",
        ),
        (edited(r#""wrong""#, r#""right""#), "must have a time"),
        (vec![0xff, 0xfe, b'{', 0], "valid UTF-8"),
    ];
    for (contents, words) in cases {
        fs::write(&problem.file, &contents).unwrap();
        let error = problem
            .run(problem.tuner().fresh(true))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(words) && error.contains("tuning.json"),
            "{error}"
        );
        assert_eq!(fs::read(&problem.file).unwrap(), contents);
    }
    fs::write(&problem.file, "\n").unwrap();
    assert_eq!(problem.run(problem.tuner())?.evaluations(), 1);
    Ok(())
}

#[test]
fn a_file_that_cannot_be_written_is_an_error_before_any_evaluation() -> Result<()> {
    let problem = Problem::new()?;
    problem.run(problem.tuner().problem(1))?;
    let mut permissions = problem.file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&problem.file, permissions).unwrap();
    assert_eq!(problem.run(problem.tuner().problem(1))?.evaluations(), 0);

    let folder = problem.folder.path().to_owned();
    for (path, words) in [
        (problem.file.clone(), "it is read-only"),
        (problem.file.join("inner.json"), "inner.json"),
        (folder, "it is not a file"),
    ] {
        let tuner = problem.tuner().problem(2).results_file(path);
        let never = |_: &kernels::Increment, _: &_| -> kernels::IncrementLaunch { unreachable!() };
        refused(tuner.run(&problem.q, never), ErrorKind::Io, &[words]);
    }
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() -> Result<()> {
    let problem = Problem::new()?;
    let target = problem.folder.path().join("shared.json");
    fs::write(&target, "").unwrap();
    std::os::unix::fs::symlink(&target, &problem.file).unwrap();
    problem.run(problem.tuner())?;
    assert!(problem.file.is_symlink());
    assert!(fs::read_to_string(target).unwrap().contains("finalists"));
    Ok(())
}
