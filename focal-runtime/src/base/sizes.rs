//! Arithmetic on the sizes of arrays, boxes and ranges of bytes.

use std::ops::Range;

use super::error::{Result, refuse};

/// Whether any byte lies in both ranges.
#[inline]
pub(crate) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    !common(a, b).is_empty()
}

/// The bytes that lie in both ranges.
#[inline]
pub(crate) fn common(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The number of points in a box with these sides, unless it overflows.
pub(crate) fn volume(sides: &[usize]) -> Option<usize> {
    sides
        .iter()
        .try_fold(1_usize, |volume, &side| volume.checked_mul(side))
}

/// The first three of `sides`, with `rest` for any that it lacks.
pub(crate) fn pad(sides: &[usize], rest: usize) -> [usize; 3] {
    std::array::from_fn(|dimension| sides.get(dimension).copied().unwrap_or(rest))
}

/// The size of an element. An element of no size is a compile error.
pub(crate) const fn element_size<T>() -> usize {
    const { assert!(size_of::<T>() > 0, "an element type must have a size") };
    size_of::<T>()
}

/// The size of `len` elements.
pub(crate) fn array_size<T>(len: usize) -> Result<usize> {
    let element = element_size::<T>();
    match len.checked_mul(element) {
        Some(bytes) if isize::try_from(bytes).is_ok() => Ok(bytes),
        _ => refuse!(
            OutOfMemory,
            "the size of {len} elements of {element} bytes overflows"
        ),
    }
}

/// A zeroed vector, or an error where `vec!` would abort.
pub(crate) fn host_vec<T: bytemuck::Pod>(len: usize) -> Result<Vec<T>> {
    match bytemuck::try_zeroed_vec(len) {
        Ok(vec) => Ok(vec),
        Err(()) => refuse!(
            OutOfMemory,
            "the host has no room for {len} elements of {} bytes",
            size_of::<T>()
        ),
    }
}

/// Refuses the other end of a transfer or copy, named `what`, unless it has `needed` elements.
pub(crate) fn check_len(needed: usize, what: &str, len: usize) -> Result<()> {
    if len != needed {
        refuse!(
            OutOfBounds,
            "{what} has {len} elements, but {needed} are needed; make them equal, or take a slice"
        );
    }
    Ok(())
}

/// Refuses a box that reaches outside the grid or image named `what`, whose sides are `bounds`.
pub(crate) fn check_box(
    origin: &[usize],
    size: &[usize],
    bounds: &[usize],
    what: &str,
) -> Result<()> {
    for (dimension, &bound) in bounds.iter().enumerate() {
        let end = origin[dimension].checked_add(size[dimension]);
        if end.is_none_or(|end| end > bound) {
            refuse!(
                OutOfBounds,
                "a region of {size:?} at {origin:?} reaches outside the {what}, which is {bounds:?}"
            );
        }
    }
    Ok(())
}
