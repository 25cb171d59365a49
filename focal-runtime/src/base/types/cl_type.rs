//! The trait of the types that a device can hold.

use super::describe::{CField, CType};

/// Plain data that has the same layout on the host and on a device.
///
/// The fixed-width integers, `f32`, `f64`, [`Half`](crate::Half), [`Bool`](crate::Bool), the vectors, arrays of any of these, and the
/// types that `#[cl_kernels]` generates have it. Give it to your own `#[repr(C)]` struct with
/// `#[derive(ClType)]`.
///
/// # Safety
///
/// Only the derive can implement it: a device believes the type's hidden description.
#[allow(unsafe_code)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no counterpart in OpenCL C",
    label = "not a `ClType`",
    note = "use a fixed-width number, `Half`, `Bool`, a vector such as `Float4`, an array, or a struct with `#[derive(ClType)]`"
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
