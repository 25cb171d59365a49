//! What a file defines, as the macro and the runtime see it.

#[doc(hidden)]
pub mod functions;
#[doc(hidden)]
pub mod guards;
mod kernel;
mod place;
mod program;
mod readable;
mod types;

pub use kernel::{Access, Bound, ImageShape, Kernel, Param, ParamKind, Pointer, Space};
pub use place::Place;
pub use program::{Constant, LineSpan, Number, Program};
pub use types::{Enum, Field, Record, Scalar, Type, TypeKind, Variant};
