//! Inferred bounds of random kernels, against running every work-item.

use std::cell::RefCell;

use focal_syntax::bounds::{Grid, Rigor, Verdict};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::generated::{Stmt, statements};
use crate::oracle::{self, Arguments};
use crate::subject::Subject;
use crate::written::{hidden_source, sites, source};

/// The parameter `a`.
const BUFFER: usize = 4;
/// The longest buffer that is tried.
const LONGEST: i128 = 1 << 60;

fn launches() -> impl Strategy<Value = (Grid, Arguments)> {
    // The number of groups, their size, and the offset.
    let side = || (1..4_usize, 1..4_usize, prop_oneof![Just(0), 0..4_usize]);
    let grid = (1..=3_usize, [side(), side(), side()]).prop_map(|(dimensions, mut sides)| {
        sides[dimensions..].fill((1, 1, 0));
        let global = sides.map(|(groups, local, _)| groups * local);
        let local = sides.map(|(_, local, _)| local);
        Grid {
            dimensions,
            global,
            local: Some(local),
            offset: sides.map(|(_, _, offset)| offset),
        }
    });
    let signed = || prop_oneof![16 => 0..9_i128, 2 => -3..0_i128, 1 => Just(257)];
    let unsigned = prop_oneof![12 => 0..9_i128, 1 => Just(u32::MAX.into())];
    let numbers = (signed(), unsigned, signed(), -2..10_i128, 0..6_i128);
    let arguments = numbers.prop_map(|(v0, v1, v2, data, width)| Arguments {
        variables: [v0, v1, v2],
        data,
        width,
    });
    (grid, arguments)
}

fn runner(cases: u32, seed: u64) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    })
}

fn case_count() -> u32 {
    std::env::var("PROPTEST_CASES").map_or(1000, |cases| cases.parse().unwrap())
}

/// How often each kind of case was met.
#[derive(Debug, Default)]
struct Tally {
    valid: u32,
    /// Valid launches that are proved, in which a proved site was reached.
    proved: u32,
    /// Overruns of a buffer whose uses are all certain, which were refused and which were not.
    caught: u32,
    missed: u32,
    caught_in_arrays: u32,
    caught_misaligned: u32,
}

/// Compares what is said of launches with buffers of several lengths with what they do.
fn judge(
    body: &[Stmt],
    subject: &Subject,
    (grid, arguments): (Grid, Arguments),
    tally: &mut Tally,
) -> Result<(), TestCaseError> {
    let source = source(body);
    let tokens = sites(&source);
    let is_proved = |site| subject.kernel.proved_sites().contains(&tokens[&site]);
    let with_buffer = oracle::run(body, grid, arguments, true);
    let with_null = oracle::run(body, grid, arguments, false);
    let needed = with_buffer.needed().clamp(1, LONGEST);
    for len in [needed, needed - 1, 0] {
        let trace = if len == 0 { &with_null } else { &with_buffer };
        let numbers = arguments.with_len(len);
        let plain = subject.check(grid, &numbers);
        let guarded = subject.check_with(grid, &numbers, Rigor::Guarded);
        let case = format!("{len} elements, {plain:?}, {guarded:?}:\n{source}");
        let overruns = trace.outside_buffer(len).next().is_some();

        if guarded == Ok(Verdict::Proved) {
            let others = trace.outside_arrays.iter().chain(&trace.misaligned);
            let mut stray = trace.outside_buffer(len).chain(others.copied());
            prop_assert!(!stray.any(is_proved), "a proved site strays: {case}");
            prop_assert!(!overruns || !subject.is_proved(BUFFER), "{case}");
            tally.proved += u32::from(trace.needs.iter().any(|need| is_proved(need.0)));
        }
        if trace.is_undefined {
            continue;
        }
        if !overruns && trace.outside_arrays.is_empty() {
            prop_assert!(plain.is_ok(), "{case}");
            prop_assert!(guarded.is_ok() || !trace.misaligned.is_empty(), "{case}");
            tally.valid += 1;
            tally.caught_misaligned += u32::from(guarded.is_err());
        } else if !overruns {
            tally.caught_in_arrays += u32::from(plain.is_err());
        } else if subject.is_bound_for_strict(BUFFER) && !source.contains("widen(size") {
            tally.caught += u32::from(plain.is_err());
            tally.missed += u32::from(plain.is_ok());
        }
    }
    Ok(())
}

#[test]
fn no_valid_launch_is_refused_and_nothing_proved_strays() {
    let tally = RefCell::new(Tally::default());
    let cases = case_count();
    let kernels = (statements(), prop::collection::vec(launches(), 4));
    let outcome = runner(cases, 5).run(&kernels, |(body, launches)| {
        let subject = Subject::new(&source(&body));
        for launch in launches {
            judge(&body, &subject, launch, &mut tally.borrow_mut())?;
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let tally = tally.into_inner();
    println!("{tally:?}");
    assert!(tally.valid > 2 * cases && tally.proved > cases / 3);
    assert!(tally.caught > cases / 4 && tally.missed * 100 < tally.caught);
    assert!(tally.caught_in_arrays > cases / 3 && tally.caught_misaligned > cases / 100);
}

#[test]
fn a_long_call_or_a_hint_hides_no_overrun() {
    let caught = RefCell::new(0);
    let cases = case_count() / 5;
    let kernels = (
        statements(),
        any::<bool>(),
        prop::collection::vec(launches(), 4),
    );
    let outcome = runner(cases, 6).run(&kernels, |(body, is_in_long_call, launches)| {
        let source = source(&body);
        let plain = Subject::new(&source);
        let hidden = Subject::new(&hidden_source(&body, is_in_long_call));
        prop_assert!(!hidden.is_bound_for_strict(BUFFER), "{source}");
        for (grid, arguments) in launches {
            let needed = oracle::run(&body, grid, arguments, true).needed();
            let short = arguments.with_len((needed - 1).clamp(0, LONGEST));
            let is_refused = plain.check(grid, &short).is_err();
            *caught.borrow_mut() += u32::from(is_refused);
            prop_assert_eq!(
                hidden.check(grid, &short).is_err(),
                is_refused,
                "{}",
                source
            );
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(caught.into_inner() > cases / 3);
}
