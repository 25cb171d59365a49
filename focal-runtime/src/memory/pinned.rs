//! Page-locked host arrays.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use super::bytes_of;
use crate::driver::PinnedBytes;
use crate::error::refuse;
use crate::sync::lock;
use crate::{ClType, Context, Result};

/// The start and end address of each live array.
static PINNED: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

/// Whether `bytes` start within a pinned array, so that staging them would only slow them down.
pub(super) fn is_pinned(bytes: &[u8]) -> bool {
    let start = bytes.as_ptr().addr();
    lock(&PINNED)
        .range(..=start)
        .next_back()
        .is_some_and(|(_, &end)| start < end)
}

/// A host array that a GPU transfers at the full speed of its bus, and while kernels run. It derefs to a slice.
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
    bytes: Option<PinnedBytes>,
    element: PhantomData<T>,
}

impl<T: ClType> Pinned<T> {
    /// `len` elements whose bytes are all zero.
    pub fn zeroed(ctx: &Context, len: usize) -> Result<Self> {
        let size = bytes_of::<T>(len)?;
        let bytes = (size > 0)
            .then(|| ctx.0.pool.retrying(|| ctx.0.host.pin(ctx, size)))
            .transpose()
            .map_err(|error| error.during(format_args!("pinning {len} elements ({size} bytes)")))?;
        if let Some(start) = bytes.as_ref().map(|pinned| pinned.bytes().as_ptr().addr()) {
            if !start.is_multiple_of(align_of::<T>()) {
                refuse!(
                    Unsupported,
                    "the driver's pinned memory lacks the elements' alignment of {} bytes",
                    align_of::<T>()
                );
            }
            lock(&PINNED).insert(start, start + size);
        }
        Ok(Self {
            bytes,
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

impl<T> Drop for Pinned<T> {
    fn drop(&mut self) {
        if let Some(pinned) = &self.bytes {
            lock(&PINNED).remove(&pinned.bytes().as_ptr().addr());
        }
    }
}

impl<T: ClType> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.bytes
            .as_ref()
            .map_or(&[], |pinned| bytemuck::cast_slice(pinned.bytes()))
    }
}

impl<T: ClType> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.bytes.as_mut().map_or(&mut [], |pinned| {
            bytemuck::cast_slice_mut(pinned.bytes_mut())
        })
    }
}

impl<T: ClType> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pinned").field("len", &self.len()).finish()
    }
}
