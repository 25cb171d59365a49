//! The arguments that the driver's kernel object holds, so that a launch sets only those that changed.

use std::ffi::c_void;

use super::arg::Kind;
use crate::{Context, Result, driver};

pub(super) struct Slots {
    pub(super) raw: driver::Kernel,
    held: Vec<Held>,
    /// Other code has the handle, and may set anything.
    shared: bool,
}

#[derive(Clone, Default)]
struct Held {
    known: bool,
    /// An object's id and length, or the count and element size of local memory.
    key: (u64, usize),
    value: Vec<u8>,
}

impl Slots {
    pub(super) fn new(raw: driver::Kernel, count: usize) -> Self {
        Self { raw, held: vec![Held::default(); count], shared: false }
    }

    pub(super) fn share(&mut self) -> *mut c_void {
        self.shared = true;
        self.raw.raw()
    }

    #[inline]
    pub(super) fn holds(&self, index: usize, arg: Kind<'_>) -> bool {
        let held = &self.held[index];
        held.known
            && !self.shared
            && match arg {
                Kind::Value(bytes) => same_bytes(&held.value, bytes),
                _ => held.key == key(arg),
            }
    }

    /// Ids are unique in the process, so an object that is already held needs no check of its context.
    pub(super) fn set(&mut self, ctx: &Context, index: usize, arg: Kind<'_>) -> Result<()> {
        let held = &mut self.held[index];
        held.known = false;
        match arg {
            Kind::Value(bytes) => {
                bytes.clone_into(&mut held.value);
                self.raw.set_value(index, bytes)?;
            }
            Kind::Buffer { view, .. } => {
                ctx.owns(view.ctx(), "the buffer")?;
                self.raw.set_memory(index, view.object()?)?;
            }
            Kind::Local { .. } => self.raw.set_local(index, arg.local_bytes())?,
            Kind::Image(image) => {
                ctx.owns(image.view.ctx(), "the image")?;
                self.raw.set_memory(index, image.object())?;
            }
            Kind::Sampler(sampler) => {
                ctx.owns(&sampler.ctx, "the sampler")?;
                self.raw.set_sampler(index, &sampler.raw)?;
            }
        }
        (held.known, held.key) = (true, key(arg));
        Ok(())
    }
}

#[inline]
fn key(arg: Kind<'_>) -> (u64, usize) {
    match arg {
        Kind::Value(_) => (0, 0),
        Kind::Buffer { view, len } => (view.id, len),
        Kind::Local { count, element } => (count as u64, element),
        Kind::Image(image) => (image.id, 0),
        Kind::Sampler(sampler) => (sampler.id, 0),
    }
}

/// Most values are four bytes, which a call of `memcmp` would take longer to reach than to compare.
#[inline]
fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    match (<[u8; 4]>::try_from(a), <[u8; 4]>::try_from(b)) {
        (Ok(a), Ok(b)) => a == b,
        _ => a == b,
    }
}
