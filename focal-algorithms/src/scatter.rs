//! Writing elements to given positions.

use focal_runtime::{
    Buffer, BuildOptions, ClType, Event, Queue, Readable, Result, Writable, cl_kernels,
};

use crate::call::{Call, Sealed, check_len};
use crate::declare::Declare;
use crate::number::Index;
use crate::pieces::pieces;
use crate::place::Place;

#[cl_kernels("kernels/scatter_claims.cl", guarded, define = ["FOCAL_GROUP=1"])]
mod guarded_kernels {}

#[cl_kernels("kernels/scatter.cl", define = ["FOCAL_GROUP=1"])]
mod kernels {}

const ITEMS: usize = 4;

/// A claim holds a position within a piece, and has 32 bits.
const LONGEST_PIECE: usize = u32::MAX as usize;

/// If `out` is this many times longer than the indices, only the claims that they use are cleared.
const SPARSE: usize = 32;

/// Sending the elements of a [`Buffer`] to other positions.
pub trait Scatter<T: ClType>: Sealed {
    /// Sets each `out[indices[i]]` to `self[i]`, and leaves the rest of `out` as it is. It doesn't
    /// block.
    ///
    /// `indices` must be as long as this buffer. If it has an index several times, the last one wins.
    /// That takes four bytes of temporary memory for each element of `out`. `out` may overlap either
    /// input, and then gets what a separate buffer would.
    ///
    /// An element whose index is out of range is left out, and the others are still written. The
    /// first call that waits for the result then returns
    /// [`OutOfBounds`](focal_runtime::ErrorKind::OutOfBounds), with one such index and the length of
    /// `out`. It shows the index as an `i64`. Under `FOCAL_CHECK=1`, this call returns that error
    /// itself, and writes nothing.
    ///
    /// ```
    /// use focal_algorithms::prelude::*;
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let x = Buffer::from_slice(&q, &[10, 20, 30])?;
    /// let out = Buffer::zeroed(&q, 4)?;
    /// x.scatter(&q, &Buffer::from_slice(&q, &[3, 0, 3])?, &out)?;
    /// assert_eq!(out.to_vec(&q)?, [20, 0, 0, 30]);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    fn scatter(
        &self,
        q: &Queue,
        indices: &Buffer<impl Index, impl Readable>,
        out: &Buffer<T, impl Writable>,
    ) -> Result<Event>;
}

impl<T: ClType, A: Readable> Scatter<T> for Buffer<T, A> {
    fn scatter(
        &self,
        q: &Queue,
        indices: &Buffer<impl Index, impl Readable>,
        out: &Buffer<T, impl Writable>,
    ) -> Result<Event> {
        Call::run(q, "scatter", |call| {
            check_len(self.len(), "indices", indices.len())?;
            if out.overlaps(self) || out.overlaps(indices) {
                let elements = self.duplicate(q)?;
                let indices = indices.duplicate(q)?;
                scatter_in_pieces(call, &elements, &indices, out, LONGEST_PIECE)
            } else {
                scatter_in_pieces(call, self, indices, out, LONGEST_PIECE)
            }
        })
    }
}

/// A later piece overwrites an earlier one, so the last index still wins.
pub(crate) fn scatter_in_pieces<T: ClType, I: Index>(
    call: &Call<'_>,
    elements: &Buffer<T, impl Readable>,
    indices: &Buffer<I, impl Readable>,
    out: &Buffer<T, impl Writable>,
    piece_len: usize,
) -> Result<Event> {
    if elements.is_empty() {
        return call.q.marker();
    }
    let claims = call.temporary::<u32>(out.len())?;
    if out.is_empty() {
        // Each index is out of range, and no memory would lead from that fault to a later launch.
        return elect(call, indices, &claims);
    }
    let shape = call.plan.streaming(ITEMS);
    let types = BuildOptions::new().opaque::<T>().declare_type::<I>("Index");
    let kernel = kernels::Scatter::with_options(call.context(), &call.options("", shape, types))?;

    let target = Place::of(out);
    let mut last = None;
    for (elements, indices) in pieces(elements, piece_len)?
        .iter()
        .zip(pieces(indices, piece_len)?)
    {
        elect(call, &indices, &claims)?;
        let len = elements.len();
        let elements = Place::of(elements);
        let indices = Place::of(&indices);
        let arguments = kernels::ScatterArgs {
            len: len as u64,
            indices: &indices.bytes,
            indices_offset: indices.offset,
            elements: &elements.bytes,
            elements_offset: elements.offset,
            claims: &claims,
            out: &target.bytes,
            out_offset: target.offset,
            out_len: out.len() as u64,
        };
        last = Some(kernel.launch_named(call.q, shape.range(len), arguments)?);
    }
    last.map_or_else(|| call.q.marker(), Ok)
}

/// Sets the claim of each index to the last position that has that index.
fn elect<I: Index>(
    call: &Call<'_>,
    indices: &Buffer<I, impl Readable>,
    claims: &Buffer<u32>,
) -> Result<Event> {
    let shape = call.plan.streaming(ITEMS);
    let options = call.options(
        "claims",
        shape,
        BuildOptions::new().declare_type::<I>("Index"),
    );
    let kernel = guarded_kernels::ScatterClaims::with_options(call.context(), &options)?;
    let place = Place::of(indices);
    let launch = |clears: bool| {
        let arguments = guarded_kernels::ScatterClaimsArgs {
            len: indices.len() as u64,
            clears: clears.into(),
            indices: &place.bytes,
            indices_offset: place.offset,
            out: claims,
            out_len: claims.len() as u64,
        };
        kernel.launch_named(call.q, shape.range(indices.len()), arguments)
    };
    if indices.len() < claims.len() / SPARSE {
        launch(true)?;
    } else {
        claims.fill(call.q, 0)?;
    }
    launch(false)
}
