//! From the work size that the caller gave to a grid that the device can take.

use super::{KernelInfo, plan};
use crate::driver::Grid;
use crate::error::refuse;
use crate::facts::Facts;
use crate::range::count;
use crate::{Device, Range, Result};

/// Applies the required group size and rounding, and checks the result.
pub(super) fn resolve(
    range: &Range,
    info: &KernelInfo,
    device: &Device,
    facts: &Facts,
) -> Result<Grid> {
    let Range {
        dimensions,
        mut global,
        offset,
        mut local,
        round_up,
    } = *range;
    if let Some(required) = info.required_group {
        if let Some(given) = range.local().filter(|_| local != Some(required)) {
            refuse!(
                WorkSize,
                "the local size is {given:?}, but the kernel requires {required:?}; leave the local size out"
            );
        }
        if required[dimensions..].iter().any(|&side| side > 1) {
            refuse!(
                WorkSize,
                "the work size {:?} has too few dimensions for the kernel's required local size {required:?}",
                range.global()
            );
        }
        local = Some(required);
    }
    let budget = plan::group_budget(info, device);
    // The driver might make more groups of so many items than it can count.
    let is_huge = count(&global).is_none_or(|items| u32::try_from(items).is_err());
    if local.is_none() && round_up {
        local = Some(padding_group(range, info, device));
    } else if local.is_none() && (facts.needs_group_size() || (is_huge && !facts.splittable())) {
        local = Some(plan::dividing_group(
            global,
            budget,
            device.max_group_shape(),
        ));
    }
    if let Some(local) = local {
        check_group(&local[..dimensions], device)?;
        for d in 0..dimensions {
            if round_up {
                let Some(rounded) = global[d].checked_next_multiple_of(local[d]) else {
                    return overflow(range);
                };
                global[d] = rounded;
            } else if !global[d].is_multiple_of(local[d]) {
                refuse!(
                    WorkSize,
                    "the global size {} is not a multiple of the {}local size {} in dimension {d}; change one, or \
                     add `.round_up()` to an `NdRange` if the kernel ignores extra work-items",
                    global[d],
                    if info.required_group.is_some() {
                        "kernel's required "
                    } else {
                        ""
                    },
                    local[d]
                );
            }
        }
    }
    let ids_fit = (0..dimensions).all(|d| offset[d].checked_add(global[d]).is_some());
    if !global.contains(&0) && (!ids_fit || count(&global).is_none()) {
        return overflow(range);
    }
    // PoCL aborts on more, and no GPU takes as many.
    let groups = count(&global).unwrap_or(0) / local.map_or(budget, |local| local.iter().product());
    if u32::try_from(groups).is_err() {
        refuse!(
            WorkSize,
            "the work size {:?} makes {groups} work-groups, above the limit of {}",
            range.global(),
            u32::MAX
        );
    }
    Ok(Grid {
        dimensions,
        offset,
        global,
        local,
    })
}

fn overflow(range: &Range) -> Result<Grid> {
    refuse!(
        WorkSize,
        "the work size {:?} at offset {:?} overflows",
        range.global(),
        range.offset()
    )
}

fn check_group(local: &[usize], device: &Device) -> Result<()> {
    if local.contains(&0) {
        refuse!(WorkSize, "the local size {local:?} has a side of 0");
    }
    let (most, shape) = (device.max_group_size(), device.max_group_shape());
    if count(local).is_none_or(|items| items > most)
        || local.iter().zip(shape).any(|(&side, limit)| side > limit)
    {
        refuse!(
            WorkSize,
            "the local size {local:?} is above the limit of {device}: {most} work-items, and sides up to {shape:?}"
        );
    }
    Ok(())
}

/// A group of up to 256 items for `round_up`: wide in x, where neighbours share cache lines, but no larger than the work.
fn padding_group(range: &Range, info: &KernelInfo, device: &Device) -> [usize; 3] {
    let most = info.max_group_size.min(256);
    let shape = device.max_group_shape();
    let mut local = [1; 3];
    local[0] = info.preferred_multiple.min(most).min(shape[0]);
    loop {
        let can_double = |&d: &usize| local[d] < range.global[d] && 2 * local[d] <= shape[d];
        match (0..range.dimensions)
            .filter(can_double)
            .min_by_key(|&d| local[d])
        {
            Some(d) if 2 * local.iter().product::<usize>() <= most => local[d] *= 2,
            _ => return local,
        }
    }
}
