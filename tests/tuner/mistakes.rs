//! A tuner that makes no sense is an error that names the cause.

use focal_runtime::{ErrorKind, Result};

use crate::problem::{Problem, kernels};
use crate::support::refused;

#[test]
fn each_mistake_in_the_settings_is_named() -> Result<()> {
    let problem = Problem::new()?;
    let new = || problem.tuner();
    let one = || new().parameter("MODE", [0]);
    let vast = (0..5).fold(new(), |it, index| {
        it.parameter(format!("P{index}"), 0..65536)
    });
    let sparse = new().parameter("A", 0..65536).parameter("B", 0..65536);
    let sparse = sparse.restrict(|config| config["A"] + config["B"] == 0);
    for (tuner, words) in [
        (new().parameter("MODE", []), "`MODE` has no values"),
        (new().parameter("MODE", [0, 4, 0]), "has the value 0 twice"),
        (new().parameter("MODE", 0..), "limit of 65536"),
        (
            new().parameter("A B", [1]),
            r#""A B" must have the name of a macro"#,
        ),
        (new().parameter("", [1]), "must have the name of a macro"),
        (one().parameter("MODE", [4]), "`MODE` is given twice"),
        (vast, "more combinations than the limit"),
        (
            one().restrict(|_| false),
            "allow none of the 1 combinations",
        ),
        (
            one().restrict(|it| 8 % it["MDOE"] == 0),
            r#"`config["MDOE"]` names no parameter"#,
        ),
        (one().results_file(""), "has no name"),
        (sparse, "too few of the 4294967296 combinations"),
        (one().max_evaluations(0), "`max_evaluations` is 0"),
        (one().tolerance(f64::NAN), "the tolerance is NaN"),
        (one().tolerance(-1.0), "the tolerance is -1"),
        (
            one().ignore("at"),
            r#"names no output; the kernel may write to ["x"]"#,
        ),
        (one().parameter("EAHC", [1, 2]), "`EAHC` has no effect"),
    ] {
        let outcome = problem.run(tuner);
        let message = outcome.as_ref().err().map(ToString::to_string);
        refused(outcome, ErrorKind::InvalidInput, &[words]);
        assert!(message.unwrap().starts_with(r#"tuning "increment": "#));
    }
    Ok(())
}

#[test]
fn an_unknown_name_in_the_closure_is_an_error_and_no_panic() -> Result<()> {
    let problem = Problem::new()?;
    let Problem { q, at, x, .. } = &problem;
    let tuner = problem.tuner().parameter("EACH", [1]);
    let outcome = tuner.run(q, |kernel: &kernels::Increment, config| {
        kernel.bind(x.len() / config["each"], 0, 0, at, x)
    });
    refused(
        outcome,
        ErrorKind::InvalidInput,
        &[r#"the parameters are ["EACH"]"#],
    );
    Ok(())
}
