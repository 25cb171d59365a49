//! OpenCL C's data types in Rust.

mod declare;
mod describe;
#[doc(hidden)]
pub(crate) mod private;
mod scalar;
mod vector;

pub use scalar::{Bool, Half};
pub use vector::*;

use describe::CType;

/// Plain data that has the same layout on the host and on a device.
///
/// The fixed-width integers, `f32`, `f64`, [`Half`], [`Bool`], the vectors, arrays of any of these, and the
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
