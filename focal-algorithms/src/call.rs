//! What every call of the crate has: a queue, a name and a plan.

use std::fmt::Display;

use focal_runtime::{
    Buffer, BuildOptions, ClType, Context, Error, ErrorKind, NdRange, Queue, Result,
};

use crate::plan::{Plan, Shape};

/// Nothing outside the crate can name it. So only buffers have our traits, and those can grow.
pub trait Sealed {}

impl<T, A> Sealed for Buffer<T, A> {}

pub(crate) struct Call<'a> {
    pub(crate) q: &'a Queue,
    pub(crate) plan: Plan,
    name: &'static str,
}

impl<'a> Call<'a> {
    /// Runs `work`, and puts `name` in front of its error.
    ///
    /// Some drivers allow a large kernel only smaller groups than the device has. `work` then runs
    /// again with those. So it must not change its input before each of its kernels has been launched.
    pub(crate) fn run<R>(
        q: &'a Queue,
        name: &'static str,
        work: impl FnMut(&Self) -> Result<R>,
    ) -> Result<R> {
        Self::run_with(Plan::of(q.device()), q, name, work)
    }

    /// As `run`, for a call that needs another plan than the device's usual one.
    pub(crate) fn run_with<R>(
        plan: Plan,
        q: &'a Queue,
        name: &'static str,
        mut work: impl FnMut(&Self) -> Result<R>,
    ) -> Result<R> {
        let mut call = Self { q, plan, name };
        loop {
            let error = match work(&call) {
                Ok(result) => return Ok(result),
                Err(error) => error,
            };
            match call.plan.narrower() {
                Some(plan) if error.kind() == ErrorKind::WorkSize => call.plan = plan,
                _ => return Err(error.during(format_args!("`{name}`"))),
            }
        }
    }

    pub(crate) fn context(&self) -> &Context {
        self.q.context()
    }

    /// Enough groups to keep the device busy, for a kernel whose groups each take several tiles.
    pub(crate) fn busy_groups(&self, shape: Shape, len: usize) -> NdRange<usize> {
        let enough = 4 * self.q.device().compute_units().max(1) as usize;
        shape.groups(enough.min(shape.tiles(len)))
    }

    /// Completes the options of a kernel. The context keeps it, and profiles show it under the call's
    /// name, followed by `step` unless that is empty.
    pub(crate) fn options(&self, step: &str, shape: Shape, options: BuildOptions) -> BuildOptions {
        let name = match step {
            "" => self.name.to_owned(),
            _ => format!("{}: {step}", self.name),
        };
        shape.define(options).named(name).kept()
    }

    /// Memory from the pool, with any contents. A call's temporaries share a row in profiles.
    pub(crate) fn temporary<T: ClType>(&self, len: usize) -> Result<Buffer<T>> {
        let buffer = Buffer::scratch(self.q, len)?;
        Ok(if self.q.is_profiling() {
            buffer.named(format!("{}: temporary", self.name))
        } else {
            buffer
        })
    }

    pub(crate) fn zeroed_temporary<T: ClType>(&self, len: usize) -> Result<Buffer<T>> {
        let buffer = self.temporary(len)?;
        buffer.fill(self.q, T::zeroed())?;
        Ok(buffer)
    }

    /// The first `len` elements of a result that had room for the worst case. If they are few, they
    /// move, so that they don't hold on to all that room.
    pub(crate) fn shortened<T: ClType>(&self, roomy: &Buffer<T>, len: usize) -> Result<Buffer<T>> {
        let used = roomy.slice(..len)?;
        if len < roomy.len() / 4 {
            used.duplicate(self.q)
        } else {
            Ok(used)
        }
    }
}

/// Refuses a buffer, called `name`, that is not as long as the one whose method was called.
pub(crate) fn check_len(own_len: usize, name: impl Display, len: usize) -> Result<()> {
    if len == own_len {
        return Ok(());
    }
    let message = format!("the buffer has {own_len} elements, but `{name}` has {len}");
    Err(Error::new(ErrorKind::InvalidInput, message))
}
