//! The types that a device can hold, and how OpenCL C would declare them.

/// Plain data that has the same layout on the host and on a device.
///
/// The fixed-width integers, `f32`, `f64`, [`Half`](crate::Half), [`Bool`](crate::Bool), the
/// vectors, arrays of any of these, and the types that `#[cl_kernels]` generates have it. Give it
/// to your own `#[repr(C)]` struct with `#[derive(ClType)]`.
///
/// # Safety
///
/// Only the derive can implement it: a device believes the type's hidden description.
#[allow(unsafe_code)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no counterpart in OpenCL C",
    label = "not a `ClType`",
    note = "use a fixed-width number, `Half`, `Bool`, a vector such as `Float4`, an array, or a \
            struct with `#[derive(ClType)]`"
)]
pub unsafe trait ClType: bytemuck::Pod + Send + Sync {
    /// How to declare the type in OpenCL C.
    #[doc(hidden)]
    const C_TYPE: CType;
}

// SAFETY: a C array has the layout of a Rust array.
#[allow(unsafe_code)]
#[diagnostic::do_not_recommend]
unsafe impl<T: ClType, const N: usize> ClType for [T; N] {
    const C_TYPE: CType = CType::Array(&T::C_TYPE, N);
}

/// A Rust type, as OpenCL C would declare it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CType {
    /// A scalar or a vector, by its OpenCL C name.
    Builtin(&'static str),
    /// An element type and a length.
    Array(&'static CType, usize),
    /// A struct or a union.
    Record(&'static CRecord),
}

/// A struct or a union.
#[derive(Debug, PartialEq, Eq)]
pub struct CRecord {
    pub(super) name: &'static str,
    pub(super) union: bool,
    pub(super) size: usize,
    pub(super) align: usize,
    pub(super) fields: &'static [CField],
}

/// A member of a struct or a union.
#[derive(Debug, PartialEq, Eq)]
pub struct CField {
    pub(super) name: &'static str,
    pub(super) offset: usize,
    pub(super) size: usize,
    pub(super) align: usize,
    pub(super) ty: CType,
}

impl CField {
    /// The member `name`, of type `T`.
    pub const fn new<T: ClType>(name: &'static str, offset: usize) -> Self {
        Self {
            name,
            offset,
            size: size_of::<T>(),
            align: align_of::<T>(),
            ty: T::C_TYPE,
        }
    }
}

impl CRecord {
    /// The description of `T`, whose members are `fields`, in order.
    pub const fn new<T>(name: &'static str, union: bool, fields: &'static [CField]) -> Self {
        Self {
            name,
            union,
            size: size_of::<T>(),
            align: align_of::<T>(),
            fields,
        }
    }

    /// The type that it describes.
    pub const fn c_type(&'static self) -> CType {
        CType::Record(self)
    }

    /// The type that it wraps, if it is `repr(transparent)`.
    pub const fn only_field(&self) -> CType {
        self.fields[0].ty
    }
}
