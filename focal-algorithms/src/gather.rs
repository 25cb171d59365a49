//! Reading the elements at given positions.

use focal_runtime::{
    Buffer, BuildOptions, ClType, Error, ErrorKind, Event, Queue, Readable, Result, Writable,
    cl_kernels,
};

use crate::call::{Call, Sealed};
use crate::declare::Declare;
use crate::number::Index;
use crate::place::Place;

#[cl_kernels("kernels/gather.cl", guarded, define = ["FOCAL_GROUP=1"])]
mod kernels {}

pub(crate) const ITEMS: usize = 4;

/// Picking elements of a [`Buffer`] by their positions.
pub trait Gather<T: ClType>: Sealed {
    /// Sets each `out[i]` to `self[indices[i]]`. It doesn't block.
    ///
    /// `out` must be as long as `indices`. It may overlap either input, and then gets what a separate
    /// buffer would.
    ///
    /// An index that is out of range gives an element whose bytes are zero, and the others are still
    /// gathered. The first call that waits for the result then returns
    /// [`OutOfBounds`](ErrorKind::OutOfBounds), with one such index and the number of elements. It
    /// shows the index as an `i64`.
    ///
    /// ```
    /// use focal_algorithms::prelude::*;
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let x = Buffer::from_slice(&q, &[10, 20, 30])?;
    /// let out = Buffer::zeroed(&q, 2)?;
    /// x.gather(&q, &Buffer::from_slice(&q, &[2, 0])?, &out)?;
    /// assert_eq!(out.to_vec(&q)?, [30, 10]);
    ///
    /// x.gather(&q, &Buffer::from_slice(&q, &[1, 7])?, &out)?;
    /// assert!(q.finish().unwrap_err().to_string().contains("index 7 of 3 elements"));
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    fn gather(
        &self,
        q: &Queue,
        indices: &Buffer<impl Index, impl Readable>,
        out: &Buffer<T, impl Writable>,
    ) -> Result<Event>;
}

impl<T: ClType, A: Readable> Gather<T> for Buffer<T, A> {
    fn gather(
        &self,
        q: &Queue,
        indices: &Buffer<impl Index, impl Readable>,
        out: &Buffer<T, impl Writable>,
    ) -> Result<Event> {
        Call::run(q, "gather", |call| {
            let len = indices.len();
            if out.len() != len {
                let message = format!("`indices` has {len} elements, but `out` has {}", out.len());
                return Err(Error::new(ErrorKind::InvalidInput, message));
            }
            if len == 0 {
                q.marker()
            } else if out.overlaps(self) || out.overlaps(indices) {
                let apart = call.temporary(len)?;
                gather_apart(call, self, indices, &apart)?;
                out.copy_from(q, &apart)
            } else {
                gather_apart(call, self, indices, out)
            }
        })
    }
}

fn gather_apart<T: ClType, I: Index>(
    call: &Call<'_>,
    source: &Buffer<T, impl Readable>,
    indices: &Buffer<I, impl Readable>,
    out: &Buffer<T, impl Writable>,
) -> Result<Event> {
    let shape = call.plan.streaming(ITEMS);
    let types = BuildOptions::new().opaque::<T>().declare_type::<I>("Index");
    let kernel = kernels::Gather::with_options(call.context(), &call.options("", shape, types))?;

    let len = indices.len();
    let elements = Place::of(source);
    let indices = Place::of(indices);
    let out = Place::of(out);
    let arguments = kernels::GatherArgs {
        len: len as u64,
        indices: &indices.bytes,
        indices_offset: indices.offset,
        elements: &elements.bytes,
        elements_offset: elements.offset,
        source: &elements.bytes.slice(..source.len())?,
        source_len: source.len() as u64,
        out: &out.bytes,
        out_offset: out.offset,
    };
    kernel.launch_named(call.q, shape.range(len), arguments)
}
