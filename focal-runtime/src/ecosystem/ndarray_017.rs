//! Buffers to and from `ndarray` 0.17 arrays and views of any stride. Needs the feature
//! `ndarray-017`.
//!
//! A buffer holds the elements in logical order, with the last index fastest, whatever the array's
//! own layout.
//!
//! ```
//! use focal_runtime::ndarray_017::{FromArray, ArrayTransfers};
//! use focal_runtime::{Buffer, Context};
//!
//! let q = Context::new()?.queue();
//! let matrix = ndarray::array![[1, 2, 3], [4, 5, 6]];
//! let transposed = Buffer::from_array(&q, &matrix.t())?;
//! assert_eq!(transposed.to_array(&q, (3, 2))?, matrix.t());
//! # Ok::<(), focal_runtime::Error>(())
//! ```

use std::borrow::Cow;

use ndarray::{Array, ArrayRef, Dimension, IntoDimension};

use crate::api::{Buffer, Queue};
use crate::base::access::Access;
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::types::cl_type::ClType;

mod sealed {
    pub trait Sealed {}

    impl<T, A> Sealed for super::Buffer<T, A> {}
}

/// Makes a [`Buffer`] from an array.
pub trait FromArray<T>: sealed::Sealed + Sized {
    /// A buffer holding a copy of the elements.
    fn from_array<D: Dimension>(q: &Queue, array: &ArrayRef<T, D>) -> Result<Self>;
}

/// Blocking transfers between a [`Buffer`] and an array of just as many elements.
pub trait ArrayTransfers<T>: sealed::Sealed {
    /// Replaces the buffer's elements.
    fn write_array<D: Dimension>(&self, q: &Queue, array: &ArrayRef<T, D>) -> Result<()>;

    /// Replaces the array's elements.
    fn read_array<D: Dimension>(&self, q: &Queue, array: &mut ArrayRef<T, D>) -> Result<()>;

    /// The buffer's elements as a new array.
    fn to_array<S: IntoDimension>(&self, q: &Queue, shape: S) -> Result<Array<T, S::Dim>>;
}

fn packed<T: ClType, D: Dimension>(array: &ArrayRef<T, D>) -> Cow<'_, [T]> {
    array
        .as_slice()
        .map_or_else(|| array.iter().copied().collect(), Cow::Borrowed)
}

impl<T: ClType> FromArray<T> for Buffer<T> {
    fn from_array<D: Dimension>(q: &Queue, array: &ArrayRef<T, D>) -> Result<Self> {
        Self::from_slice(q, &packed(array))
    }
}

impl<T: ClType, A: Access> ArrayTransfers<T> for Buffer<T, A> {
    fn write_array<D: Dimension>(&self, q: &Queue, array: &ArrayRef<T, D>) -> Result<()> {
        self.write(q, &packed(array))
    }

    fn read_array<D: Dimension>(&self, q: &Queue, array: &mut ArrayRef<T, D>) -> Result<()> {
        match array.as_slice_mut() {
            Some(elements) => self.read(q, elements),
            None => self
                .to_array(q, array.raw_dim())
                .map(|elements| array.assign(&elements)),
        }
    }

    fn to_array<S: IntoDimension>(&self, q: &Queue, shape: S) -> Result<Array<T, S::Dim>> {
        let shape = shape.into_dimension();
        if shape.size_checked() != Some(self.len()) {
            refuse!(
                OutOfBounds,
                "an array of shape {shape:?} doesn't fit a buffer of {} elements",
                self.len()
            );
        }
        Array::from_shape_vec(shape, self.to_vec(q)?)
            .map_err(|error| Error::new(ErrorKind::InvalidInput, error.to_string()))
    }
}
