//! The memory behind a buffer and all its slices, or behind an image.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::block::Block;
use super::pool::Pool;
use crate::base::sync::lock;
use crate::base::types::name::short_name;
use crate::driver;

/// The name that the user gives to some memory. Profiles share it, because it may be given after
/// the commands that made the memory.
pub(crate) type GivenName = Arc<Mutex<Option<String>>>;

/// What an allocation was made for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contents {
    /// `buffer` or `image`.
    pub(crate) noun: &'static str,
    pub(crate) len: usize,
    /// The size of an element or pixel.
    pub(crate) element: usize,
    /// The Rust type of an element or pixel.
    pub(crate) type_name: &'static str,
}

impl Contents {
    pub(crate) fn buffer_of<T>(len: usize) -> Self {
        Self {
            noun: "buffer",
            len,
            element: size_of::<T>(),
            type_name: std::any::type_name::<T>(),
        }
    }
}

#[derive(Debug)]
pub(crate) struct Allocation {
    /// None if the buffer is empty, because OpenCL has no object of size 0.
    pub(crate) block: Option<Block>,
    /// Counts the allocations of the process, from 1.
    pub(crate) serial: u64,
    name: OnceLock<GivenName>,
    pub(super) contents: Contents,
    /// Whether the block may go to another buffer afterwards.
    is_reusable: AtomicBool,
    /// Whether some of its bytes may never have been written.
    is_scratch: AtomicBool,
    pool: Arc<Pool>,
}

impl Allocation {
    /// An allocation that is not reusable yet.
    pub(crate) fn new(pool: &Arc<Pool>, mut block: Option<Block>, contents: Contents) -> Arc<Self> {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        if let Some(block) = &mut block {
            block.set_element(contents.element);
        }
        Arc::new(Self {
            block,
            serial: NEXT_SERIAL.fetch_add(1, Relaxed),
            name: OnceLock::new(),
            contents,
            is_reusable: AtomicBool::new(false),
            is_scratch: AtomicBool::new(false),
            pool: pool.clone(),
        })
    }

    /// The id of its context.
    pub(crate) fn context(&self) -> u64 {
        self.pool.context
    }

    pub(crate) fn set_reusable(&self, is_reusable: bool) {
        self.is_reusable.store(is_reusable, Relaxed);
    }

    /// Notes that it gets no first contents. Call this before anybody else has the allocation.
    pub(crate) fn mark_as_scratch(&self) {
        self.is_scratch.store(true, Relaxed);
    }

    pub(crate) fn is_scratch(&self) -> bool {
        self.is_scratch.load(Relaxed)
    }

    pub(crate) fn given_name(&self) -> &GivenName {
        self.name.get_or_init(GivenName::default)
    }

    pub(crate) fn set_name(&self, name: String) {
        *lock(self.given_name()) = Some(name);
    }

    /// Its name in profiles, if the user gives none.
    pub(crate) fn default_name(&self) -> String {
        let Contents {
            noun,
            len,
            type_name,
            ..
        } = self.contents;
        format!("{noun} {} ({len} x {})", self.serial, short_name(type_name))
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let Some(block) = self.block.take() else {
            return;
        };
        if *self.is_reusable.get_mut() && !driver::is_gone() {
            self.pool.give(block);
        } else {
            self.pool.release(block);
        }
    }
}
