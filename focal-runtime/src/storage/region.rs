//! Regions: the device's end of a transfer, copy or fill, in any shape of buffer or image.

use std::ops::Range;

use super::view::View;
use crate::base::error::{Result, refuse};
use crate::base::sizes::{check_box, pad, volume};
use crate::driver::{Area, Place};
use crate::timeline::Use;

#[derive(Clone, Debug)]
pub(crate) struct Region<'a> {
    pub(crate) view: &'a View,
    /// None if the region is empty.
    pub(crate) place: Option<Place<'a>>,
    /// The bytes of the block that `place` lies within.
    pub(super) span: Range<usize>,
}

impl<'a> Region<'a> {
    /// All of a view. It is addressed through its block, so it may start anywhere.
    pub(crate) fn of(view: &'a View) -> Self {
        Self::of_bytes(view, view.bytes.clone())
    }

    /// Some bytes of a view's block.
    pub(crate) fn of_bytes(view: &'a View, bytes: Range<usize>) -> Self {
        let block = view.block().filter(|_| !bytes.is_empty());
        let place = block.map(|block| Place::Bytes {
            mem: &block.mem,
            start: bytes.start,
            len: bytes.len(),
        });
        Self {
            view,
            place,
            span: bytes,
        }
    }

    /// One element of a view.
    pub(crate) fn of_element(view: &'a View, index: usize) -> Result<Self> {
        let len = view.len();
        if index >= len {
            refuse!(
                OutOfBounds,
                "index {index} is not within a buffer of {len} elements"
            );
        }
        let start = view.bytes.start + index * view.element;
        Ok(Self::of_bytes(view, start..start + view.element))
    }

    /// A box within a grid at the start of `view`. All three count elements, in 2 or 3 dimensions.
    pub(crate) fn of_box(
        view: &'a View,
        origin: &[usize],
        size: &[usize],
        grid: &[usize],
    ) -> Result<Self> {
        let len = view.len();
        if volume(grid).is_none_or(|elements| elements > len) {
            refuse!(
                OutOfBounds,
                "a grid of {grid:?} doesn't fit in a buffer of {len} elements"
            );
        }
        check_box(origin, size, grid, "grid")?;
        let Some(block) = view.block().filter(|_| !size.contains(&0)) else {
            return Ok(Self::of_bytes(view, 0..0));
        };

        let [x, y, z] = pad(origin, 0);
        let [width, height, depth] = pad(size, 1);
        let row_pitch = grid[0] * view.element;
        let slice_pitch = grid[1] * row_pitch;
        let row_bytes = width * view.element;
        let start = view.bytes.start + x * view.element + y * row_pitch + z * slice_pitch;
        let end = start + row_bytes + (height - 1) * row_pitch + (depth - 1) * slice_pitch;
        let area = Area {
            origin: [
                start % row_pitch,
                start % slice_pitch / row_pitch,
                start / slice_pitch,
            ],
            size: [row_bytes, height, depth],
            row_pitch,
            slice_pitch,
        };
        Ok(Self {
            view,
            place: Some(Place::Rect {
                mem: &block.mem,
                area,
            }),
            span: start..end,
        })
    }

    /// The number of bytes in the region.
    pub(crate) fn size(&self) -> usize {
        self.place.as_ref().map_or(0, Place::bytes)
    }

    pub(crate) fn used(&self, write: bool) -> Option<Use<'a>> {
        let whole = self.view.used(write).filter(|_| self.place.is_some())?;
        Some(Use {
            bytes: self.span.clone(),
            ..whole
        })
    }
}
