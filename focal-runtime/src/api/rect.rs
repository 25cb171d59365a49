//! Transfers of a rectangle or box within a buffer that holds a grid.

use super::buffer::Buffer;
use super::event::Event;
use super::queue::Queue;
use crate::base::access::Access;
use crate::base::error::{Result, refuse};
use crate::base::sizes::check_len;
use crate::base::types::cl_type::ClType;
use crate::command::HostBytes;
use crate::storage::{Region, View};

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
    /// A rectangle of `size` that is a whole grid, until [`at`](Self::at) and
    /// [`within`](Self::within) say otherwise.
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

    fn region_in(self, view: &View) -> Result<Region<'_>> {
        Region::of_box(view, &self.origin, &self.size, &self.grid)
    }
}

impl<T: ClType, A: Access> Buffer<T, A> {
    /// Waits for the elements of `rect`, and packs them into `out`, which must hold just that many.
    pub fn read_rect<const N: usize>(&self, q: &Queue, rect: Rect<N>, out: &mut [T]) -> Result<()> {
        self.packed(rect, out.len())
            .and_then(|region| {
                q.transfer(
                    region,
                    HostBytes::Destination(bytemuck::cast_slice_mut(out)),
                )
            })
            .map_err(|error| error.during("reading a rectangle"))
    }

    /// Replaces the elements of `rect` with `data`, which must hold just that many.
    pub fn write_rect<const N: usize>(&self, q: &Queue, rect: Rect<N>, data: &[T]) -> Result<()> {
        self.packed(rect, data.len())
            .and_then(|region| q.transfer(region, HostBytes::Source(bytemuck::cast_slice(data))))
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
            let to = rect.region_in(&self.view)?;
            q.copy(&from.region_in(&source.view)?, &to)
        };
        copy().map_err(|error| error.during("copying a rectangle"))
    }

    /// The region of `rect`, which must have as many elements as the host's slice.
    fn packed<const N: usize>(&self, rect: Rect<N>, host_len: usize) -> Result<Region<'_>> {
        let region = rect.region_in(&self.view)?;
        check_len(region.size() / size_of::<T>(), "the host slice", host_len)?;
        Ok(region)
    }
}
