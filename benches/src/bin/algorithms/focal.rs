//! The rows in focal-algorithms.

use std::time::Instant;

use focal_algorithms::prelude::*;
use focal_runtime::{Buffer, ClType, Queue, Result, cl_kernels};

use crate::Outcome;
use crate::digest::{Digest, Measurement};
use crate::inputs::Inputs;
use crate::row::{BINS, FACTOR, Row};
use crate::timer::{Timer, seconds_since};

#[cl_kernels("algorithms.cl", functions = ["is_odd", "axpy"])]
mod functions {}

struct Bench<'a> {
    q: &'a Queue,
    timer: Timer,
}

impl Bench<'_> {
    fn upload<T: ClType>(&self, host: &[T]) -> Result<Buffer<T>> {
        Buffer::from_slice(self.q, host)
    }

    /// Times `call` with the wait for it. The digest is made of what one more call returns.
    fn time_restoring<T>(
        &self,
        restore: impl Fn() -> Result<()>,
        mut call: impl FnMut() -> Result<T>,
        digest: impl FnOnce(T) -> Result<Digest>,
    ) -> Outcome<Measurement> {
        let mut round = || {
            restore()?;
            self.q.finish()?;
            let start = Instant::now();
            let _result = call()?;
            self.q.finish()?;
            Ok(seconds_since(start))
        };
        self.timer.warm_up(&mut round)?;
        let seconds = self.timer.median(round)?;
        restore()?;
        let digest = digest(call()?)?;
        Ok(Measurement { seconds, digest })
    }

    fn time<T>(
        &self,
        call: impl FnMut() -> Result<T>,
        digest: impl FnOnce(T) -> Result<Digest>,
    ) -> Outcome<Measurement> {
        self.time_restoring(|| Ok(()), call, digest)
    }

    fn words(&self, buffer: &Buffer<u32>) -> Result<Digest> {
        Ok(Digest::of_words(&buffer.to_vec(self.q)?))
    }

    fn floats(&self, buffer: &Buffer<f32>) -> Result<Digest> {
        Ok(Digest::of_floats(&buffer.to_vec(self.q)?))
    }

    fn random(&self, buffer: &Buffer<f32>) -> Result<Digest> {
        Ok(Digest::of_random(&buffer.to_vec(self.q)?))
    }

    fn sort(&self, inputs: &Inputs) -> Outcome<Measurement> {
        let original = self.upload(inputs.keys())?;
        let keys = original.duplicate(self.q)?;
        let restore = || keys.copy_from(self.q, &original).map(drop);
        self.time_restoring(restore, || keys.sort(self.q), |_| self.words(&keys))
    }

    fn sort_pairs(&self, inputs: &Inputs) -> Outcome<Measurement> {
        let q = self.q;
        let original_keys = self.upload(inputs.keys())?;
        let original_values = self.upload(inputs.indices())?;
        let keys = original_keys.duplicate(q)?;
        let values = original_values.duplicate(q)?;
        let restore = || {
            keys.copy_from(q, &original_keys)?;
            values.copy_from(q, &original_values).map(drop)
        };
        let digest = |_| {
            let keys = keys.to_vec(q)?;
            let values = values.to_vec(q)?;
            let pairs = keys.iter().copied().zip(values.iter().copied());
            Ok(Digest::of_pairs(pairs))
        };
        self.time_restoring(restore, || keys.sort_pairs(q, &values), digest)
    }

    fn assign(&self, inputs: &Inputs) -> Outcome<Measurement> {
        let x = self.upload(inputs.steps())?;
        let original = self.upload(inputs.fractions())?;
        let y = original.duplicate(self.q)?;
        let restore = || y.copy_from(self.q, &original).map(drop);
        let call = || y.assign(self.q, functions::Axpy, (FACTOR, &x, &y));
        self.time_restoring(restore, call, |_| self.floats(&y))
    }
}

pub fn measure(q: &Queue, row: Row, inputs: &Inputs, timer: Timer) -> Outcome<Measurement> {
    let bench = Bench { q, timer };
    match row {
        Row::Copy => {
            let keys = bench.upload(inputs.keys())?;
            let out = Buffer::<u32>::zeroed(q, inputs.length)?;
            bench.time(|| out.copy_from(q, &keys), |_| bench.words(&out))
        }
        Row::Sum => {
            let steps = bench.upload(inputs.steps())?;
            bench.time(|| steps.sum(q), |total| Ok(Digest::of_floats(&[total])))
        }
        Row::Scan => {
            let keys = bench.upload(inputs.keys())?;
            let out = Buffer::<u32>::zeroed(q, inputs.length)?;
            bench.time(|| keys.inclusive_sum(q, &out), |_| bench.words(&out))
        }
        Row::ScanFloats => {
            let steps = bench.upload(inputs.steps())?;
            let out = Buffer::<f32>::zeroed(q, inputs.length)?;
            bench.time(|| steps.inclusive_sum(q, &out), |_| bench.floats(&out))
        }
        Row::Filter => {
            let keys = bench.upload(inputs.keys())?;
            let call = || keys.filter(q, functions::IsOdd);
            bench.time(call, |kept| bench.words(&kept))
        }
        Row::Histogram => {
            let fractions = bench.upload(inputs.fractions())?;
            let call = || fractions.histogram(q, 0.0..1.0, BINS);
            bench.time(call, |counts| bench.words(&counts))
        }
        Row::Sort => bench.sort(inputs),
        Row::SortPairs => bench.sort_pairs(inputs),
        Row::Assign => bench.assign(inputs),
        Row::Uniform => {
            let mut random = Random::new(1);
            let out = Buffer::<f32>::zeroed(q, inputs.length)?;
            bench.time(|| random.uniform(q, &out), |_| bench.random(&out))
        }
        Row::Normal => {
            let mut random = Random::new(1);
            let out = Buffer::<f32>::zeroed(q, inputs.length)?;
            bench.time(|| random.normal(q, &out), |_| bench.random(&out))
        }
    }
}
