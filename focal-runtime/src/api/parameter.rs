//! A parameter of a kernel that is known only at run time.

use std::fmt;

use focal_syntax::ParamKind as Declared;

use crate::base::descriptor::{ParamDescriptor, ParamKind};

/// One parameter of a [`DynKernel`](crate::DynKernel). `{}` prints its declaration, with macros
/// expanded.
#[derive(Clone)]
pub struct Parameter {
    pub(super) declared: focal_syntax::Param,
    descriptor: ParamDescriptor,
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
    pub(super) fn new(declared: &focal_syntax::Param, descriptor: &ParamDescriptor) -> Self {
        let type_name: String = match declared.kind() {
            Declared::Value(ty) => focal_syntax::late::type_name(ty),
            Declared::Pointer(pointer) => focal_syntax::late::type_name(pointer.pointee()),
            Declared::Image(shape, _) => shape.name().to_owned(),
            _ => "sampler_t".to_owned(),
        };
        Self {
            declared: declared.clone(),
            descriptor: descriptor.clone(),
            type_name,
        }
    }

    /// Its name in OpenCL C. It is empty if the source gives none.
    pub fn name(&self) -> &str {
        self.declared.name()
    }

    /// What it is.
    pub fn kind(&self) -> ParameterKind {
        match self.descriptor.kind {
            ParamKind::Value => ParameterKind::ByValue,
            ParamKind::Global => ParameterKind::GlobalPointer,
            ParamKind::Constant => ParameterKind::ConstantPointer,
            ParamKind::Local => ParameterKind::LocalPointer,
            ParamKind::Image => ParameterKind::ImageObject,
            ParamKind::Sampler => ParameterKind::SamplerObject,
        }
    }

    /// Its type, or the type that it points to, with typedefs resolved: `uint`, `float4`, `void`,
    /// `enum` or `image2d_t`, for example. A struct shows its size and alignment: `struct{16,4}`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The size in bytes of that type. `void`, an image and a sampler have none.
    pub fn type_size(&self) -> Option<usize> {
        let size = self.descriptor.size;
        (size > 0).then_some(size)
    }

    /// Whether it is a buffer or an image that the kernel may write to.
    pub fn is_writable(&self) -> bool {
        self.descriptor.written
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
