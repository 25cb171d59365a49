//! A small kernel in its plain and its guarded build.

use focal_runtime::ErrorKind::OutOfBounds;
use focal_runtime::{
    Buffer, BuildOptions, Context, DynKernel, NdRange, Program, Queue, Result, args,
};

use crate::support::{refused, start};

/// The length of `a`, which is a slice between neighbours that must not change.
pub const LEN: usize = 16;
const NEIGHBOUR: i32 = -5;
const MARGIN: usize = 1024;

/// A kernel `k(at, a)` with `body`, after `helpers`. Its variable `i` is `at[0]`.
pub struct Subject {
    plain: DynKernel,
    guarded: DynKernel,
    q: Queue,
    items: usize,
}

pub fn both_builds(ctx: &Context, text: &str) -> Result<[DynKernel; 2]> {
    let guarded = Program::from_source(ctx, text, &BuildOptions::new().guarded())?;
    let plain = Program::from_source(ctx, text, &BuildOptions::new())?;
    Ok([plain.kernel("k")?, guarded.kernel("k")?])
}

impl Subject {
    pub fn new(helpers: &str, body: &str) -> Result<Self> {
        let (ctx, q) = start();
        let text = format!(
            "{helpers}\nkernel void k(global const int* at, global int* a) {{\nint i = at[0];\n{body}\n}}"
        );
        let [plain, guarded] = both_builds(&ctx, &text)?;
        assert!(
            !guarded.build_log().contains("not wholly guarded"),
            "{}",
            guarded.build_log()
        );
        Ok(Self {
            plain,
            guarded,
            q,
            items: 1,
        })
    }

    pub fn in_group_of(self, items: usize) -> Self {
        Self { items, ..self }
    }

    /// The outcome of one launch, and `a` afterwards. It starts as 0, 1, 2 and so on.
    pub fn run(&self, kernel: &DynKernel, index: i32) -> Result<(Result<()>, Vec<i32>)> {
        let q = &self.q;
        let whole = Buffer::filled(q, 2 * MARGIN + LEN, NEIGHBOUR)?;
        let a = whole.slice(MARGIN..MARGIN + LEN)?;
        a.write(q, &Vec::from_iter(0..LEN as i32))?;
        let at = Buffer::from_slice(q, &[index])?;
        let range = NdRange::new(self.items).local(self.items);
        let outcome = kernel.launch(q, range, &args![&at, &a])?.wait();
        let mut all = whole.to_vec(q)?;
        let own = all.drain(MARGIN..MARGIN + LEN).collect();
        assert!(
            all.iter().all(|&value| value == NEIGHBOUR),
            "a neighbour has changed"
        );
        Ok((outcome, own))
    }

    /// Requires a guarded launch to have no fault, and gives `a`.
    pub fn completes(&self, index: i32) -> Result<Vec<i32>> {
        let (outcome, a) = self.run(&self.guarded, index)?;
        outcome.map(|()| a)
    }

    #[track_caller]
    pub fn allows(self, index: i32) -> Result<Self> {
        assert_eq!(self.completes(index)?, self.run(&self.plain, index)?.1);
        Ok(self)
    }

    /// Asserts a fault with these words, and gives `a`.
    #[track_caller]
    pub fn catches(&self, index: i32, words: &[&str]) -> Result<Vec<i32>> {
        let (outcome, a) = self.run(&self.guarded, index)?;
        refused(outcome, OutOfBounds, words);
        Ok(a)
    }
}
