//! Running totals.

use focal_runtime::{Buffer, ClFunction, ClType, Event, Queue, Readable, Result, Writable};

use crate::call::{Call, Sealed, check_len};
use crate::combine::Combine;
use crate::fold::Inclusion;
use crate::number::Number;
use crate::place::is_shifted;

/// Running totals of a [`Buffer`]. None of them blocks.
///
/// `out` must be just as long. It may be the buffer itself, or overlap it. Integers wrap. Floats are
/// combined in a tree that is the same in every run on a device.
pub trait Scan<T: ClType>: Sealed {
    /// Sets each element of `out` to the sum of the elements up to and including its position.
    fn inclusive_sum(&self, q: &Queue, out: &Buffer<T, impl Writable>) -> Result<Event>
    where
        T: Number;

    /// Sets each element of `out` to the sum of the elements before its position.
    fn exclusive_sum(&self, q: &Queue, out: &Buffer<T, impl Writable>) -> Result<Event>
    where
        T: Number;

    /// Sets each element of `out` to the combination of the elements up to and including its position.
    ///
    /// `combine` must be associative, but need not commute. Its first argument is the earlier one.
    fn scan<F>(&self, q: &Queue, combine: F, out: &Buffer<T, impl Writable>) -> Result<Event>
    where
        F: ClFunction<(T, T), Output = T>;
}

impl<T: ClType, A: Readable> Scan<T> for Buffer<T, A> {
    fn inclusive_sum(&self, q: &Queue, out: &Buffer<T, impl Writable>) -> Result<Event>
    where
        T: Number,
    {
        Call::run(q, "inclusive_sum", |call| {
            scan(call, self, &Combine::add(), Inclusion::Inclusive, out)
        })
    }

    fn exclusive_sum(&self, q: &Queue, out: &Buffer<T, impl Writable>) -> Result<Event>
    where
        T: Number,
    {
        Call::run(q, "exclusive_sum", |call| {
            scan(call, self, &Combine::add(), Inclusion::Exclusive, out)
        })
    }

    fn scan<F>(&self, q: &Queue, combine: F, out: &Buffer<T, impl Writable>) -> Result<Event>
    where
        F: ClFunction<(T, T), Output = T>,
    {
        Call::run(q, "scan", |call| {
            scan(
                call,
                self,
                &Combine::users(combine),
                Inclusion::Inclusive,
                out,
            )
        })
    }
}

fn scan<T: ClType>(
    call: &Call<'_>,
    values: &Buffer<T, impl Readable>,
    combine: &Combine<T>,
    inclusion: Inclusion,
    out: &Buffer<T, impl Writable>,
) -> Result<Event> {
    check_len(values.len(), "out", out.len())?;
    if values.is_empty() {
        return call.q.marker();
    }
    let values = if is_shifted(values, out) {
        combine.over(&values.duplicate(call.q)?)
    } else {
        combine.over(values)
    };
    values.scan(call, "", inclusion, out)
}
