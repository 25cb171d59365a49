//! Counting the elements in equal bins.

use std::ops::RangeBounds;

use focal_runtime::{Buffer, Error, ErrorKind, Queue, Readable, Result};

use crate::bins::Bins;
use crate::call::{Call, Sealed};
use crate::counts::count;
use crate::number::Number;
use crate::pieces::pieces;

/// No count of this many elements can wrap.
const LONGEST_PIECE: usize = u32::MAX as usize;

/// Counts of a [`Buffer`]'s elements.
pub trait Histogram<T: Number>: Sealed {
    /// Cuts `range` into `bins` equal bins, and counts the elements in each. Elements outside the
    /// range are not counted, and neither are NaNs. It doesn't block.
    ///
    /// ```
    /// use focal_algorithms::prelude::*;
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let x = Buffer::from_slice(&q, &[0.1f32, 0.25, 0.3, 1.0, 7.0])?;
    /// assert_eq!(x.histogram(&q, 0.0..1.0, 4)?.to_vec(&q)?, [1, 2, 0, 0]);
    /// assert_eq!(x.histogram(&q, 0.0..=1.0, 4)?.to_vec(&q)?, [1, 2, 0, 1]);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    ///
    /// An integer's bin is exactly `(x - low) * bins / span`, rounded down, where `span` is the
    /// number of values in the range. `..` is all the values of the type.
    ///
    /// A float's bin is the same on every device, and a greater float never has a lower bin. A float
    /// on an edge is in the upper bin, and the top of `low..=high` is in the last. Rounding can also
    /// lift a float over an edge, if it is below that by less than a millionth of the range's width,
    /// or 10⁻¹⁵ of it for `f64`.
    ///
    /// # Errors
    /// - The range is empty or reversed, or a bound of floats is missing, infinite or a NaN.
    /// - `bins` is 0, or above 2³⁰, or above 2²¹ for `f32`. Or the device has no room for them.
    /// - A count doesn't fit in a `u32`. To find that out, the call blocks if there are 2³² elements
    ///   or more.
    fn histogram(&self, q: &Queue, range: impl RangeBounds<T>, bins: usize) -> Result<Buffer<u32>>;
}

impl<T: Number, A: Readable> Histogram<T> for Buffer<T, A> {
    fn histogram(&self, q: &Queue, range: impl RangeBounds<T>, bins: usize) -> Result<Buffer<u32>> {
        Call::run(q, "histogram", |call| {
            count_in_pieces(call, self, &Bins::new(&range, bins)?, LONGEST_PIECE)
        })
    }
}

pub(crate) fn count_in_pieces<T: Number>(
    call: &Call<'_>,
    elements: &Buffer<T, impl Readable>,
    bins: &Bins,
    piece_len: usize,
) -> Result<Buffer<u32>> {
    if elements.len() <= piece_len {
        return count(call, elements, bins);
    }
    let mut totals: Vec<u32> = Vec::new();
    for piece in pieces(elements, piece_len)? {
        totals = add_counts(count(call, &piece, bins)?.to_vec(call.q)?, &totals)?;
    }
    Buffer::from_slice(call.q, &totals)
}

/// `earlier` is as long as `counts`, or empty.
pub(crate) fn add_counts(mut counts: Vec<u32>, earlier: &[u32]) -> Result<Vec<u32>> {
    for (bin, (count, &more)) in counts.iter_mut().zip(earlier).enumerate() {
        *count = count.checked_add(more).ok_or_else(|| {
            let message = format!("bin {bin} has more elements than a `u32` can count");
            Error::new(ErrorKind::InvalidInput, message)
        })?;
    }
    Ok(counts)
}
