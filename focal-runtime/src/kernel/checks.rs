//! Checks of a launch's arguments, made before the driver sees it.

use super::arg::{Args, Kind};
use super::slots::Slots;
use super::{KernelInfo, Loaded};
use crate::driver::Grid;
use crate::error::refuse;
use crate::facts::LaunchView;
use crate::order::{common, overlap};
use crate::spec::ParamSpec;
use crate::{Device, Error, ErrorKind, Result};

/// PoCL aborts the process on too much local memory.
pub(super) fn local_memory(
    params: &[ParamSpec],
    args: Args<'_>,
    info: &KernelInfo,
    device: &Device,
) -> Result<()> {
    let needed = args.iter().fold(info.local_memory, |sum, arg| {
        sum.saturating_add(arg.local_bytes() as u64)
    });
    if needed > device.local_memory() {
        let locals = params
            .iter()
            .zip(args.iter())
            .filter_map(|(param, arg)| match arg {
                Kind::Local { count, element } => Some(format!(
                    "`{}` takes {} ({count} elements), ",
                    param.name,
                    count as u128 * element as u128
                )),
                _ => None,
            });
        refuse!(
            OutOfMemory,
            "it needs more than the {} bytes of local memory that {device} has: {}and the kernel declares {} itself",
            device.local_memory(),
            locals.collect::<String>(),
            info.local_memory
        );
    }
    Ok(())
}

/// Refuses memory that is given twice where OpenCL leaves the result undefined: to a `restrict` pointer or as an
/// image, when one of the two parameters is written.
pub(super) fn aliasing(params: &[ParamSpec], memory: &[usize], args: Args<'_>) -> Result<()> {
    let used = |index: usize| args.get(index).view()?.used(params[index].written, None);
    let is_image = |index: usize| matches!(args.get(index), Kind::Image(_));
    for one in memory
        .iter()
        .copied()
        .filter(|&index| params[index].restrict || is_image(index))
    {
        let Some(a) = used(one) else { continue };
        for (other, b) in memory
            .iter()
            .copied()
            .filter(|&other| other != one)
            .filter_map(|other| Some((other, used(other)?)))
        {
            if (a.write || b.write) && a.history.id == b.history.id && overlap(&a.bytes, &b.bytes) {
                let shared = common(&a.bytes, &b.bytes).len();
                let (name, other) = (params[one].name, params[other].name);
                refuse!(
                    Conflict,
                    "`{name}` and `{other}` are given {shared} bytes of the same memory, but `{name}` is {} and `{}` may be \
                     written; pass separate memory",
                    if is_image(one) {
                        "an image"
                    } else {
                        "`restrict`"
                    },
                    if a.write { name } else { other }
                );
            }
        }
    }
    Ok(())
}

/// The inferred and declared bounds.
pub(super) fn bounds(kernel: &Loaded, grid: &Grid, args: Args<'_>, slots: &Slots) -> Result<()> {
    if grid.global.contains(&0) {
        return Ok(());
    }
    let launch = Seen {
        params: kernel.spec.params,
        grid,
        args,
        slots,
    };
    kernel.facts.check(&launch, kernel.strict)
}

/// Adds what may lie behind the driver's refusal of a launch.
#[cold]
pub(super) fn explain(
    mut error: Error,
    kernel: &Loaded,
    grid: &Grid,
    args: Args<'_>,
    info: &KernelInfo,
    device: &Device,
) -> Error {
    if error.code().is_none() {
        return error;
    }
    if let Some(local) = grid
        .local
        .filter(|local| local.iter().product::<usize>() > info.max_group_size)
    {
        let (local, most) = (&local[..grid.dimensions], info.max_group_size);
        let reason = format!(
            "the local size {local:?} is above this kernel's limit of {most} work-items on {device}"
        );
        error = error.with_kind(ErrorKind::WorkSize).during(reason);
    }
    for (param, arg) in kernel
        .spec
        .params
        .iter()
        .zip(args.iter())
        .filter(|(param, _)| param.constant)
    {
        if let Some(bytes) = arg
            .view()
            .map(|view| view.bytes.len())
            .filter(|&bytes| bytes as u64 > device.constant_memory())
        {
            let (name, most) = (param.name, device.constant_memory());
            error = error.during(format_args!(
                "`{name}` has {bytes} bytes, above the {most} bytes of constant memory of {device}"
            ));
        }
    }
    error
}

struct Seen<'a> {
    params: &'a [ParamSpec],
    grid: &'a Grid,
    args: Args<'a>,
    slots: &'a Slots,
}

impl LaunchView for Seen<'_> {
    fn grid(&self) -> &Grid {
        self.grid
    }

    fn name(&self, index: usize) -> &str {
        self.params[index].name
    }

    fn value(&self, index: usize) -> &[u8] {
        self.slots.watch(index);
        if let Kind::Value(bytes) = self.args.get(index) {
            bytes
        } else {
            &[]
        }
    }

    fn len(&self, index: usize) -> usize {
        match self.args.get(index) {
            Kind::Buffer { len, .. } | Kind::Local { count: len, .. } => len,
            _ => 0,
        }
    }

    fn pixel_suffix(&self, index: usize) -> Option<&'static str> {
        if let Kind::Image(image) = self.args.get(index) {
            Some(image.suffix)
        } else {
            None
        }
    }

    fn image_size(&self, index: usize) -> [usize; 3] {
        if let Kind::Image(image) = self.args.get(index) {
            image.size
        } else {
            [0; 3]
        }
    }
}
