//! Fills buffers with the numbers of `focal/random.h`.

use focal_runtime::{
    Buffer, BuildOptions, Error, ErrorKind, Event, Queue, Real, Result, Writable, cl_kernels,
};

use crate::call::Call;
use crate::declare::Declare;
use crate::number::{Kind, Number};
use crate::place::Place;
use crate::plan::{Path, Plan, Shape};

#[cl_kernels("kernels/random.cl", define = ["FOCAL_GROUP=1"])]
mod kernels {}

/// The 32-bit words that one call of Philox gives.
const BLOCK_WORDS: usize = 4;

/// A sequence of random numbers, and a position in it. None of its calls blocks.
///
/// The numbers come from Philox4x32-10, and have the same bits on every device. Each call goes on
/// where the last one ended, and one that fails doesn't move the position. Your own kernels get the
/// same numbers from `#include <focal/random.h>`. They are not meant for cryptography.
///
/// ```
/// use focal_algorithms::prelude::*;
/// use focal_runtime::{Buffer, Context};
///
/// let q = Context::new()?.queue();
/// let x = Buffer::<f32>::zeroed(&q, 1000)?;
/// let mut random = Random::new(42);
/// random.uniform(&q, &x)?;
/// assert!(x.to_vec(&q)?.iter().all(|x| (0.0..1.0).contains(x)));
/// assert_eq!(random.position(), 1000);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Random {
    seed: u64,
    position: u64,
}

impl Random {
    /// The start of the sequence that `seed` chooses.
    pub fn new(seed: u64) -> Self {
        Self { seed, position: 0 }
    }

    /// Where the next call starts, in 32-bit words.
    ///
    /// A 64-bit element takes two words, and starts at an even position. Any other takes one.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// Moves to a [`position`](Self::position), such as that of a checkpoint, or that of a process's
    /// own part of an array.
    pub fn seek(&mut self, position: u64) {
        self.position = position;
    }

    /// Fills `out` with floats in [0, 1), or with integers whose bits are all random.
    pub fn uniform<T: Number>(
        &mut self,
        q: &Queue,
        out: &Buffer<T, impl Writable>,
    ) -> Result<Event> {
        Call::run(q, "uniform", |call| self.fill(call, "uniform", out))
    }

    /// Fills `out` with normally distributed floats, with mean 0 and standard deviation 1.
    pub fn normal<T: Number + Real>(
        &mut self,
        q: &Queue,
        out: &Buffer<T, impl Writable>,
    ) -> Result<Event> {
        Call::run(q, "normal", |call| self.fill(call, "normal", out))
    }

    fn fill<T: Number>(
        &mut self,
        call: &Call<'_>,
        distribution: &str,
        out: &Buffer<T, impl Writable>,
    ) -> Result<Event> {
        if out.is_empty() {
            return call.q.marker();
        }
        let lanes = lanes::<T>();
        let words_of_each = (BLOCK_WORDS / lanes) as u64;
        let len = out.len() as u64;
        let first = self.position.div_ceil(words_of_each);
        let end = first
            .checked_add(len)
            .and_then(|end| end.checked_mul(words_of_each))
            .ok_or_else(|| self.past_the_end(len))?;

        let shape = shape(call.plan);
        let options = call.options("", shape, drawing::<T>(distribution));
        let kernel = kernels::FillRandom::with_options(call.context(), &options)?;
        let skipped_lanes = (first % lanes as u64) as usize;
        let blocks = (skipped_lanes + out.len()).div_ceil(lanes);
        let out = Place::of(out);
        let arguments = kernels::FillRandomArgs {
            seed: self.seed,
            first,
            len,
            out: &out.bytes,
            out_offset: out.offset,
        };
        let event = kernel.launch_named(call.q, shape.range(blocks), arguments)?;
        self.position = end;
        Ok(event)
    }

    fn past_the_end(&self, len: u64) -> Error {
        let position = self.position;
        let message = format!("{len} elements would take the position {position} past `u64::MAX`");
        Error::new(ErrorKind::InvalidInput, message)
    }
}

/// The elements in a block.
pub(crate) fn lanes<T>() -> usize {
    BLOCK_WORDS / size_of::<T>().div_ceil(4)
}

/// Its items are blocks.
pub(crate) fn shape(plan: Plan) -> Shape {
    let plan = plan.elementwise();
    match plan.path {
        // The tiles at both ends are not vectorised, so tiles are short.
        Path::Serial => Shape {
            items: 1024,
            ..Shape::SERIAL
        },
        Path::Groups | Path::Warps => plan.streaming(4),
    }
}

/// What random.cl needs to make a `T`. Integers are always uniform.
fn drawing<T: Number>(distribution: &str) -> BuildOptions {
    let (family, drawn, block) = match (T::KIND, size_of::<T>()) {
        (Kind::Float, 4) => (distribution, "float4", "float4"),
        (Kind::Float, _) => (distribution, "double2", "double2"),
        (_, 1) => ("random", "uint4", "uchar4"),
        (_, 2) => ("random", "uint4", "ushort4"),
        (_, 4) => ("random", "uint4", "uint4"),
        (_, _) => ("random", "ulong2", "ulong2"),
    };
    BuildOptions::new()
        .arithmetic::<T>("Value")
        .define("FOCAL_DRAW", format!("focal_{family}_{drawn}"))
        .define("FOCAL_DRAWN", drawn)
        .define("FOCAL_BLOCK", block)
        .define("FOCAL_LANES", lanes::<T>())
}
