//! Times the check of a launch whose arguments differ from those of the launch before it.
//!
//! It needs no device. It fails if any check takes more than 20 µs.

use std::hint::black_box;
use std::time::Instant;

use focal_syntax::bounds::{Bounds, Grid, LaunchView, Rigor, Verdict};
use focal_syntax::{Kernel, Options, ParamKind};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const MOST_MICROSECONDS: f64 = 20.0;
/// The values that each kernel's number takes in turn.
const NUMBERS: usize = 64;
const ROUNDS: usize = 201;

/// Each kernel, with its work size and the length of its buffers. Groups have 16 work-items.
const CASES: [(&str, usize, usize); 6] = [
    ("saxpy", 2048, 1064),
    ("butterfly", 1 << 19, 1 << 20),
    ("wavefront", 64 * 16, 4097 * 4097),
    ("tree_sum", 2048, 1064),
    ("hopeless", 1 << 20, 1),
    ("many_formulas", 1024, 1 << 20),
];

struct Launch<'a> {
    kernel: &'a Kernel,
    grid: Grid,
    len: usize,
    number: [u8; 4],
}

impl LaunchView for Launch<'_> {
    fn grid(&self) -> &Grid {
        &self.grid
    }

    fn name(&self, index: usize) -> &str {
        self.kernel.params()[index].name()
    }

    fn value(&self, index: usize) -> &[u8] {
        match self.kernel.params()[index].kind() {
            ParamKind::Value(_) => &self.number,
            _ => &[],
        }
    }

    fn len(&self, _: usize) -> usize {
        self.len
    }

    fn pixel_suffix(&self, _: usize) -> Option<&'static str> {
        None
    }

    fn image_size(&self, _: usize) -> [usize; 3] {
        [0; 3]
    }
}

/// The median time in microseconds for the slowest number, and how many numbers are proved.
fn measure(launch: &mut Launch, rigor: Rigor) -> Outcome<(f64, usize)> {
    let bounds = Bounds::decode(launch.kernel.facts(), launch.kernel.params().len())?;
    let mut times = vec![vec![]; NUMBERS];
    let mut proved = 0;
    for _ in 0..ROUNDS {
        for (number, own) in (0_i32..).zip(&mut times) {
            launch.number = number.to_ne_bytes();
            let start = Instant::now();
            let verdict = black_box(bounds.check(black_box(launch), rigor))?;
            own.push(start.elapsed().as_secs_f64() * 1e6);
            proved += usize::from(verdict == Verdict::Proved);
        }
    }
    let medians = times.into_iter().map(|mut own| {
        own.sort_by(f64::total_cmp);
        own[ROUNDS / 2]
    });
    Ok((medians.fold(0.0, f64::max), proved / ROUNDS))
}

fn main() -> Outcome {
    let source = include_str!("../../checks.cl");
    let program = focal_syntax::read_text("checks.cl".as_ref(), source, &Options::new())?;
    let mut slowest: f64 = 0.0;
    println!("| Kernel | Plain | Guarded | Strict | Launches proved |");
    println!("|---|--:|--:|--:|--:|");
    for (name, items, len) in CASES {
        let kernel = program.kernels().iter().find(|it| it.name() == name);
        let mut launch = Launch {
            kernel: kernel.ok_or("a kernel is missing")?,
            grid: Grid {
                dimensions: 1,
                offset: [0; 3],
                global: [items, 1, 1],
                local: Some([16, 1, 1]),
            },
            len,
            number: [0; 4],
        };
        let (plain, _) = measure(&mut launch, Rigor::Plain)?;
        let (guarded, _) = measure(&mut launch, Rigor::Guarded)?;
        let (strict, proved) = measure(&mut launch, Rigor::Strict)?;
        println!(
            "| {name} | {plain:.1} µs | {guarded:.1} µs | {strict:.1} µs | {proved} of {NUMBERS} |"
        );
        slowest = slowest.max(plain).max(guarded).max(strict);
    }
    if slowest > MOST_MICROSECONDS {
        return Err(format!("a check took {slowest:.1} µs").into());
    }
    Ok(())
}
