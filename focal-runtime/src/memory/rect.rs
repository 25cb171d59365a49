//! Transfers of a rectangle or box within a buffer that holds a grid.

use super::{Access, Buffer, Target, View};
use crate::driver::{Area, Place};
use crate::error::refuse;
use crate::range::{count, pad};
use crate::{ClType, Event, Queue, Result};

/// A rectangle or box within a grid. All sizes count elements, and the first index varies fastest.
///
/// ```
/// use focal_runtime::{Buffer, Context, Rect};
///
/// let q = Context::new()?.queue();
/// let grid = Buffer::from_slice(&q, &[0, 1, 2, 10, 11, 12])?; // 3 wide, 2 high
/// let mut column = [0; 2];
/// grid.read_rect(&q, Rect::new([1, 2]).at([2, 0]).within([3, 2]), &mut column)?;
/// assert_eq!(column, [2, 12]);
/// # Ok::<(), focal_runtime::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect<const N: usize> {
    size: [usize; N],
    origin: [usize; N],
    grid: [usize; N],
}

impl<const N: usize> Rect<N> {
    /// A rectangle of `size` that is a whole grid, until [`at`](Self::at) and [`within`](Self::within) say otherwise.
    pub const fn new(size: [usize; N]) -> Self {
        const { assert!(N == 2 || N == 3, "a Rect has 2 or 3 dimensions") };
        Self {
            size,
            origin: [0; N],
            grid: size,
        }
    }

    /// The same, with its first element at `origin`.
    #[must_use]
    pub const fn at(self, origin: [usize; N]) -> Self {
        Self { origin, ..self }
    }

    /// The same, in a grid of this size at the start of the buffer.
    #[must_use]
    pub const fn within(self, grid: [usize; N]) -> Self {
        Self { grid, ..self }
    }

    /// Its place in `view`, and its number of elements.
    fn locate(self, view: &View, element: usize) -> Result<(Target<'_>, usize)> {
        let Self { size, origin, grid } = self;
        let len = view.bytes.len() / element;
        if count(&grid).is_none_or(|count| count > len) {
            refuse!(
                OutOfBounds,
                "a grid of {grid:?} doesn't fit in a buffer of {len} elements"
            );
        }
        let (origin, size) = check_box(&origin, &size, &grid, "grid")?;
        let (Some(block), false) = (view.block(), size.contains(&0)) else {
            return Ok((
                Target {
                    view,
                    place: None,
                    span: 0..0,
                },
                0,
            ));
        };
        let (row_pitch, slice_pitch) = (grid[0] * element, grid[0] * grid[1] * element);
        let start = view.bytes.start
            + origin[0] * element
            + origin[1] * row_pitch
            + origin[2] * slice_pitch;
        let end =
            start + size[0] * element + (size[1] - 1) * row_pitch + (size[2] - 1) * slice_pitch;
        let origin = [
            start % row_pitch,
            start % slice_pitch / row_pitch,
            start / slice_pitch,
        ];
        let area = Area {
            origin,
            size: [size[0] * element, size[1], size[2]],
            row_pitch,
            slice_pitch,
        };
        Ok((
            Target {
                view,
                place: Some(Place::Rect {
                    mem: &block.mem,
                    area,
                }),
                span: start..end,
            },
            size.iter().product(),
        ))
    }
}

/// Refuses a box that reaches outside `bounds`, and returns its origin and size in three dimensions.
pub(crate) fn check_box(
    origin: &[usize],
    size: &[usize],
    bounds: &[usize],
    what: &str,
) -> Result<([usize; 3], [usize; 3])> {
    if (0..bounds.len()).any(|d| {
        origin[d]
            .checked_add(size[d])
            .is_none_or(|end| end > bounds[d])
    }) {
        refuse!(
            OutOfBounds,
            "a region of {size:?} at {origin:?} reaches outside the {what}, which is {bounds:?}"
        );
    }
    Ok((pad(origin, 0), pad(size, 1)))
}

impl<T: ClType, A: Access> Buffer<T, A> {
    /// Waits for the elements of `rect`, and packs them into `out`, which must hold just that many.
    pub fn read_rect<const N: usize>(&self, q: &Queue, rect: Rect<N>, out: &mut [T]) -> Result<()> {
        self.packed(rect, out.len())
            .and_then(|target| target.download(q, bytemuck::cast_slice_mut(out)))
            .map_err(|error| error.during("reading a rectangle"))
    }

    /// Replaces the elements of `rect` with `data`, which must hold just that many.
    pub fn write_rect<const N: usize>(&self, q: &Queue, rect: Rect<N>, data: &[T]) -> Result<()> {
        self.packed(rect, data.len())
            .and_then(|target| target.upload(q, bytemuck::cast_slice(data)))
            .map_err(|error| error.during("writing a rectangle"))
    }

    /// Copies `from` of `source` to `rect`, which must have the same size, without blocking.
    pub fn copy_rect_from<const N: usize>(
        &self,
        q: &Queue,
        rect: Rect<N>,
        source: &Buffer<T, impl Access>,
        from: Rect<N>,
    ) -> Result<Event> {
        let copy = || {
            if rect.size != from.size {
                refuse!(
                    OutOfBounds,
                    "the source is {:?}, but the destination is {:?}",
                    from.size,
                    rect.size
                );
            }
            rect.locate(&self.view, size_of::<T>())?
                .0
                .copy_from(q, &from.locate(&source.view, size_of::<T>())?.0)
        };
        copy().map_err(|error| error.during("copying a rectangle"))
    }

    fn packed<const N: usize>(&self, rect: Rect<N>, host_len: usize) -> Result<Target<'_>> {
        let (target, len) = rect.locate(&self.view, size_of::<T>())?;
        Target::check_len(len, "the host slice", host_len).map(|()| target)
    }
}
