//! Typed buffers.

use std::any::type_name;
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use super::context::Context;
use super::event::Event;
use super::queue::Queue;
use crate::base::access::{Access, ReadOnly, ReadWrite, Readable, WriteOnly};
use crate::base::error::{Result, refuse};
use crate::base::sizes::{array_size, check_len, element_size, host_vec};
use crate::base::types::cl_type::ClType;
use crate::base::types::name::short_name;
use crate::command::{Action, HostBytes};
use crate::driver::Mem;
use crate::engine::Initial;
use crate::storage::{Contents, Region, View};

/// An array in device memory, like an `Arc<[T]>` whose elements kernels and transfers may change.
///
/// Clones and slices share the memory, so a buffer is passed by `&` even where it is written. `A`
/// says which kernel parameters it fits. Transfers that borrow host memory block;
/// [`read_async`](Self::read_async) and [`write_async`](Self::write_async) don't.
///
/// ```
/// use focal_runtime::{Buffer, Context};
///
/// let q = Context::new()?.queue();
/// let x = Buffer::from_slice(&q, &[1, 2, 3, 4])?;
/// x.slice(1..3)?.fill(&q, 0)?;
/// assert_eq!(x.to_vec(&q)?, [1, 0, 0, 4]);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
pub struct Buffer<T, A = ReadWrite> {
    pub(crate) view: Arc<View>,
    /// After `view`, so that the context outlives the memory.
    ctx: Context,
    types: PhantomData<(T, A)>,
}

impl<T: ClType> Buffer<T> {
    /// A buffer holding a copy of `data`.
    pub fn from_slice(q: &Queue, data: &[T]) -> Result<Self> {
        Self::allocate(q, data.len(), Initial::Data(bytemuck::cast_slice(data)))
    }

    /// A buffer of `len` elements whose bytes are all zero.
    pub fn zeroed(q: &Queue, len: usize) -> Result<Self> {
        Self::filled(q, len, T::zeroed())
    }

    /// A buffer of `len` copies of `value`.
    pub fn filled(q: &Queue, len: usize, value: T) -> Result<Self> {
        Self::allocate(q, len, Initial::Repeated(bytemuck::bytes_of(&value)))
    }

    /// A buffer of `len` elements with any contents, for a kernel or a transfer to overwrite. It
    /// saves the fill of [`zeroed`](Self::zeroed).
    ///
    /// Reading it first is safe, but gives arbitrary values, such as those of a dropped buffer.
    /// Under `FOCAL_CHECK=1` every byte is `0xA5`, which shows up a kernel that counts on zeros.
    /// [`map`](Self::map) always copies such a buffer.
    ///
    /// ```
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let x = Buffer::scratch(&q, 3)?;
    /// x.write(&q, &[1, 2, 3])?;
    /// assert_eq!(x.to_vec(&q)?, [1, 2, 3]);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    pub fn scratch(q: &Queue, len: usize) -> Result<Self> {
        Self::allocate(q, len, Initial::Anything)
    }

    /// A buffer of no elements. A kernel gets it as a null pointer, so it suits an optional
    /// argument.
    pub fn empty(ctx: &Context) -> Self {
        let view = ctx.engine().empty_buffer(Contents::buffer_of::<T>(0));
        Self::of(view, ctx.clone())
    }

    /// `initial` must suit `len` elements.
    pub(crate) fn allocate(q: &Queue, len: usize, initial: Initial<'_>) -> Result<Self> {
        array_size::<T>(len)?;
        let ctx = q.context();
        let view = ctx
            .engine()
            .new_buffer(q.route(), Contents::buffer_of::<T>(len), initial)?;
        Ok(Self::of(view, ctx.clone()))
    }

    /// This handle, fitting only parameters that the kernel can write through.
    pub fn into_write_only(self) -> Buffer<T, WriteOnly> {
        Buffer::of(self.view, self.ctx)
    }
}

impl<T: ClType, A: Readable> Buffer<T, A> {
    /// This handle, fitting only parameters that the kernel can't write through. Clones keep their
    /// own access.
    pub fn into_read_only(self) -> Buffer<T, ReadOnly> {
        Buffer::of(self.view, self.ctx)
    }
}

impl<T: ClType, A: Access> Buffer<T, A> {
    pub(super) fn of(view: Arc<View>, ctx: Context) -> Self {
        Self {
            view,
            ctx,
            types: PhantomData,
        }
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.view.bytes.len() / element_size::<T>()
    }

    /// Whether there are no elements. A kernel gets an empty buffer as a null pointer.
    pub fn is_empty(&self) -> bool {
        self.view.bytes.is_empty()
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// Gives the memory, with all its clones and slices, a name for profiles and traces.
    #[must_use = "this returns the buffer"]
    pub fn named(self, name: impl Into<String>) -> Self {
        self.view.allocation.set_name(name.into());
        self
    }

    /// A buffer that is part of this one. Transfers take any slice; one given to a kernel must
    /// start at a multiple of [`Device::slice_alignment`](crate::Device::slice_alignment) bytes.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<Self> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len(),
        };
        if start > end || end > self.len() {
            refuse!(
                OutOfBounds,
                "the slice {start}..{end} is not within a buffer of {} elements",
                self.len()
            );
        }
        Ok(Self::of(self.view.slice(start..end), self.ctx.clone()))
    }

    /// The same bytes as elements of another type, which must fit their length and start.
    pub fn cast<U: ClType>(&self) -> Result<Buffer<U, A>> {
        let bytes = &self.view.bytes;
        let size = element_size::<U>();
        let align = align_of::<U>();
        let name = || short_name(type_name::<U>());
        if !bytes.len().is_multiple_of(size) {
            refuse!(
                InvalidInput,
                "{} bytes are not a whole number of `{}`, which has {size}",
                bytes.len(),
                name()
            );
        }
        if !bytes.is_empty() && !bytes.start.is_multiple_of(align) {
            refuse!(
                InvalidInput,
                "the slice starts {} bytes past the {align}-byte alignment of `{}`",
                bytes.start % align,
                name()
            );
        }
        let view = if size == self.view.element {
            self.view.clone()
        } else {
            self.view.cast(size)
        };
        Ok(Buffer::of(view, self.ctx.clone()))
    }

    /// Waits for the elements, and returns them.
    pub fn to_vec(&self, q: &Queue) -> Result<Vec<T>> {
        let mut out = host_vec(self.len())?;
        self.read(q, &mut out)?;
        Ok(out)
    }

    /// Waits for the elements, and copies them into `out`, which must be just as long.
    pub fn read(&self, q: &Queue, out: &mut [T]) -> Result<()> {
        check_len(self.len(), "the host slice", out.len())
            .and_then(|()| {
                q.transfer(
                    self.region(),
                    HostBytes::Destination(bytemuck::cast_slice_mut(out)),
                )
            })
            .map_err(|error| error.during("reading a buffer"))
    }

    /// Replaces the elements with `data`, which must be just as long. Blocks until `data` is no
    /// longer needed.
    pub fn write(&self, q: &Queue, data: &[T]) -> Result<()> {
        check_len(self.len(), "the host slice", data.len())
            .and_then(|()| q.transfer(self.region(), HostBytes::Source(bytemuck::cast_slice(data))))
            .map_err(|error| error.during("writing a buffer"))
    }

    /// Waits for the element at `index`, and returns it.
    ///
    /// Each call is a whole transfer, so [`read`](Self::read) a slice to get many elements.
    ///
    /// ```
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let x = Buffer::from_slice(&q, &[1, 2, 3])?;
    /// x.set(&q, 2, 9)?;
    /// assert_eq!(x.get(&q, 2)?, 9);
    /// assert!(x.get(&q, 3).is_err());
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    pub fn get(&self, q: &Queue, index: usize) -> Result<T> {
        let mut value = T::zeroed();
        let host = HostBytes::Destination(bytemuck::bytes_of_mut(&mut value));
        Region::of_element(&self.view, index)
            .and_then(|region| q.transfer(region, host))
            .map_err(|error| error.during("reading an element"))?;
        Ok(value)
    }

    /// Replaces the element at `index`. It blocks as [`write`](Self::write) does.
    pub fn set(&self, q: &Queue, index: usize, value: T) -> Result<()> {
        let host = HostBytes::Source(bytemuck::bytes_of(&value));
        Region::of_element(&self.view, index)
            .and_then(|region| q.transfer(region, host))
            .map_err(|error| error.during("writing an element"))
    }

    /// Sets every element to `value`, without blocking.
    pub fn fill(&self, q: &Queue, value: T) -> Result<Event> {
        let fill = Action::Fill {
            region: self.region(),
            element: bytemuck::bytes_of(&value),
        };
        q.issue(fill)
            .map_err(|error| error.during("filling a buffer"))
    }

    /// Copies `source`, which must be just as long and may overlap this buffer, without blocking.
    pub fn copy_from(&self, q: &Queue, source: &Buffer<T, impl Access>) -> Result<Event> {
        check_len(self.len(), "the source", source.len())
            .and_then(|()| q.copy(&source.region(), &self.region()))
            .map_err(|error| error.during("copying a buffer"))
    }

    /// A new buffer with the same elements, copied on the device without blocking.
    ///
    /// Unlike a clone, it has memory of its own. So it fits any parameter, whatever this buffer's
    /// access is, and wherever this slice starts.
    ///
    /// ```
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let x = Buffer::from_slice(&q, &[1, 2, 3])?;
    /// let before = x.duplicate(&q)?;
    /// x.fill(&q, 0)?;
    /// assert_eq!(before.to_vec(&q)?, [1, 2, 3]);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    pub fn duplicate(&self, q: &Queue) -> Result<Buffer<T>> {
        Buffer::allocate(q, self.len(), Initial::CopyOf(&self.view))
    }

    /// The `cl_mem` of exactly these elements, valid while this buffer lives; null if it is empty.
    ///
    /// The memory will never be reused for another buffer. Commands that other code enqueues are
    /// ordered with ours only on the same in-order queue, or through events.
    pub fn raw(&self) -> Result<*mut c_void> {
        self.view.allocation.set_reusable(false);
        let object = self.view.lasting_object(self.ctx.device_context())?;
        Ok(object.map_or(std::ptr::null_mut(), Mem::raw))
    }

    pub(super) fn region(&self) -> Region<'_> {
        Region::of(&self.view)
    }
}

impl<T, A> Clone for Buffer<T, A> {
    fn clone(&self) -> Self {
        Self {
            view: self.view.clone(),
            ctx: self.ctx.clone(),
            types: PhantomData,
        }
    }
}

impl<T: ClType, A: Access> fmt::Debug for Buffer<T, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(&short_name(type_name::<Self>()))
            .field("len", &self.len())
            .finish()
    }
}
