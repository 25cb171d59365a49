//! Kernels and their parameters.

use std::collections::HashSet;
use std::ops::Range;

use super::place::Place;
use super::readable::readable;
use super::types::Type;

readable! {
    /// A kernel that the file defines.
    #[derive(Clone, Debug)]
    Kernel {
        /// Its name in OpenCL C.
        name: String => str,
        /// The comment above it, without comment marks. It may be empty.
        doc: String => str,
        /// Where its name is written.
        place: Place => Place,
        /// `name(parameters)`, with macros expanded and the type names that the source uses.
        written: String => str,
        /// `name(parameters)` with typedefs resolved, such as
        /// `f(global const struct{16,4}* p, uint n)`.
        resolved: String => str,
        /// Its parameters' types, down to each field's name, type and offset. If two kernels have
        /// the same layout, the same arguments fit both.
        layout: String => str,
        /// Its parameters, in order.
        params: Vec<Param> => [Param],
        /// Its `reqd_work_group_size`.
        required_group_size: Option<[u64; 3]>,
        /// Its bounds: what was learnt from its body and its comment, encoded for the runtime.
        facts: String => str,
        /// The tokens of each access that stays in bounds in a launch that its bounds prove.
        #[doc(hidden)]
        proved_sites: HashSet<Range<usize>> => HashSet<Range<usize>>,
    }
}

readable! {
    /// One parameter of a kernel.
    #[derive(Clone, Debug)]
    Param {
        /// Its name in OpenCL C. It is empty if the source gives none.
        name: String => str,
        /// Its declaration with macros expanded, such as `global const real* x`.
        written: String => str,
        /// What the host passes for it.
        kind: ParamKind => ParamKind,
    }
}

/// What the host passes for a parameter.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ParamKind {
    /// A scalar, vector, enum, struct, union or host type, by value.
    Value(Type),
    /// A buffer, or local memory.
    Pointer(Pointer),
    /// An image.
    Image(ImageShape, Access),
    /// A `sampler_t`.
    Sampler,
}

readable! {
    /// A pointer or array parameter.
    #[derive(Clone, Debug)]
    Pointer {
        /// The memory that it points into.
        space: Space,
        /// Whether the kernel can only read through it: its pointee is `const`, or its space is
        /// `constant`.
        is_const: bool,
        /// Whether it is `restrict`.
        is_restrict: bool,
        /// What it points to. A struct that is never defined counts as `void`.
        pointee: Type => Type,
        /// What is known of the length that it needs.
        bound: Bound,
        /// The needed length as plain text, such as
        /// `len(x) > global_id(0), where global_id(0) < n`, one condition a line. With
        /// [`Bound::Unknown`] it has only the part that is checked, and may be empty.
        bound_text: String => str,
        /// Whether `strict` without `guarded` lets it into a safe launch. It is false unless the
        /// options are strict.
        #[doc(hidden)]
        is_bound_for_strict: bool,
    }
}

/// What is known of the length that a pointer needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// Every use is accounted for: a launch that passes the check under `strict` can't overrun.
    Proved,
    /// The kernel's comment has a `@requires` that names its length.
    Declared,
    /// Some use is not accounted for.
    Unknown,
}

/// An address space that a kernel's pointer may point into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// `global`
    Global,
    /// `constant`
    Constant,
    /// `local`
    Local,
}

impl Space {
    /// Its keyword.
    pub fn name(self) -> &'static str {
        match self {
            Self::Global => "global",
            Self::Constant => "constant",
            Self::Local => "local",
        }
    }
}

/// What a kernel may do with an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// `read_only`, the default
    ReadOnly,
    /// `write_only`
    WriteOnly,
    /// `read_write`
    ReadWrite,
}

impl Access {
    /// Its keyword.
    pub fn name(self) -> &'static str {
        match self {
            Self::ReadOnly => "read_only",
            Self::WriteOnly => "write_only",
            Self::ReadWrite => "read_write",
        }
    }
}

/// An image type. Multi-sample images, which only OpenGL can make, are refused when a file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImageShape {
    /// `image1d_t`
    Image1D,
    /// `image1d_array_t`
    Image1DArray,
    /// `image1d_buffer_t`
    Image1DBuffer,
    /// `image2d_t`
    Image2D,
    /// `image2d_array_t`
    Image2DArray,
    /// `image2d_depth_t`
    Image2DDepth,
    /// `image2d_array_depth_t`
    Image2DArrayDepth,
    /// `image3d_t`
    Image3D,
}

impl ImageShape {
    /// Its name in OpenCL C.
    pub fn name(self) -> &'static str {
        match self {
            Self::Image1D => "image1d_t",
            Self::Image1DArray => "image1d_array_t",
            Self::Image1DBuffer => "image1d_buffer_t",
            Self::Image2D => "image2d_t",
            Self::Image2DArray => "image2d_array_t",
            Self::Image2DDepth => "image2d_depth_t",
            Self::Image2DArrayDepth => "image2d_array_depth_t",
            Self::Image3D => "image3d_t",
        }
    }
}
