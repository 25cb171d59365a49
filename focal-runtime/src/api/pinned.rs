//! Page-locked host arrays.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::context::Context;
use crate::base::error::{Result, refuse};
use crate::base::sizes::array_size;
use crate::base::types::cl_type::ClType;
use crate::driver::Lendable;
use crate::storage::PinnedArray;

/// A host array that a GPU transfers at the full speed of its bus, and while kernels run. It derefs
/// to a slice.
///
/// Making one is slow and takes memory that the system can't page out, so keep and reuse it.
///
/// ```
/// use focal_runtime::{Buffer, Context, Pinned};
///
/// let ctx = Context::new()?;
/// let q = ctx.queue();
/// let x = Buffer::filled(&q, 3, 7)?;
/// let download = x.read_async(&q, Pinned::zeroed(&ctx, 3)?)?;
/// assert_eq!(download.wait()?[..], [7, 7, 7]);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
pub struct Pinned<T> {
    /// None if the array is empty.
    array: Option<PinnedArray>,
    element: PhantomData<T>,
}

impl<T: ClType> Pinned<T> {
    /// `len` elements whose bytes are all zero.
    pub fn zeroed(ctx: &Context, len: usize) -> Result<Self> {
        let size = array_size::<T>(len)?;
        if size == 0 {
            return Ok(Self {
                array: None,
                element: PhantomData,
            });
        }
        let array = ctx
            .engine()
            .new_pinned(size)
            .map_err(|error| error.during(format_args!("pinning {len} elements ({size} bytes)")))?;
        if !array.bytes().as_ptr().cast::<T>().is_aligned() {
            refuse!(
                Unsupported,
                "the driver's pinned memory lacks the elements' alignment of {} bytes",
                align_of::<T>()
            );
        }
        Ok(Self {
            array: Some(array),
            element: PhantomData,
        })
    }

    /// A copy of `data`.
    pub fn from_slice(ctx: &Context, data: &[T]) -> Result<Self> {
        let mut pinned = Self::zeroed(ctx, data.len())?;
        pinned.copy_from_slice(data);
        Ok(pinned)
    }
}

// SAFETY: the elements are in pinned memory, which the array owns and which never moves.
#[allow(unsafe_code)]
unsafe impl<T: ClType> Lendable for Pinned<T> {
    fn lend(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(self)
    }
}

impl<T: ClType> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match &self.array {
            Some(array) => bytemuck::cast_slice(array.bytes()),
            None => &[],
        }
    }
}

impl<T: ClType> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match &mut self.array {
            Some(array) => bytemuck::cast_slice_mut(array.bytes_mut()),
            None => &mut [],
        }
    }
}

impl<T: ClType> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pinned").field("len", &self.len()).finish()
    }
}
