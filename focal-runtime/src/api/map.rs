//! Reaching a buffer's elements in place, through a guard.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::buffer::Buffer;
use super::queue::Queue;
use crate::base::access::Access;
use crate::base::error::Result;
use crate::base::types::cl_type::ClType;
use crate::engine::HostMapping;

/// A buffer's elements as a slice, from [`Buffer::map`].
///
/// Until it is dropped, a command that may write them is an error, through any handle.
pub struct Mapped<T> {
    mapping: HostMapping,
    element: PhantomData<T>,
}

/// A buffer's elements as a mutable slice, from [`Buffer::map_mut`].
///
/// Until it is dropped, a command that reads or writes them is an error, through any handle.
pub struct MappedMut<T>(Mapped<T>);

impl<T: ClType, A: Access> Buffer<T, A> {
    /// Waits for the elements, and lends them for reading.
    ///
    /// If the device shares the host's memory, a whole buffer is usually not copied. A
    /// [`slice`](Self::slice) is always copied, and leaves the rest of its buffer free for
    /// commands.
    pub fn map(&self, q: &Queue) -> Result<Mapped<T>> {
        self.mapped(q, false)
    }

    /// As [`map`](Self::map), for writing too. Later commands see the changes once the guard is
    /// dropped.
    ///
    /// ```
    /// use focal_runtime::{Buffer, Context};
    ///
    /// let q = Context::new()?.queue();
    /// let x = Buffer::<i32>::zeroed(&q, 3)?;
    /// let mut elements = x.map_mut(&q)?;
    /// elements[1] = 5;
    /// assert!(x.to_vec(&q).is_err());
    /// drop(elements);
    /// assert_eq!(x.to_vec(&q)?, [0, 5, 0]);
    /// # Ok::<(), focal_runtime::Error>(())
    /// ```
    pub fn map_mut(&self, q: &Queue) -> Result<MappedMut<T>> {
        self.mapped(q, true).map(MappedMut)
    }

    fn mapped(&self, q: &Queue, write: bool) -> Result<Mapped<T>> {
        let engine = q.context().engine();
        let mapping = HostMapping::new(engine, q.route(), &self.view, write, align_of::<T>())
            .map_err(|error| error.during("mapping a buffer"))?;
        Ok(Mapped {
            mapping,
            element: PhantomData,
        })
    }
}

impl<T> MappedMut<T> {
    /// Drops the guard, and reports a failure to hand the changes back, which a plain drop can't.
    pub fn unmap(mut self) -> Result<()> {
        self.0.mapping.unmap()
    }
}

impl<T: ClType> Deref for Mapped<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self.mapping.bytes() {
            [] => &[],
            bytes => bytemuck::cast_slice(bytes),
        }
    }
}

impl<T: ClType> Deref for MappedMut<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T: ClType> DerefMut for MappedMut<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self.0.mapping.bytes_mut() {
            [] => &mut [],
            bytes => bytemuck::cast_slice_mut(bytes),
        }
    }
}

impl<T: ClType> fmt::Debug for Mapped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mapped")
            .field("len", &self.len())
            .field("writable", &self.mapping.write)
            .finish()
    }
}

impl<T: ClType> fmt::Debug for MappedMut<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
