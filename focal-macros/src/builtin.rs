//! OpenCL C's scalars and vectors, and their names in both languages.

use focal_syntax::{Scalar, TypeKind};
use heck::ToUpperCamelCase;

/// The lengths that vectors have.
pub(crate) const LANES: [u8; 5] = [2, 3, 4, 8, 16];

/// A vector, or a scalar if it has one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Builtin {
    pub(crate) scalar: Scalar,
    pub(crate) lanes: u8,
}

impl Builtin {
    pub(crate) fn scalar(scalar: Scalar) -> Self {
        Self { scalar, lanes: 1 }
    }

    /// The built-in type that stands for `kind` on the host, if there is one.
    pub(crate) fn of(kind: &TypeKind) -> Option<Self> {
        match *kind {
            TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => Some(Self::scalar(scalar)),
            TypeKind::Vector(scalar, lanes) => Some(Self { scalar, lanes }),
            TypeKind::Pointer => Some(Self::scalar(Scalar::ULong)),
            _ => None,
        }
    }

    /// The number or vector that the last segment of `ty` names.
    pub(crate) fn from_rust(ty: &syn::Type) -> Option<Self> {
        let name = match ty {
            syn::Type::Group(group) => return Self::from_rust(&group.elem),
            syn::Type::Path(path) => &path.path.segments.last()?.ident,
            _ => return None,
        };
        let with_vectors = |scalar| {
            let vectors = LANES.map(|lanes| Self { scalar, lanes });
            std::iter::once(Self::scalar(scalar)).chain(vectors)
        };
        Scalar::NUMBERS
            .into_iter()
            .flat_map(with_vectors)
            .find(|builtin| *name == builtin.name())
    }

    /// Its name in OpenCL C.
    pub(crate) fn c_name(self) -> String {
        if self.lanes == 1 {
            self.scalar.name().to_owned()
        } else {
            format!("{}{}", self.scalar.name(), self.lanes)
        }
    }

    /// Its name in Rust, such as `f32` or `Float4`.
    pub(crate) fn name(self) -> String {
        match self.primitive() {
            Some(primitive) => primitive.to_owned(),
            None => self.c_name().to_upper_camel_case(),
        }
    }

    /// Its path in generated code.
    pub(crate) fn rust(self) -> String {
        match self.primitive() {
            Some(primitive) => primitive.to_owned(),
            None => format!("__rt::{}", self.name()),
        }
    }

    /// Its name in Rust, if it is one of Rust's own types.
    pub(crate) fn primitive(self) -> Option<&'static str> {
        match self.scalar {
            _ if self.lanes > 1 => None,
            Scalar::Char => Some("i8"),
            Scalar::UChar => Some("u8"),
            Scalar::Short => Some("i16"),
            Scalar::UShort => Some("u16"),
            Scalar::Int => Some("i32"),
            Scalar::UInt => Some("u32"),
            Scalar::Long => Some("i64"),
            Scalar::ULong => Some("u64"),
            Scalar::Float => Some("f32"),
            Scalar::Double => Some("f64"),
            _ => None,
        }
    }

    pub(crate) fn align(self) -> u64 {
        self.scalar.size() * u64::from(self.lanes.next_power_of_two())
    }
}
