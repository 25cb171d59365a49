//! A parameter of a kernel that is known only at run time.

use std::fmt;

use focal_syntax::{Access, ParamKind, Space};

/// One parameter of a [`DynKernel`](crate::DynKernel). `{}` prints its declaration, with macros
/// expanded.
#[derive(Clone)]
pub struct Parameter {
    pub(super) declared: focal_syntax::Param,
    type_name: String,
}

/// What a [`Parameter`] is.
// No variant is named like one of our types. rustc would then print that type's whole path in errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A number, a vector or a struct.
    ByValue,
    /// It takes a [`Buffer`](crate::Buffer).
    GlobalPointer,
    /// It takes a [`Buffer`](crate::Buffer).
    ConstantPointer,
    /// It takes a [`Local`](crate::Local).
    LocalPointer,
    /// It takes an [`Image`](crate::Image).
    ImageObject,
    /// It takes a [`Sampler`](crate::Sampler).
    SamplerObject,
}

impl Parameter {
    pub(super) fn new(declared: &focal_syntax::Param) -> Self {
        let type_name: String = match declared.kind() {
            ParamKind::Value(ty) => focal_syntax::late::type_name(ty),
            ParamKind::Pointer(pointer) => focal_syntax::late::type_name(pointer.pointee()),
            ParamKind::Image(shape, _) => shape.name().to_owned(),
            _ => "sampler_t".to_owned(),
        };
        Self {
            declared: declared.clone(),
            type_name,
        }
    }

    /// Its name in OpenCL C. It is empty if the source gives none.
    pub fn name(&self) -> &str {
        self.declared.name()
    }

    /// What it is.
    pub fn kind(&self) -> ParameterKind {
        match self.declared.kind() {
            ParamKind::Value(_) => ParameterKind::ByValue,
            ParamKind::Pointer(pointer) => match pointer.space() {
                Space::Local => ParameterKind::LocalPointer,
                Space::Constant => ParameterKind::ConstantPointer,
                _ => ParameterKind::GlobalPointer,
            },
            ParamKind::Image(..) => ParameterKind::ImageObject,
            _ => ParameterKind::SamplerObject,
        }
    }

    /// Its type, or the type that it points to, with typedefs resolved: `uint`, `float4`, `void`,
    /// `enum` or `image2d_t`, for example. A struct shows its size and alignment: `struct{16,4}`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The size in bytes of that type. `void`, an image and a sampler have none.
    pub fn type_size(&self) -> Option<usize> {
        let size: u64 = match self.declared.kind() {
            ParamKind::Value(ty) => ty.size(),
            ParamKind::Pointer(pointer) => pointer.pointee().size(),
            _ => 0,
        };
        (size > 0).then_some(size as usize)
    }

    /// Whether it is a buffer or an image that the kernel may write to.
    pub fn is_writable(&self) -> bool {
        match self.declared.kind() {
            ParamKind::Pointer(pointer) => pointer.space() == Space::Global && !pointer.is_const(),
            ParamKind::Image(_, access) => *access != Access::ReadOnly,
            _ => false,
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.declared.written())
    }
}

impl fmt::Debug for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Parameter({self})")
    }
}
