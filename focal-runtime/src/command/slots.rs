//! The arguments that the driver's kernel holds, so that a launch sets only those that changed.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::c_void;
use std::sync::{Arc, Weak};

use super::arg::{Arg, Args, Given};
use crate::base::descriptor::{ParamDescriptor, ParamKind};
use crate::base::error::{Error, Result, refuse};
use crate::device::DeviceContext;
use crate::driver::{self, Mem};

pub(super) struct Slots {
    pub(super) raw: driver::Kernel,
    /// The key of each argument that the driver holds.
    keys: Box<[u64]>,
    /// Whether `keys` is true. It isn't before the first launch, and after a failure.
    is_known: bool,
    /// Whether other code has the kernel, and may set anything at any time.
    is_exposed: bool,
    /// Whether the launch has passed its checks since anything that they depend on last changed.
    pub(super) is_checked: bool,
    /// How many of the arguments are slices.
    slices: usize,
    /// The sub-buffers of the launch under way.
    pub(super) sub_buffers: Vec<Arc<Mem>>,
    details: Box<[Details]>,
    /// The bytes of each value that is too long for a key.
    long_values: Box<[Vec<u8>]>,
}

#[derive(Default)]
struct Details {
    /// Whether a check has ever asked for the value.
    is_watched: Cell<bool>,
    /// If the argument is a slice, the sub-buffer that the driver holds for it.
    sub_buffer: Option<Weak<Mem>>,
}

/// What setting an argument needs to know of its kernel.
#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    pub(super) context: &'a DeviceContext,
    pub(super) params: &'a [ParamDescriptor],
}

impl Parameters<'_> {
    #[cold]
    fn blame(self, index: usize, error: Error) -> Error {
        error.during(format_args!("parameter `{}`", self.params[index].name))
    }
}

impl Slots {
    pub(super) fn new(raw: driver::Kernel, params: &[ParamDescriptor]) -> Self {
        Self {
            raw,
            keys: vec![0; params.len()].into(),
            is_known: false,
            is_exposed: false,
            is_checked: false,
            slices: 0,
            sub_buffers: Vec::with_capacity(params.len()),
            details: params.iter().map(|_| Details::default()).collect(),
            long_values: params.iter().map(|_| Vec::new()).collect(),
        }
    }

    pub(super) fn expose(&mut self) -> *mut c_void {
        self.is_exposed = true;
        self.is_known = false;
        self.raw.raw()
    }

    /// The key of argument `index`, which begins with the bytes of a short value.
    pub(super) fn key_bytes(&self, index: usize) -> &[u8] {
        bytemuck::bytes_of(&self.keys[index])
    }

    /// Notes that the checks depend on the value of parameter `index`.
    pub(super) fn watch(&self, index: usize) {
        self.details[index].is_watched.set(true);
    }

    /// Gives the driver the arguments that it doesn't hold.
    ///
    /// # Safety
    /// `parameters` truly describes the kernel, and each argument is of its parameter's type.
    #[inline]
    pub(super) unsafe fn update(
        &mut self,
        parameters: Parameters<'_>,
        args: Args<'_>,
    ) -> Result<()> {
        if !self.is_known {
            // SAFETY: the caller's promise.
            return unsafe { self.set_all(parameters, args) };
        }
        self.is_known = false;
        for (index, arg) in args.leading.iter().enumerate() {
            if self.keys[index] != arg.key {
                // SAFETY: the caller's promise.
                unsafe { self.set(parameters, index, arg) }?;
            }
        }
        for (index, stored) in (args.leading.len()..).zip(args.stored) {
            if self.keys[index] != stored.key {
                // SAFETY: the caller's promise.
                unsafe { self.set(parameters, index, &stored.arg()) }?;
            }
        }
        if self.slices > 0 {
            // SAFETY: the caller's promise.
            unsafe { self.set_slices(parameters, args) }?;
        }
        self.is_known = !self.is_exposed;
        Ok(())
    }

    /// # Safety
    /// As for `update`.
    #[inline(never)]
    unsafe fn set_all(&mut self, parameters: Parameters<'_>, args: Args<'_>) -> Result<()> {
        self.is_checked = false;
        check_fit(parameters, args)?;
        for (index, arg) in args.iter().enumerate() {
            self.long_values[index].clear();
            // SAFETY: the caller's promise.
            unsafe { self.set(parameters, index, &arg) }?;
        }
        // SAFETY: the caller's promise.
        unsafe { self.set_slices(parameters, args) }?;
        self.is_known = !self.is_exposed;
        Ok(())
    }

    /// # Safety
    /// As for `update`.
    #[inline(always)]
    unsafe fn set(
        &mut self,
        parameters: Parameters<'_>,
        index: usize,
        arg: &Arg<'_>,
    ) -> Result<()> {
        let Given::Short { size, .. } = arg.given else {
            // SAFETY: the caller's promise.
            let outcome = unsafe { self.set_other(parameters.context, index, arg) };
            return outcome.map_err(|error| parameters.blame(index, error));
        };
        self.keys[index] = arg.key;
        self.is_checked &= !self.details[index].is_watched.get();
        let bytes = arg.key.to_ne_bytes();
        // SAFETY: the argument is a value, so the parameter is too.
        let outcome = unsafe { self.raw.set_value(index, &bytes[..size.into()]) };
        outcome.map_err(|failure| parameters.blame(index, failure.into()))
    }

    /// Keys are unique in the process, so only an object that changed needs a check of its context.
    ///
    /// # Safety
    /// The argument is of the kind that parameter `index` takes.
    #[inline(never)]
    unsafe fn set_other(
        &mut self,
        context: &DeviceContext,
        index: usize,
        arg: &Arg<'_>,
    ) -> Result<()> {
        if let Given::Long { bytes, .. } = arg.given {
            // SAFETY: the caller's promise.
            return unsafe { self.set_long_value(index, bytes) };
        }
        self.keys[index] = arg.key;
        self.is_checked = false;
        if self.details[index].sub_buffer.take().is_some() {
            self.slices -= 1;
        }
        match arg.given {
            Given::Buffer(view, _) => {
                context.check_owns(view.allocation.context(), "the buffer")?;
                if view.is_part() {
                    // `set_slices` finds that it has no sub-buffer yet.
                    self.details[index].sub_buffer = Some(Weak::new());
                    self.slices += 1;
                } else {
                    // SAFETY: the caller's promise.
                    unsafe {
                        self.raw
                            .set_memory(index, view.block().map(|block| &block.mem))
                    }?;
                }
            }
            Given::Image(image) => {
                context.check_owns(image.view.allocation.context(), "the image")?;
                // SAFETY: the caller's promise.
                unsafe { self.raw.set_memory(index, image.object()) }?;
            }
            Given::Sampler(sampler) => {
                context.check_owns(sampler.context, "the sampler")?;
                // SAFETY: the caller's promise.
                unsafe { self.raw.set_sampler(index, &sampler.raw) }?;
            }
            // SAFETY: the caller's promise.
            Given::Local(size) => unsafe { self.raw.set_local(index, size.bytes()) }?,
            Given::Short { .. } | Given::Long { .. } => {}
        }
        Ok(())
    }

    /// # Safety
    /// Parameter `index` is passed by value.
    unsafe fn set_long_value(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        if self.long_values[index] != bytes {
            self.is_checked &= !self.details[index].is_watched.get();
            bytes.clone_into(&mut self.long_values[index]);
            // SAFETY: the caller's promise.
            unsafe { self.raw.set_value(index, bytes) }?;
        }
        Ok(())
    }

    /// Takes hold of each slice's sub-buffer. One that is new, or was released, is made and set.
    ///
    /// # Safety
    /// As for `update`.
    #[inline(never)]
    unsafe fn set_slices(&mut self, parameters: Parameters<'_>, args: Args<'_>) -> Result<()> {
        let context = parameters.context;
        self.sub_buffers.clear();
        for (details, arg) in self.details.iter().zip(args.iter()) {
            let needs_new = details
                .sub_buffer
                .as_ref()
                .is_some_and(|held| held.strong_count() == 0);
            if needs_new && let Some(view) = arg.view() {
                view.make_room_for_sub_buffer(context);
            }
        }
        for (index, arg) in args.iter().enumerate() {
            let Some(held) = &mut self.details[index].sub_buffer else {
                continue;
            };
            let Some(view) = arg.view() else { continue };
            if let Some(sub_buffer) = held.upgrade() {
                self.sub_buffers.push(sub_buffer);
                continue;
            }
            let blame = |error: Error| parameters.blame(index, error);
            let sub_buffer = view.sub_buffer(context).map_err(blame)?;
            // SAFETY: the argument is a buffer, so the parameter takes one.
            let outcome = unsafe { self.raw.set_memory(index, sub_buffer.as_deref()) };
            outcome.map_err(|failure| blame(failure.into()))?;
            *held = sub_buffer.as_ref().map_or_else(Weak::new, Arc::downgrade);
            self.sub_buffers.extend(sub_buffer);
        }
        Ok(())
    }
}

/// Refuses arguments of the wrong number, kind or size. rustc or `DynKernel` has already checked
/// each launch, so this looks only at a kernel's first.
fn check_fit(parameters: Parameters<'_>, args: Args<'_>) -> Result<()> {
    let params = parameters.params;
    if args.len() != params.len() {
        refuse!(
            SignatureMismatch,
            "it has {} parameters, but {} arguments are given",
            params.len(),
            args.len()
        );
    }
    for (param, arg) in params.iter().zip(args.iter()) {
        let is_value_of = |size: usize| param.kind == ParamKind::Value && param.size == size;
        let fits = match arg.given {
            Given::Short { size, .. } => is_value_of(size.into()),
            Given::Long { bytes, .. } => is_value_of(bytes.len()),
            Given::Buffer(..) => matches!(param.kind, ParamKind::Global | ParamKind::Constant),
            Given::Local(_) => param.kind == ParamKind::Local,
            Given::Image(_) => param.kind == ParamKind::Image,
            Given::Sampler(_) => param.kind == ParamKind::Sampler,
        };
        if !fits {
            refuse!(
                SignatureMismatch,
                "the argument for `{}` is of another kind or size",
                param.name
            );
        }
    }
    Ok(())
}
