//! Inferred bounds of random kernels, against running every work-item.

use std::cell::Cell;

use focal_syntax::bounds::{Grid, Rigor, Verdict};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::generated::{hidden_source, source, statements};
use crate::oracle::needed;
use crate::subject::Subject;

fn launches() -> impl Strategy<Value = (Grid, [i128; 4])> {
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
    let signed = || prop_oneof![8 => 0..9_i128, 1 => -3..0_i128];
    let unsigned = prop_oneof![12 => 0..9_i128, 1 => Just(u32::MAX.into())];
    (
        grid,
        (signed(), unsigned, signed(), 0..4_i128).prop_map(Into::into),
    )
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

#[test]
fn no_valid_launch_is_refused_and_nothing_proved_overruns() {
    let judged = Cell::new(0);
    let caught = Cell::new(0);
    let missed = Cell::new(0);
    let cases = case_count();
    let kernels = (statements(), prop::collection::vec(launches(), 4));
    let outcome = runner(cases, 5).run(&kernels, |(body, launches)| {
        let source = source(&body);
        let subject = Subject::new(&source);
        for (grid, [v0, v1, v2, data]) in launches {
            let Some(needed) = needed(&body, grid, [v0, v1, v2, data]) else {
                continue;
            };
            let verdict = |len| subject.check_with(grid, &[v0, v1, v2, data, len], Rigor::Guarded);
            let plain = |len| subject.check(grid, &[v0, v1, v2, data, len]);
            if needed < 1 << 60 {
                prop_assert_eq!(plain(needed), Ok(()), "needs {}:\n{}", needed, source);
                judged.set(judged.get() + 1);
            }
            if needed > 0 && subject.is_proved(4) {
                let len = (needed - 1).min(1 << 60);
                prop_assert_ne!(
                    verdict(len),
                    Ok(Verdict::Proved),
                    "needs {}:\n{}",
                    needed,
                    source
                );
                if subject.is_bound_for_strict(4) {
                    let count = if plain(len).is_err() {
                        &caught
                    } else {
                        &missed
                    };
                    count.set(count.get() + 1);
                }
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    let judged = judged.get();
    let caught = caught.get();
    let missed = missed.get();
    println!(
        "{judged} valid launches passed; of those that overrun, {caught} \
        were refused and {missed} undecided"
    );
    assert!(judged > 2 * cases && caught > cases / 3 && missed * 200 < caught);
}

#[test]
fn a_long_call_or_a_hint_hides_no_overrun() {
    let caught = Cell::new(0);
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
        prop_assert!(!hidden.is_bound_for_strict(4), "{source}");
        for (grid, [v0, v1, v2, data]) in launches {
            let Some(needed) = needed(&body, grid, [v0, v1, v2, data]) else {
                continue;
            };
            if needed < 1 << 60 {
                let outcome = hidden.check(grid, &[v0, v1, v2, data, needed]);
                prop_assert_eq!(outcome, Ok(()), "needs {}:\n{}", needed, source);
            }
            let short = [v0, v1, v2, data, (needed - 1).clamp(0, 1 << 60)];
            let refusal = plain.check(grid, &short);
            caught.set(caught.get() + u32::from(refusal.is_err()));
            prop_assert_eq!(hidden.check(grid, &short), refusal, "{}", source);
        }
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(caught.get() > cases / 3);
}
