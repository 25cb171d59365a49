//! A band of the plate's rows on one device, for the solvers that split the plate.

use std::ops::Range;

use focal_runtime::{Buffer, NdRange, Queue, Result};

use crate::kernels::{Diffuse, types::Plate};
use crate::plate::{RATE, exact, tolerance};
use crate::support::{Outcome, max_error, verdict};

/// Some interior rows, between two halo rows. A halo is a copy of a neighbour's nearest row, or
/// the edge of the plate.
pub struct Slab {
    pub queue: Queue,
    pub height: usize,
    width: usize,
    diffuse: Diffuse,
    now: Buffer<f32>,
    next: Buffer<f32>,
}

/// The rows of an `n` by `n` plate that belong to slab `index` of `count`.
pub fn rows(n: usize, index: usize, count: usize) -> Range<usize> {
    let first_row = |index: usize| 1 + (n - 2) * index / count;
    first_row(index)..first_row(index + 1)
}

impl Slab {
    pub fn new(queue: Queue, n: usize, rows: Range<usize>) -> Result<Self> {
        let start = &exact(n, 0)[(rows.start - 1) * n..(rows.end + 1) * n];
        let now = Buffer::from_slice(&queue, start)?;
        let next = Buffer::from_slice(&queue, start)?;
        Ok(Self {
            diffuse: Diffuse::new(queue.context())?,
            queue,
            height: rows.len(),
            width: n,
            now,
            next,
        })
    }

    pub fn step(&mut self) -> Result<()> {
        let interior = NdRange::new([self.width - 2, self.height]).offset([1, 1]);
        let plate = Plate {
            width: self.width as u32,
            rate: RATE,
        };
        self.diffuse
            .launch(&self.queue, interior, plate, &self.now, &self.next)?;
        std::mem::swap(&mut self.now, &mut self.next);
        Ok(())
    }

    /// Rows 0 and `height + 1` are the halos.
    pub fn row(&self, y: usize) -> Result<Buffer<f32>> {
        self.now.slice(y * self.width..(y + 1) * self.width)
    }

    /// The slab's own rows.
    pub fn to_vec(&self) -> Result<Vec<f32>> {
        self.now
            .slice(self.width..(self.height + 1) * self.width)?
            .to_vec(&self.queue)
    }
}

/// Checks the slabs' joined rows against one undivided slab, and against the exact solution.
pub fn check(queue: Queue, n: usize, steps: usize, joined: &[f32]) -> Outcome {
    let mut whole = Slab::new(queue, n, rows(n, 0, 1))?;
    for _ in 0..steps {
        whole.step()?;
    }
    let error = max_error(joined.iter().copied(), whole.to_vec()?);
    verdict("against one undivided run", error, 1e-6)?;

    let below_top_edge = exact(n, steps).split_off(n);
    let error = max_error(joined.iter().copied(), below_top_edge);
    verdict("against the exact solution", error, tolerance(n))
}
