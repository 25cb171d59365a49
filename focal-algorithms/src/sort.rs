//! Sorting.

use focal_runtime::{
    Buffer, BuildOptions, ClType, Error, ErrorKind, Event, Queue, Readable, Result, cl_kernels,
};

use crate::call::{Call, Sealed, check_len};
use crate::declare::Declare;
use crate::number::{Index, Number, check_positions_fit};
use crate::passes;

#[cl_kernels("kernels/positions.cl")]
mod kernels {}

/// Stable sorts of a [`Buffer`], in ascending order. They don't block.
///
/// Floats get the order of [`f32::total_cmp`], and keep their bits. A sort needs as much temporary
/// memory as its buffers take.
pub trait Sort<K: Number>: Sealed {
    /// Sorts the elements.
    fn sort(&self, q: &Queue) -> Result<Event>;

    /// Sorts the elements, and moves each of `values` with the element at its position.
    ///
    /// `values` must be just as long, and must not overlap the keys.
    fn sort_pairs<V: ClType>(&self, q: &Queue, values: &Buffer<V>) -> Result<Event>;
}

impl<K: Number> Sort<K> for Buffer<K> {
    fn sort(&self, q: &Queue) -> Result<Event> {
        Call::run(q, "sort", |call| {
            passes::sort(call, self, &Buffer::<u8>::empty(q.context()))
        })
    }

    fn sort_pairs<V: ClType>(&self, q: &Queue, values: &Buffer<V>) -> Result<Event> {
        Call::run(q, "sort_pairs", |call| {
            check_len(self.len(), "values", values.len())?;
            if self.overlaps(values) {
                let message = "the keys and `values` share memory; pass separate buffers";
                return Err(Error::new(ErrorKind::Conflict, message));
            }
            passes::sort(call, self, values)
        })
    }
}

/// The order of a [`Buffer`]'s elements.
pub trait Argsort<K: Number>: Sealed {
    /// The elements' positions, in the order that [`sort`](Sort::sort) would give the elements. It
    /// doesn't block, and leaves the buffer as it is.
    ///
    /// It is an error if an `I` can't hold the last position.
    fn argsort<I: Index>(&self, q: &Queue) -> Result<Buffer<I>>;
}

impl<K: Number, A: Readable> Argsort<K> for Buffer<K, A> {
    fn argsort<I: Index>(&self, q: &Queue) -> Result<Buffer<I>> {
        Call::run(q, "argsort", |call| {
            check_positions_fit::<I>(self.len().saturating_sub(1))?;
            let keys = call.temporary::<K>(self.len())?;
            keys.copy_from(q, self)?;

            let order = Buffer::scratch(q, self.len())?;
            let options = BuildOptions::new()
                .unsigned("Position", size_of::<I>())
                .named("argsort: positions")
                .kept();
            kernels::Positions::with_options(q.context(), &options)?.launch(
                q,
                order.len(),
                &order,
            )?;
            passes::sort(call, &keys, &order)?;
            Ok(order)
        })
    }
}
