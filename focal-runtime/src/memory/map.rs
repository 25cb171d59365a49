//! Reaching a buffer's elements in place, through a guard.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Access, Buffer, View};
use crate::driver::Mapping;
use crate::error::refuse;
use crate::order::{Command, MapEdge};
use crate::profile::Operation;
use crate::sync::unique_id;
use crate::{ClType, Queue, Result};

/// A buffer's elements as a slice, from [`Buffer::map`].
///
/// Until it is dropped, a command that may write them is an error, through any handle.
pub struct Mapped<T>(Guard, PhantomData<T>);

/// A buffer's elements as a mutable slice, from [`Buffer::map_mut`].
///
/// Until it is dropped, a command that reads or writes them is an error, through any handle.
pub struct MappedMut<T>(Mapped<T>);

struct Guard {
    /// None if the buffer is empty, or once it is unmapped.
    mapping: Option<Mapping>,
    id: u64,
    write: bool,
    view: Arc<View>,
    queue: Queue,
}

impl Guard {
    fn new(view: &Arc<View>, q: &Queue, write: bool, align: usize) -> Result<Self> {
        q.ctx.owns(view.ctx(), "the queue")?;
        let queue = Queue::from_core(&q.ctx, q.core.clone());
        let mut guard = Self {
            mapping: None,
            id: unique_id(),
            write,
            view: view.clone(),
            queue,
        };
        let Some(block) = view.block() else {
            return Ok(guard);
        };
        let command =
            Command::labelled(view.used(write, None), view.target().label(Operation::Map));
        q.submit(
            Command {
                map: Some(MapEdge::Begins(guard.id)),
                ..command
            },
            |steps| {
                steps.run(|to| to.map(&block.mem, view.bytes.clone(), write, &mut guard.mapping))
            },
        )?
        .wait()?;
        if guard
            .mapping
            .as_ref()
            .is_some_and(|mapping| !mapping.bytes().as_ptr().addr().is_multiple_of(align))
        {
            refuse!(
                Unsupported,
                "the driver's mapping lacks the elements' alignment of {align} bytes; use `read` and `write`"
            );
        }
        Ok(guard)
    }

    fn unmap(&mut self) -> Result<()> {
        let (Some(mapping), Some(block)) = (self.mapping.take(), self.view.block()) else {
            return Ok(());
        };
        let command = Command {
            map: Some(MapEdge::Ends(self.id)),
            ..Command::new(self.view.used(self.write, None))
        };
        self.queue
            .submit(command, |steps| {
                steps.run(|to| to.unmap(&block.mem, mapping))
            })
            .map(drop)
            .map_err(|error| {
                self.view
                    .allocation
                    .reusable
                    .store(false, Ordering::Relaxed);
                error.during("unmapping a buffer")
            })
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Err(error) = self.unmap() {
            tracing::warn!(%error, "a dropped mapping could not be unmapped");
        }
    }
}

impl<T: ClType, A: Access> Buffer<T, A> {
    /// Waits for the elements, and lends them for reading. Where the device shares the host's memory nothing is
    /// copied. Map a [`slice`](Self::slice) to leave the rest free.
    pub fn map(&self, q: &Queue) -> Result<Mapped<T>> {
        self.mapped(q, false)
    }

    /// As [`map`](Self::map), for writing too. Later commands see the changes once the guard is dropped.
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
        let guard = Guard::new(&self.view, q, write, align_of::<T>())
            .map_err(|error| error.during("mapping a buffer"))?;
        Ok(Mapped(guard, PhantomData))
    }
}

impl<T> MappedMut<T> {
    /// Drops the guard, and reports a failure to hand the changes back, which a plain drop can't.
    pub fn unmap(mut self) -> Result<()> {
        self.0.0.unmap()
    }
}

impl<T: ClType> Deref for Mapped<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.0
            .mapping
            .as_ref()
            .map_or(&[], |mapping| bytemuck::cast_slice(mapping.bytes()))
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
        self.0.0.mapping.as_mut().map_or(&mut [], |mapping| {
            bytemuck::cast_slice_mut(mapping.bytes_mut())
        })
    }
}

impl<T: ClType> fmt::Debug for Mapped<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mapped")
            .field("len", &self.len())
            .field("writable", &self.0.write)
            .finish()
    }
}

impl<T: ClType> fmt::Debug for MappedMut<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
