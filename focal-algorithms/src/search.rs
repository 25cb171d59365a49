//! Binary searches.

use focal_runtime::{Buffer, BuildOptions, Queue, Readable, Result, cl_kernels};

use crate::call::{Call, Sealed};
use crate::declare::Declare;
use crate::number::{Index, Number, check_positions_fit};
use crate::place::Place;
use crate::plan::{Path, Plan, Shape};

#[cl_kernels("kernels/search.cl", define = ["FOCAL_GROUP=1"])]
mod kernels {}

/// Searches in a sorted [`Buffer`].
pub trait SearchSorted<T: Number>: Sealed {
    /// For each of `needles`, the first position whose element is not below it, or the buffer's
    /// length if there is none. It doesn't block.
    ///
    /// The buffer must be in the order of [`sort`](crate::Sort::sort), where -0 is below +0 and NaNs
    /// are at the ends. If it is not, each result is some position from 0 to the length. Where
    /// rounding has left small dips, as in a running sum of floats, that position is within the dip
    /// or next to it. The needles may be in any order.
    ///
    /// It is an error if an `I` can't hold the length.
    ///
    /// ```
    /// use focal_algorithms::prelude::*;
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let sorted = Buffer::from_slice(&q, &[10, 20, 20, 30])?;
    /// let needles = Buffer::from_slice(&q, &[20, 25, 99, 0])?;
    /// assert_eq!(sorted.search_sorted::<u32>(&q, &needles)?.to_vec(&q)?, [1, 3, 4, 0]);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    fn search_sorted<I: Index>(
        &self,
        q: &Queue,
        needles: &Buffer<T, impl Readable>,
    ) -> Result<Buffer<I>>;
}

impl<T: Number, A: Readable> SearchSorted<T> for Buffer<T, A> {
    fn search_sorted<I: Index>(
        &self,
        q: &Queue,
        needles: &Buffer<T, impl Readable>,
    ) -> Result<Buffer<I>> {
        Call::run(q, "search_sorted", |call| {
            check_positions_fit::<I>(self.len())?;
            if needles.is_empty() {
                return Ok(Buffer::empty(call.context()));
            }
            let shape = shape(call.plan);
            let types = BuildOptions::new()
                .ordered::<T>()
                .unsigned("Position", size_of::<I>());
            let options = call.options("", shape, types);
            let kernel = kernels::SearchSorted::with_options(call.context(), &options)?;

            let positions = Buffer::scratch(q, needles.len())?;
            let sorted = Place::of(self);
            let wanted = Place::of(needles);
            let arguments = kernels::SearchSortedArgs {
                len: needles.len() as u64,
                needles: &wanted.bytes,
                needles_offset: wanted.offset,
                sorted_len: self.len() as u64,
                sorted: &sorted.bytes,
                sorted_offset: sorted.offset,
                positions: &positions,
            };
            kernel.launch_named(q, shape.range(needles.len()), arguments)?;
            Ok(positions)
        })
    }
}

/// Each needle takes up to 64 rounds of a loop, so a serial tile is short.
pub(crate) fn shape(plan: Plan) -> Shape {
    match plan.path {
        Path::Serial => Shape {
            items: 512,
            ..Shape::SERIAL
        },
        _ => plan.streaming(2),
    }
}
