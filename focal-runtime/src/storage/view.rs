//! Views: buffers without their types. A view is a range of an allocation's bytes.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::allocation::Allocation;
use super::block::Block;
use crate::base::error::{Result, refuse};
use crate::base::sizes::common;
use crate::base::sync::unique_id;
use crate::device::{DeviceContext, Quirk};
use crate::driver::Mem;
use crate::timeline::Use;

#[derive(Debug)]
pub(crate) struct View {
    /// Two views with one key are the same argument to a kernel.
    pub(crate) key: u64,
    /// Counted from the start of the block.
    pub(crate) bytes: Range<usize>,
    /// The size of an element, which is above 0.
    pub(crate) element: usize,
    /// A kernel that is given the view uses none of the block's bytes before this one.
    first_for_kernels: usize,
    /// Set once an image or other code has the sub-buffer. It is dropped before the block is.
    lasting_sub_buffer: OnceLock<Arc<Mem>>,
    pub(crate) allocation: Arc<Allocation>,
}

impl View {
    /// A view of the elements that the allocation was made for.
    pub(crate) fn new(allocation: Arc<Allocation>, bytes: Range<usize>) -> Arc<Self> {
        let element = allocation.contents.element;
        Self::with_element(allocation, bytes, element, 0)
    }

    fn with_element(
        allocation: Arc<Allocation>,
        bytes: Range<usize>,
        element: usize,
        first_for_kernels: usize,
    ) -> Arc<Self> {
        let key = match &allocation.block {
            Some(block) if bytes == (0..block.size) && element == block.element => block.key,
            _ => unique_id(),
        };
        Arc::new(Self {
            key,
            bytes,
            element,
            first_for_kernels,
            lasting_sub_buffer: OnceLock::new(),
            allocation,
        })
    }

    /// Some of this view's elements.
    pub(crate) fn slice(&self, elements: Range<usize>) -> Arc<Self> {
        let start = self.bytes.start + elements.start * self.element;
        let end = self.bytes.start + elements.end * self.element;
        Self::with_element(
            self.allocation.clone(),
            start..end,
            self.element,
            self.first_for_kernels,
        )
    }

    /// The same bytes, as elements of another size.
    pub(crate) fn cast(&self, element: usize) -> Arc<Self> {
        Self::with_element(
            self.allocation.clone(),
            self.bytes.clone(),
            element,
            self.first_for_kernels,
        )
    }

    /// A view of bytes that ends where this one does, and starts `earlier` bytes before it. Those
    /// are not for kernels.
    pub(crate) fn bytes_from_earlier(&self, earlier: usize) -> Arc<Self> {
        let bytes = self.bytes.start - earlier..self.bytes.end;
        Self::with_element(
            self.allocation.clone(),
            bytes,
            1,
            self.first_for_kernels.max(self.bytes.start),
        )
    }

    /// The number of elements.
    pub(crate) fn len(&self) -> usize {
        self.bytes.len() / self.element
    }

    /// None if the view is empty.
    #[inline]
    pub(crate) fn block(&self) -> Option<&Block> {
        self.allocation
            .block
            .as_ref()
            .filter(|_| !self.bytes.is_empty())
    }

    /// How many bytes belong to both views. None unless they are in one block.
    pub(crate) fn shared_bytes(&self, other: &Self) -> Option<usize> {
        let is_same_block = self.block()?.history.id == other.block()?.history.id;
        is_same_block.then(|| common(&self.bytes, &other.bytes).len())
    }

    /// Whether it holds some of its block's bytes, but not all.
    pub(crate) fn is_part(&self) -> bool {
        self.block()
            .is_some_and(|block| self.bytes.len() < block.size)
    }

    #[inline]
    pub(crate) fn used(&self, write: bool) -> Option<Use<'_>> {
        Some(Use {
            history: &self.block()?.history,
            bytes: self.bytes.clone(),
            write,
            parameter: None,
        })
    }

    #[inline]
    pub(crate) fn used_by_kernel(&self, write: bool) -> Option<Use<'_>> {
        let mut used = self.used(write)?;
        used.bytes.start = used.bytes.start.max(self.first_for_kernels);
        (!used.bytes.is_empty()).then_some(used)
    }

    /// Lets the block release idle sub-buffers. Call it before taking any for a launch.
    pub(crate) fn make_room_for_sub_buffer(&self, context: &DeviceContext) {
        if let Some(block) = self.block() {
            let slices = Arc::strong_count(&self.allocation);
            let in_order = context
                .first_device()
                .has_quirk(Quirk::ReleasesSubBuffersInOrder);
            block.sub_buffers.make_room(slices, in_order);
        }
    }

    /// The sub-buffer of exactly this view, if it is [part](Self::is_part) of its block.
    pub(crate) fn sub_buffer(&self, context: &DeviceContext) -> Result<Option<Arc<Mem>>> {
        let Some(block) = self.block().filter(|_| self.is_part()) else {
            return Ok(None);
        };
        let alignment = context.slice_alignment();
        let past = self.bytes.start % alignment;
        if past != 0 {
            refuse!(
                InvalidInput,
                "the slice starts {past} bytes past a multiple of {alignment} bytes, the alignment \
                 that the device needs; start it at such a multiple, or pass the offset to the \
                 kernel"
            );
        }
        let make = || block.mem.sub_buffer(self.bytes.clone());
        Ok(Some(block.sub_buffers.get(&self.bytes, make)?))
    }

    /// A memory object of exactly this view that lasts as long as the view. None if it is empty.
    pub(crate) fn lasting_object(&self, context: &DeviceContext) -> Result<Option<&Mem>> {
        self.make_room_for_sub_buffer(context);
        Ok(match self.sub_buffer(context)? {
            Some(sub_buffer) => Some(self.keep_sub_buffer(sub_buffer)),
            None => self.block().map(|block| &block.mem),
        })
    }

    /// Keeps this view's sub-buffer from being released while the view lives.
    pub(crate) fn keep_sub_buffer(&self, sub_buffer: Arc<Mem>) -> &Mem {
        self.lasting_sub_buffer.get_or_init(|| sub_buffer)
    }

    /// The sub-buffer that it keeps, if any.
    pub(crate) fn lasting_sub_buffer(&self) -> Option<&Arc<Mem>> {
        self.lasting_sub_buffer.get()
    }
}
