//! A launch that is ready to be enqueued.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use focal_syntax::bounds::Grid;

use super::arg::{Args, Given};
use super::armed::Armed;
use super::plan::Plan;
use super::slots::Slots;
use crate::base::descriptor::{ParamKind, Text};
use crate::base::error::{Error, ErrorKind, Result};
use crate::driver::{self, Enqueue, KeptKernel, Mem};
use crate::program::Loaded;
use crate::storage::{DeviceSampler, SubBuffers};
use crate::timeline::{DeviceQueue, Use};

/// The part of a kernel that never changes.
pub(crate) struct Described {
    /// Equal for kernels of one name and file.
    pub(crate) identity: u64,
    /// Equal for those of them that were built with the same choices. They share a row in a profile.
    pub(crate) variant: u64,
    /// The parameters that take buffers or images.
    memory: Box<[MemoryParam]>,
    pub(crate) loaded: Loaded,
}

struct MemoryParam {
    index: usize,
    written: bool,
    name: Text,
}

impl Described {
    pub(super) fn new(loaded: Loaded) -> Self {
        let descriptor = &loaded.descriptor;
        let mut hasher = DefaultHasher::new();
        descriptor.file.hash(&mut hasher);
        descriptor.name.hash(&mut hasher);
        descriptor.given_name.hash(&mut hasher);
        let identity = hasher.finish();
        loaded.choices.hash(&mut hasher);

        let mut memory: Vec<MemoryParam> = Vec::new();
        for (index, param) in descriptor.params.iter().enumerate() {
            if param.kind.is_device_memory() {
                memory.push(MemoryParam {
                    index,
                    written: param.written,
                    name: param.name.clone(),
                });
            }
        }
        Self {
            identity,
            variant: hasher.finish(),
            memory: memory.into(),
            loaded,
        }
    }

    /// The memory that a launch with these arguments uses.
    #[inline]
    pub(crate) fn uses<'a>(&'a self, args: Args<'a>) -> LaunchUses<'a> {
        LaunchUses {
            memory: self.memory.iter(),
            args,
        }
    }
}

#[derive(Clone)]
pub(crate) struct LaunchUses<'a> {
    memory: std::slice::Iter<'a, MemoryParam>,
    args: Args<'a>,
}

impl<'a> Iterator for LaunchUses<'a> {
    type Item = Use<'a>;

    #[inline]
    fn next(&mut self) -> Option<Use<'a>> {
        self.memory.find_map(|param| {
            let used = self
                .args
                .get(param.index)
                .view()?
                .used_by_kernel(param.written)?;
            Some(Use {
                parameter: Some(&param.name),
                ..used
            })
        })
    }
}

/// A kernel whose arguments are set and checked. It borrows the kernel's lock, so they stay so.
#[derive(Clone, Copy)]
pub(crate) struct Launch<'a> {
    pub(crate) kernel: &'a Described,
    pub(crate) args: Args<'a>,
    pub(super) slots: &'a Slots,
    pub(super) plan: &'a Plan,
    /// Set for a guarded build, unless the launch is empty.
    pub(crate) armed: Option<&'a Armed>,
}

/// What a launch needs until it has run. The fields are dropped in this order.
#[derive(Debug)]
pub(crate) struct KeptArguments {
    _kernel: KeptKernel,
    samplers: Vec<Arc<DeviceSampler>>,
    sub_buffers: Vec<Arc<Mem>>,
    /// The owners of the sub-buffers, which release them in the right order.
    owners: Vec<Arc<SubBuffers>>,
}

impl<'a> Launch<'a> {
    /// The grids to run the kernel over, one after another.
    #[inline]
    pub(crate) fn pieces(&self) -> &'a [Grid] {
        self.plan.pieces()
    }

    /// The grid that the pieces make up.
    #[inline]
    pub(crate) fn grid(&self) -> &'a Grid {
        self.plan.whole()
    }

    #[inline]
    pub(crate) fn enqueue(
        &self,
        to: Enqueue<'_>,
        piece: &Grid,
    ) -> driver::Result<Option<driver::Event>> {
        // SAFETY: only `UntypedKernel::prepare` makes a `Launch`, after it has set every argument.
        // `args` and `slots` keep the objects alive, and the kernel's lock keeps other threads out.
        #[allow(unsafe_code)]
        unsafe {
            to.kernel(&self.slots.raw, piece)
        }
    }

    pub(crate) fn keep(&self) -> Result<KeptArguments> {
        let mut kept = KeptArguments {
            _kernel: self.slots.raw.keep()?,
            samplers: Vec::new(),
            sub_buffers: self.slots.sub_buffers.clone(),
            owners: Vec::new(),
        };
        for arg in self.args.iter() {
            if let Given::Sampler(sampler) = arg.given {
                kept.samplers.push(sampler.clone());
            }
            if let Some(view) = arg.view().filter(|view| view.is_part()) {
                kept.sub_buffers.extend(view.lasting_sub_buffer().cloned());
                kept.owners
                    .extend(view.block().map(|block| block.sub_buffers.clone()));
            }
        }
        Ok(kept)
    }

    /// Adds what may lie behind the driver's refusal of this launch.
    #[cold]
    pub(crate) fn explain(&self, mut error: Error, queue: &DeviceQueue) -> Error {
        let device = &queue.device;
        let loaded = &self.kernel.loaded;
        let grid = self.grid();
        let most_items = loaded.infos[queue.device_index].max_group_size();
        if let Some(local) = grid.local
            && local.iter().product::<usize>() > most_items
        {
            let local = &local[..grid.dimensions];
            error = error.with_kind(ErrorKind::WorkSize).during(format_args!(
                "the local size {local:?} is above this kernel's limit of {most_items} work-items \
                 on {device}"
            ));
        }

        let most_bytes = device.constant_memory();
        for (param, arg) in loaded.descriptor.params.iter().zip(self.args.iter()) {
            let bytes = arg.view().map_or(0, |view| view.bytes.len());
            if param.kind == ParamKind::Constant && bytes as u64 > most_bytes {
                error = error.during(format_args!(
                    "`{}` has {bytes} bytes, above the {most_bytes} bytes of constant memory of \
                     {device}",
                    param.name
                ));
            }
        }
        error
    }
}
