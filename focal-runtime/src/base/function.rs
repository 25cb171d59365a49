//! The trait of the plain OpenCL C functions that an attribute binds.

use super::statics::StaticFunction;
use super::types::cl_type::ClType;

/// A plain OpenCL C function whose parameters have the types in the tuple `Parameters`.
///
/// The option `functions` of `#[cl_kernels]` generates a unit struct with this trait for each
/// function that it names. [`BuildOptions::function`](crate::BuildOptions::function) lets a kernel
/// call it.
///
/// ```
/// use focal_runtime::{ClFunction, cl_kernels};
///
/// #[cl_kernels(source = "long add(int a, int b) { return (long)a + b; }", functions = ["add"])]
/// mod kernels {}
///
/// fn takes_two_ints(_: impl ClFunction<(i32, i32), Output = i64>) {}
/// # fn main() {
/// takes_two_ints(kernels::Add);
/// # }
/// ```
///
/// # Safety
///
/// Only the attribute can implement it: a device believes the function's hidden description.
#[allow(unsafe_code)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an OpenCL C function with the parameters `{Parameters}`",
    label = "not a function of `{Parameters}`",
    note = "write the function in OpenCL C, and bind it with `functions = [\"name\"]` in \
            `#[cl_kernels]`",
    note = "each parameter must have exactly the type that is passed, or be a `const` pointer to it"
)]
pub unsafe trait ClFunction<Parameters>: Copy + Send + Sync + 'static {
    /// The type of its result. OpenCL C's `bool` is [`Bool`](crate::Bool).
    type Output: ClType;

    /// Where its text is, and what rustc believes of it.
    #[doc(hidden)]
    const DESCRIPTION: &'static StaticFunction;
}
