//! Guards on random kernels. `FOCAL_GUARD_SEEDS=100..200` runs those seeds in place of the usual.
//!
//! `scripts/oclgrind` also runs these tests, and so sees any stray access that leaves no trace.

use std::ops::Range;

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::{
    Buffer, BuildOptions, DynKernel, Local, NdRange, Program, Queue, Result, args,
};

use crate::generated::{self, ACCESSES, FIRST_LINE, Generated, ITEMS, LEN, SHARE};
use crate::random::Random;
use crate::support::start;

const MARGIN: usize = 256;
const NEIGHBOUR: i32 = -7;
const FAR: i32 = 1 << 20;

fn seeds() -> Range<u64> {
    let Ok(given) = std::env::var("FOCAL_GUARD_SEEDS") else {
        return 0..10;
    };
    let (first, end) = given.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[derive(Clone, Debug)]
struct Launch {
    at: Vec<i32>,
    which: i32,
    bad: i32,
    /// The lengths of `a`, `b`, `given` and `sums`.
    lengths: [usize; 4],
}

impl Launch {
    /// A launch that stays in bounds, and has no races.
    fn right(random: &mut Random) -> Self {
        let own_index = |place: usize| (place % ITEMS * SHARE + random.within(0..SHARE - 1)) as i32;
        Self {
            at: (0..ACCESSES * ITEMS).map(own_index).collect(),
            which: -1,
            bad: 0,
            lengths: [LEN, LEN, LEN, ITEMS],
        }
    }

    /// Its outcome, and its buffers afterwards. The memory round those must not change.
    fn run(&self, q: &Queue, kernel: &DynKernel) -> Result<(Result<()>, Vec<i32>)> {
        let [a, b, given, sums] = self.lengths;
        let whole = Buffer::filled(q, 4 * MARGIN, NEIGHBOUR)?;
        let parts =
            [(1, a), (2, b), (3, sums)].map(|(place, len)| place * MARGIN..place * MARGIN + len);
        let mut slices = vec![];
        for part in parts.clone() {
            slices.push(whole.slice(part)?);
        }
        let at = Buffer::from_slice(q, &self.at)?;
        let given = Local::<i32>::new(given);
        let arguments = args![
            &at, &slices[0], &slices[1], given, &slices[2], self.which, self.bad
        ];
        let launched = kernel.launch(q, NdRange::new(ITEMS).local(ITEMS), &arguments);
        let outcome = launched.and_then(|event| event.wait());
        let all = whole.to_vec(q)?;
        for (place, &value) in all.iter().enumerate() {
            let is_own = parts.iter().any(|part| part.contains(&place));
            assert!(
                is_own || value == NEIGHBOUR,
                "element {place} has changed: {self:?}"
            );
        }
        Ok((outcome, all))
    }
}

fn wild_index(random: &mut Random, may_be_near: bool) -> i32 {
    // These are still far where an address wraps round at 32 bits.
    let far = [FAR, -FAR, i32::MAX - FAR, i32::MIN + FAR];
    // A pointer into `block` may also reach the member before its cells.
    let near = [LEN as i32, LEN as i32 + 3, -2, 70];
    let is_near = may_be_near && random.one_in(2);
    random.choose(if is_near { &near } else { &far }).unwrap()
}

fn check(seed: u64) -> Result<()> {
    let (ctx, q) = start();
    let random = &mut Random::new(seed);
    let Generated { source, accesses } = generated::kernel(random);
    let load = |options| Program::from_source(&ctx, &source, &options)?.kernel("k");
    let plain = load(BuildOptions::new())?;
    let guarded = load(BuildOptions::new().guarded())?;
    let about = format!("seed {seed}:\n{source}\n{}", guarded.build_log());
    assert!(!about.contains("not wholly guarded"), "{about}");

    for _ in 0..3 {
        let launch = Launch::right(random);
        let (outcome, results) = launch.run(&q, &guarded)?;
        assert!(outcome.is_ok(), "{outcome:?}, {about}");
        assert_eq!(results, launch.run(&q, &plain)?.1, "{about}");
    }

    for (number, access) in accesses.iter().enumerate() {
        let mut launch = Launch::right(random);
        let index = wild_index(random, access.keeps_bounds);
        if access.is_by_argument {
            launch.which = number as i32;
            launch.bad = index;
        } else {
            launch.at[number * ITEMS + random.within(0..ITEMS)] = index;
        }
        let Err(error) = launch.run(&q, &guarded)?.0 else {
            panic!("access {number} at {index} passed, {about}");
        };
        assert_eq!(error.kind(), OutOfBounds, "{error}, {about}");
        // A refusal names no line, and a helper has a line of its own.
        let message = error.to_string();
        let is_elsewhere = message.starts_with("launching")
            || source
                .lines()
                .nth(FIRST_LINE + number - 1)
                .unwrap()
                .contains("get_");
        let line = format!("(source):{}", FIRST_LINE + number);
        assert!(
            is_elsewhere || message.contains(&line),
            "{message}, {about}"
        );
    }

    for _ in 0..4 {
        let mut launch = Launch::right(random);
        let short = random.within(0..4);
        launch.lengths[short] = random.within(0..launch.lengths[short]);
        let outcome = launch.run(&q, &guarded)?.0;
        // Every launch uses all of `given` and `sums`.
        assert!(short < 2 || outcome.is_err(), "{launch:?}, {about}");
        assert!(
            outcome
                .err()
                .is_none_or(|error| error.kind() == OutOfBounds),
            "{about}"
        );
    }
    Ok(())
}

#[test]
fn guards_keep_right_results_and_catch_each_stray_access() -> Result<()> {
    seeds().try_for_each(check)
}
