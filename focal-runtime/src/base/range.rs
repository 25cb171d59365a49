//! Work sizes.

use std::fmt;

mod sealed {
    pub trait Erase {
        fn erase(self) -> super::Range;
    }

    pub trait Sides: Copy {
        const COUNT: usize;
        /// The three dimensions, with `rest` in those that the type lacks.
        fn padded(self, rest: usize) -> [usize; 3];
    }
}

/// How many work-items a launch has: a `usize`, `[usize; 2]`, `[usize; 3]`, [`NdRange`] or
/// [`Range`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a work size",
    note = "after the queue comes the work size: a `usize`, `[usize; 2]`, `[usize; 3]` or `NdRange`"
)]
pub trait WorkSize: sealed::Erase + Copy {}

/// A size or position in 1, 2 or 3 dimensions: a `usize`, or an array of 1 to 3.
pub trait Dimensions: sealed::Sides {}

macro_rules! dimensions {
    ($($type:ty: $count:literal, |$size:pat_param, $rest:ident| $padded:expr;)*) => {$(
        impl sealed::Sides for $type {
            const COUNT: usize = $count;

            #[inline]
            fn padded(self, $rest: usize) -> [usize; 3] {
                let $size = self;
                $padded
            }
        }

        impl sealed::Erase for $type {
            #[inline]
            fn erase(self) -> Range {
                NdRange::new(self).range
            }
        }

        impl Dimensions for $type {}
        impl WorkSize for $type {}
    )*};
}

dimensions! {
    usize: 1, |x, rest| [x, rest, rest];
    [usize; 1]: 1, |[x], rest| [x, rest, rest];
    [usize; 2]: 2, |[x, y], rest| [x, y, rest];
    [usize; 3]: 3, |size, _rest| size;
}

/// A work size with a work-group size, an offset, or rounding. All must have the same dimensions to
/// compile.
///
/// ```
/// use focal_runtime::NdRange;
///
/// let interior = NdRange::new([1022, 1022]).offset([1, 1]);
/// let padded = NdRange::new(1000).local(64).round_up(); // 1024 work-items
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct NdRange<D> {
    range: Range,
    dimensions: std::marker::PhantomData<D>,
}

impl<D: Dimensions> NdRange<D> {
    /// Exactly `size` work-items.
    #[inline]
    pub fn new(size: D) -> Self {
        let range = Range {
            dimensions: D::COUNT,
            global: size.padded(1),
            offset: [0; 3],
            local: None,
            round_up: false,
        };
        Self {
            range,
            dimensions: std::marker::PhantomData,
        }
    }

    /// The size of a work-group, which must divide the size. Without it, the kernel's
    /// `reqd_work_group_size` applies, or else a fast size is chosen.
    #[inline]
    pub fn local(mut self, size: D) -> Self {
        self.range.local = Some(size.padded(1));
        self
    }

    /// The first global id.
    #[inline]
    pub fn offset(mut self, at: D) -> Self {
        self.range.offset = at.padded(0);
        self
    }

    /// Adds work-items up to a multiple of the work-group size. The kernel must ignore the extra
    /// ones.
    #[inline]
    pub fn round_up(mut self) -> Self {
        self.range.round_up = true;
        self
    }
}

impl<D: Dimensions> sealed::Erase for NdRange<D> {
    #[inline]
    fn erase(self) -> Range {
        self.range
    }
}

impl<D: Dimensions> WorkSize for NdRange<D> {}

impl<D> fmt::Debug for NdRange<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range.fmt(f)
    }
}

/// Any work size, whatever its dimensions. A stored launch gives its own back as this.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Range {
    pub(crate) dimensions: usize,
    pub(crate) global: [usize; 3],
    pub(crate) offset: [usize; 3],
    pub(crate) local: Option<[usize; 3]>,
    pub(crate) round_up: bool,
}

impl Range {
    /// Forgets the type of a work size.
    #[inline]
    pub fn of(size: impl WorkSize) -> Self {
        size.erase()
    }

    /// The number of work-items in each dimension, before any rounding.
    pub fn global(&self) -> &[usize] {
        &self.global[..self.dimensions]
    }

    /// The work-group size, if one was given.
    pub fn local(&self) -> Option<&[usize]> {
        self.local.as_ref().map(|local| &local[..self.dimensions])
    }

    /// The first global id.
    pub fn offset(&self) -> &[usize] {
        &self.offset[..self.dimensions]
    }

    /// Whether [`NdRange::round_up`] was asked for.
    pub fn rounds_up(&self) -> bool {
        self.round_up
    }
}

impl sealed::Erase for Range {
    #[inline]
    fn erase(self) -> Range {
        self
    }
}

impl WorkSize for Range {}

impl fmt::Debug for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Range")
            .field("global", &self.global())
            .field("local", &self.local())
            .field("offset", &self.offset())
            .field("round_up", &self.round_up)
            .finish()
    }
}
