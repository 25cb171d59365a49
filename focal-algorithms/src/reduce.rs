//! Reductions of a buffer to one value.

use focal_runtime::{Buffer, ClFunction, ClType, Queue, Readable, Result};

use crate::call::{Call, Sealed, check_len};
use crate::combine::Combine;
use crate::extreme::{self, End};
use crate::number::Number;

/// Reductions of a [`Buffer`]. Each waits for its result.
///
/// Integers wrap. Floats are combined in a tree that is the same in every run on a device.
pub trait Reduce<T: ClType>: Sealed {
    /// The sum of the elements, which is zero if there are none.
    fn sum(&self, q: &Queue) -> Result<T>
    where
        T: Number;

    /// The sum of the products with `other`, which must be just as long.
    fn dot(&self, q: &Queue, other: &Buffer<T, impl Readable>) -> Result<T>
    where
        T: Number;

    /// The least element, or None if there is none. Any NaN makes it a NaN, and -0 is below +0.
    fn min(&self, q: &Queue) -> Result<Option<T>>
    where
        T: Number;

    /// The greatest element, or None if there is none. Any NaN makes it a NaN, and +0 is above -0.
    fn max(&self, q: &Queue) -> Result<Option<T>>
    where
        T: Number;

    /// The first position of what [`min`](Self::min) gives.
    fn argmin(&self, q: &Queue) -> Result<Option<usize>>
    where
        T: Number;

    /// The first position of what [`max`](Self::max) gives.
    fn argmax(&self, q: &Queue) -> Result<Option<usize>>
    where
        T: Number;

    /// Combines `identity` and then all the elements, as [`Iterator::fold`] would.
    ///
    /// `combine` must be associative, but need not commute. Its first argument is the earlier one.
    /// `identity` is used exactly once, so it may also be a value to start from.
    fn reduce<F>(&self, q: &Queue, combine: F, identity: T) -> Result<T>
    where
        F: ClFunction<(T, T), Output = T>;

    /// As [`reduce`](Self::reduce), of what `map` makes of each element. Those values are never stored.
    fn map_reduce<U, M, F>(&self, q: &Queue, map: M, combine: F, identity: U) -> Result<U>
    where
        U: ClType,
        M: ClFunction<(T,), Output = U>,
        F: ClFunction<(U, U), Output = U>;
}

impl<T: ClType, A: Readable> Reduce<T> for Buffer<T, A> {
    fn sum(&self, q: &Queue) -> Result<T>
    where
        T: Number,
    {
        let total = Call::run(q, "sum", |call| Combine::add().over(self).total(call))?;
        Ok(total.unwrap_or(T::zeroed()))
    }

    fn dot(&self, q: &Queue, other: &Buffer<T, impl Readable>) -> Result<T>
    where
        T: Number,
    {
        let total = Call::run(q, "dot", |call| {
            check_len(self.len(), "other", other.len())?;
            let add = Combine::<T>::add();
            let products = add.over_made("PRODUCT", self, |options| options);
            products.and(other).total(call)
        })?;
        Ok(total.unwrap_or(T::zeroed()))
    }

    fn min(&self, q: &Queue) -> Result<Option<T>>
    where
        T: Number,
    {
        Call::run(q, "min", |call| extreme::value(call, self, End::Least))
    }

    fn max(&self, q: &Queue) -> Result<Option<T>>
    where
        T: Number,
    {
        Call::run(q, "max", |call| extreme::value(call, self, End::Greatest))
    }

    fn argmin(&self, q: &Queue) -> Result<Option<usize>>
    where
        T: Number,
    {
        Call::run(q, "argmin", |call| {
            extreme::position(call, self, End::Least)
        })
    }

    fn argmax(&self, q: &Queue) -> Result<Option<usize>>
    where
        T: Number,
    {
        Call::run(q, "argmax", |call| {
            extreme::position(call, self, End::Greatest)
        })
    }

    fn reduce<F>(&self, q: &Queue, combine: F, identity: T) -> Result<T>
    where
        F: ClFunction<(T, T), Output = T>,
    {
        Call::run(q, "reduce", |call| {
            Combine::users(combine)
                .over(self)
                .total_after(call, identity)
        })
    }

    fn map_reduce<U, M, F>(&self, q: &Queue, map: M, combine: F, identity: U) -> Result<U>
    where
        U: ClType,
        M: ClFunction<(T,), Output = U>,
        F: ClFunction<(U, U), Output = U>,
    {
        Call::run(q, "map_reduce", |call| {
            let combine = Combine::users(combine);
            let mapped = combine.over_made("MAPPED", self, |options| {
                options
                    .declare_type::<T>("Element")
                    .function("users_map", map)
            });
            mapped.total_after(call, identity)
        })
    }
}
