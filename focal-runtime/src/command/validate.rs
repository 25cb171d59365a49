//! The checks of a launch's arguments, made before the driver sees it.

use focal_syntax::bounds::{Bounds, ElementSizes, Grid, LaunchView, Refusal, Verdict};
use opencl3::error_codes::CL_INVALID_ARG_SIZE;

use super::arg::{Args, Given};
use super::slots::Slots;
use crate::base::descriptor::{ParamDescriptor, ParamKind};
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::sizes::overlap;
use crate::base::types::alignment::misaligned_number;
use crate::device::{Device, Quirk};
use crate::program::{KernelInfo, Loaded};

/// PoCL aborts the process on too much local memory.
pub(super) fn local_memory(
    params: &[ParamDescriptor],
    args: Args<'_>,
    info: &KernelInfo,
    device: &Device,
) -> Result<()> {
    let mut needed = info.local_memory();
    for arg in args.iter() {
        if let Given::Local(size) = arg.given {
            needed = needed.saturating_add(size.bytes() as u64);
        }
    }
    if needed <= device.local_memory() {
        return Ok(());
    }
    let mut shares = String::new();
    for (param, arg) in params.iter().zip(args.iter()) {
        if let Given::Local(size) = arg.given {
            let bytes = size.count as u128 * size.element as u128;
            shares += &format!("`{}` takes {bytes} ({} elements), ", param.name, size.count);
        }
    }
    refuse!(
        OutOfMemory,
        "it needs more than the {} bytes of local memory that {device} has: {shares}and the kernel \
         declares {} itself",
        device.local_memory(),
        info.local_memory()
    )
}

/// Refuses memory that is given twice where OpenCL leaves the result undefined. That is so if one
/// parameter is a `restrict` pointer or an image, and either is written.
pub(super) fn aliasing(launch: &CheckedLaunch<'_>, bounds: &Bounds) -> Result<()> {
    let CheckedLaunch { params, args, .. } = *launch;
    for (index, param) in params.iter().enumerate() {
        let reason = match param.kind {
            ParamKind::Image => "an image",
            _ if param.restrict => "`restrict`",
            _ => continue,
        };
        for (other_index, other) in params.iter().enumerate() {
            if other_index == index || !(param.written || other.written) {
                continue;
            }
            let shared = shared_bytes(args, index, other_index).unwrap_or(0);
            if shared > 0 && !use_separate_parts(launch, bounds, index, other_index) {
                let name = &param.name;
                let written = if param.written { name } else { &other.name };
                refuse!(
                    Conflict,
                    "`{name}` and `{}` are given {shared} bytes of the same memory, but `{name}` \
                     is {reason} and `{written}` may be written; pass separate memory",
                    other.name
                );
            }
        }
    }
    Ok(())
}

/// Whether two pointers to the same memory are known to use different bytes of it. That doesn't
/// help slices that only overlap, because OpenCL forbids writing to those at all.
fn use_separate_parts(
    launch: &CheckedLaunch<'_>,
    bounds: &Bounds,
    one: usize,
    other: usize,
) -> bool {
    let given = |index| Some(&launch.args.get(index).as_buffer()?.bytes);
    if given(one).is_none() || given(one) != given(other) {
        return false;
    }
    // This pair was already looked at, from its other side.
    if other < one && launch.params[other].restrict {
        return true;
    }
    let used = |index| bounds.used_bytes(launch, index);
    launch.grid.global.contains(&0)
        || used(one)
            .zip(used(other))
            .is_some_and(|(one, other)| !overlap(&one, &other))
}

/// None unless both arguments are in one block.
fn shared_bytes(args: Args<'_>, one: usize, other: usize) -> Option<usize> {
    args.get(one).view()?.shared_bytes(args.get(other).view()?)
}

/// Refuses a packed struct that the driver would misread.
pub(super) fn packed_values(
    params: &[ParamDescriptor],
    args: Args<'_>,
    device: &Device,
) -> Result<()> {
    if !device.has_quirk(Quirk::MisreadsPackedArguments) {
        return Ok(());
    }
    for (param, arg) in params.iter().zip(args.iter()) {
        if let Given::Short { ty, .. } | Given::Long { ty, .. } = arg.given
            && let Some(path) = misaligned_number(ty, 0, param.size)
        {
            let name = &param.name;
            refuse!(
                Unsupported,
                "{device} would read a wrong value for `{name}{path}`, because it misreads the \
                 misaligned members of a packed struct that is passed by value; pass `{name}` in a \
                 buffer, or align its members"
            );
        }
    }
    Ok(())
}

/// Adds what may lie behind the driver's refusal to set an argument.
pub(super) fn explain_refused_value(error: Error, device: &Device) -> Error {
    let is_of_size = error.code() == Some(CL_INVALID_ARG_SIZE);
    if !is_of_size || !device.has_quirk(Quirk::MiscountsPaddedArguments) {
        return error;
    }
    error.with_kind(ErrorKind::Unsupported).note(format_args!(
        "{device} miscounts a struct that is passed by value and ends in padding. Pass it in a \
         buffer, or fill the padding with a member."
    ))
}

/// Checks the inferred and the declared bounds.
pub(super) fn bounds(launch: &CheckedLaunch<'_>, kernel: &Loaded) -> Result<Verdict> {
    if launch.grid.global.contains(&0) {
        return Ok(Verdict::Proved);
    }
    kernel
        .bounds
        .check(launch, kernel.descriptor.rigor)
        .map_err(|refusal| {
            let kind = match refusal {
                Refusal::WrongPixels(_) => ErrorKind::InvalidInput,
                _ => ErrorKind::OutOfBounds,
            };
            Error::new(kind, refusal.to_string())
        })
}

/// A launch whose arguments are set. Reading a value makes the checks depend on it.
pub(super) struct CheckedLaunch<'a> {
    params: &'a [ParamDescriptor],
    grid: &'a Grid,
    args: Args<'a>,
    slots: &'a Slots,
}

impl<'a> CheckedLaunch<'a> {
    pub(super) fn new(
        params: &'a [ParamDescriptor],
        grid: &'a Grid,
        args: Args<'a>,
        slots: &'a Slots,
    ) -> Self {
        Self {
            params,
            grid,
            args,
            slots,
        }
    }
}

impl LaunchView for CheckedLaunch<'_> {
    fn grid(&self) -> &Grid {
        self.grid
    }

    fn name(&self, index: usize) -> &str {
        &self.params[index].name
    }

    fn value(&self, index: usize) -> &[u8] {
        self.slots.watch(index);
        match self.args.get(index).given {
            Given::Short { size, .. } => &self.slots.key_bytes(index)[..size.into()],
            Given::Long { bytes, .. } => bytes,
            _ => &[],
        }
    }

    fn len(&self, index: usize) -> usize {
        match self.args.get(index).given {
            Given::Buffer(view, _) => view.len(),
            Given::Local(size) => size.count,
            _ => 0,
        }
    }

    fn element_sizes(&self, index: usize) -> Option<ElementSizes> {
        let given: usize = match self.args.get(index).given {
            Given::Buffer(view, _) => view.element,
            Given::Local(size) => size.element,
            _ => return None,
        };
        // A `void` pointer has no size of its own.
        let declared: usize = self.params[index].size;
        (given != declared && given > 0).then_some(ElementSizes { given, declared })
    }

    fn pixel_suffix(&self, index: usize) -> Option<&'static str> {
        match self.args.get(index).given {
            Given::Image(image) => Some(image.suffix),
            _ => None,
        }
    }

    fn image_size(&self, index: usize) -> [usize; 3] {
        match self.args.get(index).given {
            Given::Image(image) => image.sides,
            _ => [0; 3],
        }
    }
}
