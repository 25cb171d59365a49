//! Running a test on each path, at the lengths where tiles end.

use std::io::Write;
use std::sync::OnceLock;

use focal_runtime::{Buffer, ClType, Context, ErrorKind, Queue, Result};

use crate::plan::{FORCED, Path, Plan, Shape};

/// The tests share one context, and so its builds.
pub fn queue() -> Queue {
    static CONTEXT: OnceLock<Context> = OnceLock::new();
    let ctx = CONTEXT.get_or_init(|| Context::new().unwrap());
    ctx.queue()
}

/// Oclgrind is a thousand times slower than a device, so it gets only the shorter lengths.
pub fn is_simulated() -> bool {
    queue().device().name().contains("Oclgrind")
}

/// Runs `test` with the device's own plan.
pub fn on_own_path(test: impl Fn(&Queue, Plan)) {
    let q = queue();
    test(&q, Plan::of(q.device()));
}

/// Runs `test` with the device's own plan, the serial one, and the portable one for groups of 64, 12
/// and 1. Each takes builds of its own, so keep this for one or two types.
pub fn on_every_path(test: impl Fn(&Queue, Plan)) {
    let q = queue();
    let own = Plan::of(q.device());
    let mut plans = vec![own];
    if own.path != Path::Serial && q.device().max_loop_rounds().is_none() {
        plans.push(Plan::SERIAL);
    }
    if own.path != Path::Groups {
        plans.push(Plan::portable(q.device(), 64));
    }
    plans.extend([12, 1].map(|group| Plan::portable(q.device(), group)));
    for plan in plans {
        println!("{plan:?}");
        FORCED.set(Some(plan));
        test(&q, plan);
        FORCED.set(None);
    }
}

/// Lengths round the ends of a group and of tiles, and one with more tiles than a tile has elements.
pub fn lengths(shape: Shape) -> Vec<usize> {
    let tile = shape.tile();
    let mut all = vec![0, 1, 2, shape.group + 1, tile - 1, tile, tile + 1];
    all.push(2 * tile + tile / 2 + 3);
    if !is_simulated() {
        all.extend([127, 513, 33 * tile, 70 * tile + 5]);
        // The third level of a tree of totals begins after 1024 tiles.
        let most_tiles = if shape.path == Path::Warps {
            2100
        } else {
            tile + 2
        };
        all.extend(
            Some(most_tiles * tile + 1).filter(|&len| len < 1 << 20 || shape.path == Path::Warps),
        );
    }
    all
}

/// A slice in the middle of a buffer, whose neighbours must not change.
pub struct Fenced<T> {
    pub slice: Buffer<T>,
    whole: Buffer<T>,
    start: usize,
}

impl<T: ClType> Fenced<T> {
    /// The start depends on the length, and is aligned for some.
    pub fn new(q: &Queue, data: &[T]) -> Self {
        let start = [1, 0, 3, 1024, 131][data.len() % 5];
        let mut all = vec![Self::fence(); start];
        all.extend_from_slice(data);
        all.extend([Self::fence(); 5]);
        let whole = Buffer::from_slice(q, &all).unwrap();
        let slice = whole.slice(start..start + data.len()).unwrap();
        Self {
            slice,
            whole,
            start,
        }
    }

    /// A slice for results, with contents that are no likely result.
    pub fn blank(q: &Queue, len: usize) -> Self {
        Self::new(q, &vec![Self::fence(); len])
    }

    fn fence() -> T {
        bytemuck::pod_read_unaligned(&vec![0x5a; size_of::<T>()])
    }

    /// The slice's elements, after a check of its neighbours.
    #[track_caller]
    pub fn read(&self, q: &Queue) -> Vec<T> {
        let all = self.whole.to_vec(q).unwrap();
        let (before, rest) = all.split_at(self.start);
        let (inside, after) = rest.split_at(self.slice.len());
        for outside in [before, after] {
            let bytes: &[u8] = bytemuck::cast_slice(outside);
            assert!(
                bytes.iter().all(|&byte| byte == 0x5a),
                "a neighbour changed"
            );
        }
        inside.to_vec()
    }
}

/// Compares bits, so that it tells NaNs and zeros apart.
#[track_caller]
pub fn assert_same<T: ClType + std::fmt::Debug>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len());
    let differs = |&at: &usize| bytemuck::bytes_of(&found[at]) != bytemuck::bytes_of(&expected[at]);
    if let Some(at) = (0..found.len()).find(differs) {
        let len = found.len();
        panic!(
            "element {at} of {len} is {:?}, not {:?}",
            found[at], expected[at]
        );
    }
}

/// Asserts an error of `kind` whose message has all of `words`.
#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, kind: ErrorKind, words: &[&str]) {
    let error = outcome.err().expect("it succeeded");
    assert_eq!(error.kind(), kind, "{error}");
    let message = error.to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

/// Whether `T` is `f64` on a device without it. If so, `attempt` must be refused for that reason.
#[track_caller]
pub fn lacks_doubles<T: 'static, R>(q: &Queue, attempt: impl FnOnce() -> Result<R>) -> bool {
    let is_double = std::any::TypeId::of::<T>() == std::any::TypeId::of::<f64>();
    if !is_double || q.device().has_extension("cl_khr_fp64") {
        return false;
    }
    let error = attempt().err().expect("it succeeded without doubles");
    assert!(error.to_string().contains("no double precision"), "{error}");
    report_lack("double precision");
    true
}

/// Tells the scripts that this test has asserted a refusal, because the device lacks `capability`.
pub fn report_lack(capability: &str) {
    let thread = std::thread::current();
    let line = format!("\nLACKING {capability}: {}\n", thread.name().unwrap());
    // The test harness would hide what `eprintln!` prints.
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Calls a generic function once for each `Number`.
macro_rules! for_each_number {
    ($function:ident $arguments:tt) => {
        for_each_number!(@ $function $arguments u8 i8 u16 i16 u32 i32 u64 i64 f32 f64)
    };
    (@ $function:ident $arguments:tt $($number:ty)*) => {{
        $(
            println!("{}", stringify!($number));
            $function::<$number> $arguments;
        )*
    }};
}
pub(crate) use for_each_number;
