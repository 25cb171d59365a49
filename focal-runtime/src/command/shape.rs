//! From the work size that the caller gave to a grid that the device can take.

use focal_syntax::bounds::{Bounds, Grid};

use super::tile::Room;
use super::{narrow, plan, stack};
use crate::base::error::{Error, ErrorKind, Result, refuse};
use crate::base::range::Range;
use crate::base::sizes::volume;
use crate::device::Device;
use crate::program::KernelInfo;

/// Applies the required group size and any rounding, and checks the result.
pub(super) fn resolve(
    range: &Range,
    info: &KernelInfo,
    device: &Device,
    bounds: &Bounds,
) -> Result<Grid> {
    let local = group_size(range, info, device, bounds)?;
    let global = match local {
        Some(local) => {
            check_group(&local[..range.dimensions], device)?;
            if !range.global.contains(&0) {
                stack::check(&local[..range.dimensions], device, bounds)?;
            }
            fit_to_group(range, local, info)?
        }
        None => range.global,
    };
    let grid = Grid {
        dimensions: range.dimensions,
        offset: range.offset,
        global,
        local,
    };
    if global.contains(&0) {
        return Ok(grid);
    }

    let ids_fit = (0..3).all(|d| range.offset[d].checked_add(global[d]).is_some());
    let Some(items) = volume(&global).filter(|_| ids_fit) else {
        return Err(overflow(range));
    };
    let group_items = local.map_or(plan::group_budget(info, device, bounds), |local| {
        local.iter().product()
    });
    let groups = items / group_items;
    // PoCL aborts on more, and no GPU takes as many.
    if u32::try_from(groups).is_err() {
        refuse!(
            WorkSize,
            "the work size {:?} makes {groups} work-groups, above the limit of {}",
            range.global(),
            u32::MAX
        );
    }
    narrow::check(&grid, device, bounds)?;
    Ok(grid)
}

/// None leaves the choice to the plan or the driver.
fn group_size(
    range: &Range,
    info: &KernelInfo,
    device: &Device,
    bounds: &Bounds,
) -> Result<Option<[usize; 3]>> {
    if let Some(required) = info.required_group_size() {
        check_required(range, required)?;
        return Ok(Some(required));
    }
    if range.local.is_some() {
        return Ok(range.local);
    }
    // For so many items, the driver might make more groups than it can count.
    let is_huge = plan::is_huge(range.global) || narrow::may_miscount_groups(range, device);
    let is_risky = is_huge || plan::may_overflow_stack(info, device, bounds);
    // PoCL aborts the process if it must choose among such small groups.
    let has_tiny_groups = device.max_group_size() < 4;
    let must_choose = range.round_up
        || has_tiny_groups
        || bounds.needs_group_size()
        || bounds.sides_in_arrays().contains(&true)
        || (is_risky && !bounds.is_splittable());
    Ok(must_choose.then(|| usual_group(range, info, device, bounds)))
}

fn usual_group(range: &Range, info: &KernelInfo, device: &Device, bounds: &Bounds) -> [usize; 3] {
    if range.round_up {
        return padding_group(range, info, device, bounds);
    }
    let budget = plan::group_budget(info, device, bounds);
    plan::dividing_group(range.global, budget, device.max_group_shape())
}

/// What a group must respect, if it is still to be fitted to the kernel's arrays. `usual` is the
/// group that [`resolve`] gave.
pub(super) fn room<'a>(
    range: &'a Range,
    usual: [usize; 3],
    info: &KernelInfo,
    device: &Device,
    bounds: &Bounds,
) -> Option<Room<'a>> {
    let is_open = range.local.is_none() && info.required_group_size().is_none();
    let sides_in_arrays = bounds.sides_in_arrays();
    let is_wanted = is_open && sides_in_arrays.contains(&true) && !range.global.contains(&0);
    is_wanted.then(|| Room {
        range,
        sides_in_arrays,
        most_items: plan::most_items(info, device, bounds),
        shape: device.max_group_shape(),
        usual,
        prefers_usual: range.round_up || bounds.needs_group_size(),
    })
}

fn check_required(range: &Range, required: [usize; 3]) -> Result<()> {
    if let Some(given) = range.local()
        && range.local != Some(required)
    {
        refuse!(
            WorkSize,
            "the local size is {given:?}, but the kernel requires {required:?}; leave the local \
             size out"
        );
    }
    if required[range.dimensions..].iter().any(|&side| side > 1) {
        refuse!(
            WorkSize,
            "the work size {:?} has too few dimensions for the kernel's required local size \
             {required:?}",
            range.global()
        );
    }
    Ok(())
}

fn check_group(local: &[usize], device: &Device) -> Result<()> {
    if local.contains(&0) {
        refuse!(WorkSize, "the local size {local:?} has a side of 0");
    }
    let most = device.max_group_size();
    let shape = device.max_group_shape();
    let has_too_many = volume(local).is_none_or(|items| items > most);
    let is_too_long = local.iter().zip(shape).any(|(&side, limit)| side > limit);
    if has_too_many || is_too_long {
        refuse!(
            WorkSize,
            "the local size {local:?} is above the limit of {device}: {most} work-items, and sides \
             up to {shape:?}"
        );
    }
    Ok(())
}

/// The global size as a multiple of `local`. It is rounded up only if the caller asked for that.
fn fit_to_group(range: &Range, local: [usize; 3], info: &KernelInfo) -> Result<[usize; 3]> {
    let mut global = range.global;
    for dimension in 0..range.dimensions {
        let size = global[dimension];
        let side = local[dimension];
        if range.round_up {
            global[dimension] = size
                .checked_next_multiple_of(side)
                .ok_or_else(|| overflow(range))?;
        } else if !size.is_multiple_of(side) {
            let whose = if info.required_group_size().is_some() {
                "kernel's required "
            } else {
                ""
            };
            refuse!(
                WorkSize,
                "the global size {size} is not a multiple of the {whose}local size {side} in \
                 dimension {dimension}; change one, or add `.round_up()` to an `NdRange` if the \
                 kernel ignores extra work-items"
            );
        }
    }
    Ok(global)
}

fn overflow(range: &Range) -> Error {
    let message = format!(
        "the work size {:?} at offset {:?} overflows",
        range.global(),
        range.offset()
    );
    Error::new(ErrorKind::WorkSize, message)
}

/// A group of up to 256 items for `round_up`. It is wide in x, where neighbours share cache lines,
/// and its sides stop growing at the size of the work.
fn padding_group(range: &Range, info: &KernelInfo, device: &Device, bounds: &Bounds) -> [usize; 3] {
    let most = plan::most_items(info, device, bounds).min(256);
    let shape = device.max_group_shape();
    let mut local = [1; 3];
    local[0] = info.preferred_group_multiple().min(most).min(shape[0]);
    while 2 * local.iter().product::<usize>() <= most {
        let can_double = |&d: &usize| local[d] < range.global[d] && 2 * local[d] <= shape[d];
        let candidates = (0..range.dimensions).filter(can_double);
        let Some(shortest) = candidates.min_by_key(|&d| local[d]) else {
            break;
        };
        local[shortest] *= 2;
    }
    local
}
