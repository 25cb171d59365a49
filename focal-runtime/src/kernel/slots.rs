//! The arguments that the driver's kernel object holds, so that a launch sets only those that changed.

use std::cell::Cell;
use std::ffi::c_void;

use super::arg::{Arg, Args, Key, Kind};
use crate::spec::ParamSpec;
use crate::{Context, Error, Result, driver};

pub(super) struct Slots {
    pub(super) raw: driver::Kernel,
    held: Vec<Held>,
    /// Other code has the handle, and may set anything.
    shared: bool,
    /// Whether the launch has passed its checks since anything that they depend on last changed.
    pub(super) checked: bool,
}

#[derive(Clone)]
struct Held {
    key: Key,
    /// A value that is too long for a key.
    long_value: Vec<u8>,
    /// Whether a check has ever asked for the value.
    watched: Cell<bool>,
}

impl Slots {
    pub(super) fn new(raw: driver::Kernel, count: usize) -> Self {
        let nothing = Held {
            key: Key::NONE,
            long_value: Vec::new(),
            watched: Cell::new(false),
        };
        Self {
            raw,
            held: vec![nothing; count],
            shared: false,
            checked: false,
        }
    }

    pub(super) fn share(&mut self) -> *mut c_void {
        self.shared = true;
        self.raw.raw()
    }

    /// Notes that the checks depend on a by-value parameter.
    pub(super) fn watch(&self, index: usize) {
        self.held[index].watched.set(true);
    }

    /// Gives the driver the arguments that it doesn't hold.
    #[inline]
    pub(super) fn update(
        &mut self,
        ctx: &Context,
        params: &[ParamSpec],
        args: Args<'_>,
    ) -> Result<()> {
        if self.shared {
            for held in &mut self.held {
                held.key = Key::NONE;
                held.long_value.clear();
            }
        }
        let Self {
            raw, held, checked, ..
        } = self;
        let name = |index: usize| {
            move |error: Error| error.during(format_args!("parameter `{}`", params[index].name))
        };
        let (leading, stored) = held.split_at_mut(args.leading.len());
        for (index, (held, arg)) in leading.iter_mut().zip(args.leading).enumerate() {
            if held.key != arg.key {
                held.set(raw, checked, ctx, index, arg)
                    .map_err(name(index))?;
            }
        }
        for (index, (held, arg)) in (leading.len()..).zip(stored.iter_mut().zip(args.stored)) {
            if held.key != arg.key {
                held.set(
                    raw,
                    checked,
                    ctx,
                    index,
                    &Arg {
                        key: arg.key,
                        kind: arg.kind(),
                    },
                )
                .map_err(name(index))?;
            }
        }
        Ok(())
    }
}

impl Held {
    #[inline(always)]
    fn set(
        &mut self,
        raw: &mut driver::Kernel,
        checked: &mut bool,
        ctx: &Context,
        index: usize,
        arg: &Arg<'_>,
    ) -> Result<()> {
        self.key = Key::NONE;
        match arg.kind {
            Kind::Value(bytes) if arg.key == Key::LONG => {
                return self.set_long(raw, checked, index, bytes);
            }
            Kind::Value(bytes) => {
                if self.watched.get() {
                    *checked = false;
                }
                raw.set_value(index, bytes)?;
            }
            object => {
                *checked = false;
                set_object(raw, ctx, index, object)?;
            }
        }
        self.key = arg.key;
        Ok(())
    }

    #[inline(never)]
    fn set_long(
        &mut self,
        raw: &mut driver::Kernel,
        checked: &mut bool,
        index: usize,
        bytes: &[u8],
    ) -> Result<()> {
        if self.long_value != bytes {
            *checked &= !self.watched.get();
            self.long_value.clear();
            raw.set_value(index, bytes)?;
            self.long_value.extend_from_slice(bytes);
        }
        Ok(())
    }
}

/// Ids are unique in the process, so an object that is already held needs no check of its context.
#[inline(never)]
fn set_object(raw: &mut driver::Kernel, ctx: &Context, index: usize, arg: Kind<'_>) -> Result<()> {
    match arg {
        Kind::Buffer { view, .. } => {
            ctx.owns(view.ctx(), "the buffer")?;
            raw.set_memory(index, view.object()?)?;
        }
        Kind::Image(image) => {
            ctx.owns(image.view.ctx(), "the image")?;
            raw.set_memory(index, image.object())?;
        }
        Kind::Sampler(sampler) => {
            ctx.owns(&sampler.ctx, "the sampler")?;
            raw.set_sampler(index, &sampler.raw)?;
        }
        _ => raw.set_local(index, arg.local_bytes())?,
    }
    Ok(())
}
