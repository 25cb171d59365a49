//! The memory behind a buffer and all its slices, or behind an image.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::short_name;
use super::sub_buffers::SubBuffers;
use crate::order::History;
use crate::profile::Name;
use crate::{Context, driver};

/// Under `FOCAL_CHECK`, how far before and after a buffer a stray write is found.
pub(crate) const GUARD_BYTES: usize = 4096;

/// A memory object and the commands that use it. Both outlive a buffer that goes back to the pool.
#[derive(Debug)]
pub(crate) struct Block {
    /// First, so that they are released before their parent.
    pub(super) sub_buffers: Arc<SubBuffers>,
    pub(crate) mem: driver::Mem,
    pub(crate) size: usize,
    pub(crate) history: History,
}

impl Block {
    pub(crate) fn new(mem: driver::Mem, size: usize) -> Self {
        Self {
            sub_buffers: Arc::default(),
            mem,
            size,
            history: History::new(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Allocation {
    /// None if the buffer is empty, which OpenCL has no object for.
    pub(crate) block: Option<Block>,
    pub(crate) serial: u64,
    name: OnceLock<Name>,
    /// What it is, how many elements it has, and their type: the name of one that was given none.
    origin: (&'static str, usize, &'static str),
    /// Cleared once other code may hold the object.
    pub(crate) reusable: AtomicBool,
    pub(crate) ctx: Context,
}

impl Allocation {
    pub(crate) fn new(
        ctx: &Context,
        block: Option<Block>,
        origin: (&'static str, usize, &'static str),
        reusable: bool,
    ) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(1);
        let serial = SERIAL.fetch_add(1, Relaxed);
        Self {
            block,
            serial,
            name: OnceLock::new(),
            origin,
            reusable: reusable.into(),
            ctx: ctx.clone(),
        }
    }

    /// The name that the user gives it.
    pub(crate) fn name(&self) -> &Name {
        self.name.get_or_init(Name::default)
    }

    /// Its name in profiles, if the user gives none.
    pub(crate) fn title(&self) -> String {
        let (what, len, element) = self.origin;
        format!("{what} {} ({len} x {})", self.serial, short_name(element))
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if let Some(block) = self.block.take().filter(|_| *self.reusable.get_mut()) {
            self.ctx.0.pool.give(block);
        }
    }
}
