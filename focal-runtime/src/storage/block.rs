//! Blocks: the driver's memory objects, with what is known of their users.

use std::sync::{Arc, Mutex};

use super::sub_buffers::SubBuffers;
use crate::base::sync::{lock, unique_id};
use crate::driver;
use crate::order::{Issued, Lane};
use crate::timeline::{History, Ticket};

/// A memory object and the commands that use it. Both outlive a buffer that goes to the pool.
#[derive(Debug)]
pub(crate) struct Block {
    /// First, so that they are released before their parent.
    pub(crate) sub_buffers: Arc<SubBuffers>,
    pub(crate) mem: driver::Mem,
    pub(crate) size: usize,
    pub(crate) history: History,
    /// Whether it has had an earlier owner.
    pub(crate) was_pooled: bool,
    /// The key of a view of the whole block. It lasts from one owner to the next, so a kernel that
    /// gets a temporary buffer again and again sets its argument only once.
    pub(super) key: u64,
    /// The element size that `key` stands for.
    pub(super) element: usize,
    mapping: Mutex<DriverMapping>,
}

/// A block has at most one mapping in the driver. PoCL tells mappings apart only by their address,
/// and crashes when it confuses two.
#[derive(Debug, Default)]
struct DriverMapping {
    is_open: bool,
    /// The command that ends the previous mapping, if a map for reading would not wait for it.
    unmap: Option<Arc<Ticket>>,
}

impl Block {
    pub(crate) fn new(mem: driver::Mem, size: usize) -> Self {
        Self {
            sub_buffers: Arc::default(),
            mem,
            size,
            history: History::new(),
            was_pooled: false,
            key: unique_id(),
            element: 0,
            mapping: Mutex::default(),
        }
    }

    /// Readies the block for an owner whose elements have this size.
    pub(super) fn set_element(&mut self, element: usize) {
        if self.element != element {
            self.element = element;
            self.key = unique_id();
        }
    }

    /// Takes the block's one mapping for a map command on `lane`. Returns false if that command
    /// could run before the previous mapping has ended.
    pub(crate) fn open_mapping(&self, lane: Lane, write: bool) -> bool {
        let mut mapping = lock(&self.mapping);
        // A map for writing conflicts with the unmap, so it waits for that anyway.
        let follows = |unmap: &Arc<Ticket>| write || unmap.precedes(lane) || unmap.has_ended();
        let is_free = !mapping.is_open && mapping.unmap.as_ref().is_none_or(follows);
        mapping.is_open |= is_free;
        is_free
    }

    /// Gives the mapping back, because the map command was refused.
    pub(crate) fn cancel_mapping(&self) {
        lock(&self.mapping).is_open = false;
    }

    /// Gives the mapping back. A later map for reading must follow `unmap`, if there is one.
    pub(crate) fn close_mapping(&self, unmap: Option<Arc<Ticket>>) {
        *lock(&self.mapping) = DriverMapping {
            is_open: false,
            unmap,
        };
    }
}
