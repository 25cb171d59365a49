//! Searches that are killed, that run side by side, that use the cache, or that have workers.

use std::env;
use std::fs;
use std::path::PathBuf;

use focal_runtime::{BuildWorkers, KernelSource, Result, args};
use focal_tuner::{Tuner, Verdict};

use crate::child::Child;
use crate::tuner_problem::{Problem, assert_fate, kernels};

const FILE: &str = "FOCAL_TEST_RESULTS";

/// The problem of a child, with the results file that its parent has chosen.
fn shared_problem() -> Result<Problem> {
    Ok(Problem {
        file: PathBuf::from(env::var_os(FILE).unwrap()),
        ..Problem::new()?
    })
}

/// For a closure that ends the process. With the problem named, only an evaluation calls it.
fn tuner_to_kill<'a>(problem: &Problem) -> Tuner<'a> {
    problem.tuner().problem(1).guards(false)
}

fn with_file(child: &mut Child) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    child.env(FILE, folder.path().join("tuning.json"));
    folder
}

#[test]
fn a_killed_search_resumes_and_leaves_out_a_candidate_that_kills_it_twice() {
    let mut child = Child::new(|| {
        let problem = shared_problem()?;
        let tuner = tuner_to_kill(&problem).parameter("ROUNDS", 0..8);
        let tuned = tuner.run(&problem.q, |kernel: &kernels::Increment, config| {
            if config["ROUNDS"] == 5 {
                std::process::exit(42);
            }
            problem.bind(kernel, config)
        })?;
        assert_fate(&tuned, "ROUNDS=5", Verdict::Crashed, "ended twice");
        assert_eq!(tuned.candidates().len(), 8);
        println!("{} evaluations", tuned.evaluations());
        Ok(())
    });
    let folder = with_file(&mut child);
    assert_eq!(child.exit_code(), Some(42));
    assert_eq!(child.exit_code(), Some(42));
    let text = fs::read_to_string(folder.path().join("tuning.json")).unwrap();
    let kept = text.matches(r#""verdict":"right""#).count();
    assert!(kept >= 1, "{text}");
    assert!(child.run().contains(&format!("{} evaluations", 8 - kept)));
}

#[test]
fn processes_share_one_search_and_lose_none_of_their_own() {
    let mut child = Child::new(|| {
        let problem = shared_problem()?;
        let tuner = || problem.tuner().guards(false).parameter("ROUNDS", 0..6);
        let shared = problem.run(tuner())?;
        println!("shared: {} evaluations", shared.evaluations());
        problem.run(tuner().problem(std::process::id()))?;
        Ok(())
    });
    let folder = with_file(&mut child);
    let printed = child.run_at_once(3).concat();
    assert_eq!(
        printed.matches("shared: 6 evaluations").count(),
        1,
        "{printed}"
    );
    assert_eq!(
        printed.matches("shared: 0 evaluations").count(),
        2,
        "{printed}"
    );
    let text = fs::read_to_string(folder.path().join("tuning.json")).unwrap();
    assert_eq!(
        text.matches(r#""verdict":"right""#).count(),
        4 * 6,
        "{text}"
    );
}

#[test]
fn the_cache_remembers_and_is_rebuilt_or_done_without() {
    let mut child = Child::new(|| {
        let problem = Problem::new()?;
        let run = || problem.run(Tuner::new("cached").guards(false));
        let mut counts = vec![run()?.evaluations(), run()?.evaluations()];
        let cache = problem.q.context().cache_folder();
        for entry in cache
            .iter()
            .flat_map(|it| fs::read_dir(it.join("tuning")))
            .flatten()
        {
            let _ = fs::write(entry.unwrap().path(), "{ damaged");
        }
        counts.extend([run()?.evaluations(), run()?.evaluations()]);
        println!("{counts:?}");
        Ok(())
    });
    assert!(child.run().contains("[1, 1, 1, 1]"));
    let folder = tempfile::tempdir().unwrap();
    assert!(
        child
            .env("FOCAL_CACHE_DIR", folder.path())
            .run()
            .contains("[1, 0, 1, 0]")
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(
        child
            .env("FOCAL_CACHE_DIR", file.path())
            .run()
            .contains("[1, 1, 1, 1]")
    );
}

const CRASHING: &str = "
    kernel void add(global int* x) { x[get_global_id(0)] += WAY / WAY; }
    #if WAY == 2
    #pragma clang __debug crash
    #endif
    #if WAY == 2 || WAY == 3
    void broken(void) { no_such_variable = 1; }
    #endif
";

/// Returns how many workers have started.
fn tune_with_workers(may_start: bool) -> usize {
    let mut child = Child::new(|| {
        let starts = env::var(FILE).unwrap() + ".starts";
        if env::var_os("FOCAL_BUILD_WORKER").is_some() {
            fs::write(format!("{starts}.{}", std::process::id()), "").unwrap();
            print!("A worker may print before it serves.");
            if !may_start {
                std::process::exit(1);
            }
        }
        focal_tuner::enable_build_workers();
        let problem = shared_problem()?;
        let Problem { q, x, .. } = &problem;
        // Without workers, the crash would be the program's own.
        let ways = [1, 2, 3, 4]
            .into_iter()
            .filter(|&way| may_start || way != 2);
        let tuner = problem
            .tuner()
            .problem(1)
            .max_workers(2)
            .parameter("WAY", ways);
        let source = KernelSource::from_source(CRASHING, "add");
        let tuned = tuner.run_source(q, &source, |add, _| add.bind(x.len(), &args![x]))?;
        assert_fate(&tuned, "WAY=3", Verdict::NotBuilt, "no_such_variable");
        assert_fate(&tuned, "WAY=4", Verdict::Right, "");
        if may_start {
            let is_pocl = q.device().platform().name() == "Portable Computing Language";
            let words = if is_pocl { "the compiler crashed" } else { "" };
            assert_fate(&tuned, "WAY=2", Verdict::NotBuilt, words);
        }
        tuned.launch(q)?;
        assert_eq!(x.get(q, 0)?, 8);
        Ok(())
    });
    let folder = with_file(&mut child);
    child.run();
    let names = fs::read_dir(folder.path())
        .unwrap()
        .map(|it| it.unwrap().file_name());
    names
        .filter(|name| name.to_string_lossy().contains(".starts."))
        .count()
}

#[test]
fn workers_build_and_a_compilers_crash_costs_one_candidate() {
    assert!(tune_with_workers(true) >= 1);
}

#[test]
fn the_program_builds_by_itself_if_no_worker_starts() {
    assert!((1..=2).contains(&tune_with_workers(false)));
}

#[test]
fn there_are_no_workers_unless_the_program_opts_in() {
    let mut child = Child::new(|| {
        assert!(BuildWorkers::new(Problem::new()?.q.context()).is_none());
        Ok(())
    });
    child.run();
}

#[test]
fn a_reference_that_is_interrupted_twice_stays_the_reference() {
    let mut child = Child::new(|| {
        let problem = shared_problem()?;
        let tuner = tuner_to_kill(&problem).parameter("MODE", [0, 1]);
        let tuned = tuner.run(&problem.q, |kernel: &kernels::Increment, config| {
            if env::var("FOCAL_TEST_INTERRUPT").unwrap() == "yes" {
                std::process::exit(42);
            }
            problem.bind(kernel, config)
        })?;
        assert_fate(&tuned, "MODE=1", Verdict::Wrong, "");
        Ok(())
    });
    let _folder = with_file(&mut child);
    for _ in 0..2 {
        assert_eq!(
            child.env("FOCAL_TEST_INTERRUPT", "yes").exit_code(),
            Some(42)
        );
    }
    child.env("FOCAL_TEST_INTERRUPT", "no").run();
}
