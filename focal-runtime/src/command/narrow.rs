//! The limits of devices and drivers that count work-items in 32 bits.

use focal_syntax::bounds::{Bounds, Grid};

use super::plan::MAX_SIGNED;
use crate::base::error::{Result, refuse};
use crate::base::range::Range;
use crate::device::{Device, Quirk};

const MAX_UNSIGNED: usize = u32::MAX as usize;
const SIGNED_IDS: usize = MAX_SIGNED + 1;

/// The variable by which Intel's CPU runtime turns its vectoriser off.
const INTEL_VECTORISER: &str = "CL_CONFIG_USE_VECTORIZER";

fn intel_vectorises() -> bool {
    !std::env::var(INTEL_VECTORISER).is_ok_and(|value| value == "false")
}

/// Whether a group size of the driver's own choice could make more groups than it can count.
pub(super) fn may_miscount_groups(range: &Range, device: &Device) -> bool {
    device.has_quirk(Quirk::OffsetsHave31Bits) && range.global[0] > MAX_SIGNED
}

/// Refuses a grid that is too large for `device`.
pub(super) fn check(grid: &Grid, device: &Device, bounds: &Bounds) -> Result<()> {
    for dimension in 0..grid.dimensions {
        let size = grid.global[dimension];
        let end = grid.offset[dimension] + size;
        if end > MAX_UNSIGNED && device.has_narrow_addresses() {
            refuse!(
                WorkSize,
                "the size and the offset in dimension {dimension} add up to {end}, but {device} is \
                 a 32-bit device, whose `size_t` ends at {MAX_UNSIGNED}"
            );
        }
        if end > SIGNED_IDS && device.has_quirk(Quirk::IdsHave31Bits) && intel_vectorises() {
            refuse!(
                WorkSize,
                "the size and the offset in dimension {dimension} add up to {end}, above the limit \
                 of {SIGNED_IDS} of {device}; use more dimensions, or start the program with \
                 {INTEL_VECTORISER}=false"
            );
        }
        let needs_pieces = size > MAX_UNSIGNED && device.has_quirk(Quirk::WorkSizesHave32Bits);
        if needs_pieces && !bounds.is_splittable() {
            refuse!(
                WorkSize,
                "the global size {size} in dimension {dimension} is above the limit of \
                 {MAX_UNSIGNED} of {device}, and this kernel can't be launched in pieces; use \
                 several launches, or more dimensions"
            );
        }
    }
    if device.has_quirk(Quirk::OffsetsHave31Bits) {
        check_offsets_and_groups(grid, device, bounds)?;
    }
    Ok(())
}

fn check_offsets_and_groups(grid: &Grid, device: &Device, bounds: &Bounds) -> Result<()> {
    let offset = grid.offset[0];
    if offset > MAX_SIGNED {
        refuse!(
            WorkSize,
            "the offset {offset} in dimension 0 is above the limit of {MAX_SIGNED} of {device}; \
             launch on a slice, or pass the offset as an argument"
        );
    }
    for dimension in 1..grid.dimensions {
        let end = grid.offset[dimension] + grid.global[dimension];
        if end > SIGNED_IDS {
            refuse!(
                WorkSize,
                "the size and the offset in dimension {dimension} add up to {end}, above the limit \
                 of {SIGNED_IDS} of {device}; make dimension 0 the long one"
            );
        }
    }
    // A kernel that can be launched in pieces never asks about its group.
    let groups = grid.local.map_or(1, |local| grid.global[0] / local[0]);
    if groups > MAX_SIGNED && !bounds.is_splittable() {
        refuse!(
            WorkSize,
            "the {groups} work-groups in dimension 0 are above the limit of {MAX_SIGNED} of \
             {device}; use a larger local size, and a global size that is a multiple of it"
        );
    }
    Ok(())
}
