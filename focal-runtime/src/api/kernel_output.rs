//! The memory that a stored launch may write to, as bytes.

use std::fmt;
use std::ops::Range;

use super::buffer::Buffer;
use super::context::Context;
use super::event::Event;
use super::queue::Queue;
use crate::base::descriptor::Text;
use crate::base::error::Result;
use crate::base::sizes::{check_len, host_vec};
use crate::base::types::value_bytes::numbers_in;
use crate::command::{HostBytes, Memory};
use crate::storage::{Region, View};

/// A buffer or an image that an [`AnyLaunch`](crate::AnyLaunch) may write to. A pixel counts as an
/// element.
#[derive(Clone)]
pub struct KernelOutput {
    pub(super) name: Text,
    pub(super) memory: Memory,
    /// After `memory`, so that the context outlives it.
    pub(super) ctx: Context,
}

impl KernelOutput {
    /// The name of its parameter in OpenCL C.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The context.
    pub fn context(&self) -> &Context {
        &self.ctx
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.view().bytes.len()
    }

    /// The size of an element in bytes. It is above 0.
    pub fn element_size(&self) -> usize {
        match &self.memory {
            Memory::Buffer(view, _) => view.element,
            Memory::Image(image) => image.pixel_bytes,
        }
    }

    /// Where an element has its numbers. Each entry is a scalar type of OpenCL C, such as `float`,
    /// and the bytes of a member that holds one or more of those.
    ///
    /// The types are those of the Rust element, also for a `void` pointer. Padding is left out, and
    /// a union has the entries of all its members.
    pub fn numbers(&self) -> Vec<(&'static str, Range<usize>)> {
        match &self.memory {
            Memory::Buffer(view, ty) => numbers_in(ty, view.element),
            Memory::Image(image) => vec![(image.scalar, 0..image.pixel_bytes)],
        }
    }

    /// Waits for its bytes, and returns them.
    pub fn to_vec(&self, q: &Queue) -> Result<Vec<u8>> {
        let mut bytes = host_vec(self.size())?;
        q.transfer(self.region()?, HostBytes::Destination(&mut bytes))?;
        Ok(bytes)
    }

    /// A new buffer with its bytes, copied on the device without blocking.
    pub fn duplicate(&self, q: &Queue) -> Result<Buffer<u8>> {
        let copy = Buffer::scratch(q, self.size())?;
        q.copy(&self.region()?, &copy.region())?;
        Ok(copy)
    }

    /// Replaces its bytes with those of `source`, which must have just as many, without blocking.
    pub fn copy_from(&self, q: &Queue, source: &Buffer<u8>) -> Result<Event> {
        check_len(self.size(), "the source", source.len())?;
        q.copy(&source.region(), &self.region()?)
    }

    fn view(&self) -> &View {
        match &self.memory {
            Memory::Buffer(view, _) => view,
            Memory::Image(image) => &image.view,
        }
    }

    fn region(&self) -> Result<Region<'_>> {
        match &self.memory {
            Memory::Buffer(view, _) => Ok(Region::of(view)),
            Memory::Image(image) => image.whole(),
        }
    }
}

impl fmt::Debug for KernelOutput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KernelOutput({})", self.name)
    }
}
