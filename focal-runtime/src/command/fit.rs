//! Whether an argument fits a parameter. For a bound kernel, rustc has the same rules.

use std::any::type_name;

use focal_syntax::{Access as Declared, Param, ParamKind, Scalar, Space, Type, TypeKind};

use super::members;
use crate::base::access::{Access, ReadWrite};
use crate::base::types::cl_type::{CType, ClType};
use crate::base::types::name::short_name;

/// The Rust type of an argument.
#[derive(Debug)]
pub(crate) struct ArgumentType {
    form: Form,
    is_readable: bool,
    is_writable: bool,
    rust_name: fn() -> &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Value(Element),
    Buffer(Element),
    Local(Element),
    /// With the name of its shape in OpenCL C.
    Image(&'static str),
    Sampler,
}

/// The type of a value, or of each element in memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    ty: CType,
    size: usize,
}

impl Element {
    pub(crate) const fn of<T: ClType>() -> Self {
        Self {
            ty: T::C_TYPE,
            size: size_of::<T>(),
        }
    }
}

impl ArgumentType {
    /// For a type that has no access marker.
    pub(crate) const fn of<T>(form: Form) -> Self {
        Self::with_access::<T, ReadWrite>(form)
    }

    pub(crate) const fn with_access<T, A: Access>(form: Form) -> Self {
        Self {
            form,
            is_readable: A::IS_READABLE,
            is_writable: A::IS_WRITABLE,
            rust_name: type_name::<T>,
        }
    }

    pub(crate) fn name(&self) -> String {
        short_name((self.rust_name)()).replace(", ReadWrite>", ">")
    }

    /// Why it doesn't fit `param`, if it doesn't.
    pub(crate) fn misfit(&self, param: &Param) -> Option<String> {
        match (param.kind(), self.form) {
            (ParamKind::Value(ty), Form::Value(value)) => type_misfit(ty, value),
            (ParamKind::Value(_), _) => Some("it takes a value".to_owned()),

            (ParamKind::Pointer(pointer), form) => match (pointer.space(), form) {
                (Space::Local, Form::Local(element)) => type_misfit(pointer.pointee(), element),
                (Space::Local, _) => Some("it takes a `Local`".to_owned()),
                (_, Form::Buffer(element)) => type_misfit(pointer.pointee(), element)
                    .or_else(|| self.access_misfit(pointer.is_const(), !pointer.is_const())),
                _ => Some("it takes a `&Buffer`".to_owned()),
            },

            (ParamKind::Image(shape, access), Form::Image(given)) if given == shape.name() => self
                .access_misfit(
                    *access != Declared::WriteOnly,
                    *access != Declared::ReadOnly,
                ),
            (ParamKind::Image(shape, _), _) => Some(format!("it takes an `{}`", shape.name())),

            (_, Form::Sampler) => None,
            _ => Some("it takes a `&Sampler`".to_owned()),
        }
    }

    fn access_misfit(&self, must_read: bool, must_write: bool) -> Option<String> {
        if must_write && !self.is_writable {
            return Some("the kernel may write to it".to_owned());
        }
        (must_read && !self.is_readable).then(|| "the kernel reads it".to_owned())
    }
}

fn type_misfit(declared: &Type, given: Element) -> Option<String> {
    let is_builtin = |name: &str| matches!(given.ty, CType::Builtin(given) if given == name);
    let needed: String = match declared.kind() {
        TypeKind::Void => return None,
        TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => scalar.name().to_owned(),
        TypeKind::Vector(scalar, lanes) => format!("{}{lanes}", scalar.name()),
        // An enum's constants are `int`s, whichever type holds them.
        TypeKind::Enum(_) if declared.size() == 4 && is_builtin(Scalar::Int.name()) => return None,
        TypeKind::Enum(definition) => definition.scalar().name().to_owned(),
        _ if declared.size() != given.size as u64 => {
            let size = declared.size();
            return Some(format!(
                "it needs a type of {size} bytes, not {}",
                given.size
            ));
        }
        _ => return members::misfit(declared, &given.ty),
    };
    (!is_builtin(&needed)).then(|| format!("it needs the Rust type for `{needed}`"))
}
