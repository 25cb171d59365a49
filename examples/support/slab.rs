//! A band of the plate's rows on one device, for the solvers that split the plate.

use std::ops::Range;

use focal_runtime::{Buffer, NdRange, Queue, Result};

use crate::kernels::{Diffuse, types::Plate};
use crate::plate::{RATE, exact, tolerance};
use crate::support::{Outcome, max_error, verdict};

/// Some interior rows, between two halo rows: the neighbours' edges, or the plate's own.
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
    1 + (n - 2) * index / count..1 + (n - 2) * (index + 1) / count
}

impl Slab {
    pub fn new(queue: Queue, n: usize, rows: Range<usize>) -> Result<Self> {
        let start = &exact(n, 0)[(rows.start - 1) * n..(rows.end + 1) * n];
        let (now, next) = (
            Buffer::from_slice(&queue, start)?,
            Buffer::from_slice(&queue, start)?,
        );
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
        self.diffuse.launch(
            &self.queue,
            interior,
            Plate {
                width: self.width as u32,
                rate: RATE,
            },
            &self.now,
            &self.next,
        )?;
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

/// Checks the rows that the slabs gave against one undivided slab, and against the exact solution.
pub fn check(queue: Queue, n: usize, steps: usize, joined: &[f32]) -> Outcome {
    let mut whole = Slab::new(queue, n, rows(n, 0, 1))?;
    (0..steps).try_for_each(|_| whole.step())?;
    verdict(
        "against one undivided run",
        max_error(joined.iter().copied(), whole.to_vec()?),
        1e-6,
    )?;
    verdict(
        "against the exact solution",
        max_error(joined.iter().copied(), exact(n, steps).split_off(n)),
        tolerance(n),
    )
}
