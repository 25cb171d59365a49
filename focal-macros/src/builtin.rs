//! OpenCL C's scalars and vectors, and their names in both languages.

use focal_syntax::{Scalar, TypeKind};
use heck::ToUpperCamelCase;

/// The lengths that vectors have.
pub(crate) const LANES: [u8; 5] = [2, 3, 4, 8, 16];

const NUMBERS: [Scalar; 11] = {
    use Scalar::*;
    [
        Char, UChar, Short, UShort, Int, UInt, Long, ULong, Half, Float, Double,
    ]
};

/// A vector, or with one lane a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Builtin {
    pub(crate) scalar: Scalar,
    pub(crate) lanes: u8,
}

impl Builtin {
    pub(crate) fn scalar(scalar: Scalar) -> Self {
        Self { scalar, lanes: 1 }
    }

    /// The built-in type that the host holds for `kind`, if it holds one.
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
        let shapes = |scalar| {
            [1].into_iter()
                .chain(LANES)
                .map(move |lanes| Self { scalar, lanes })
        };
        NUMBERS
            .into_iter()
            .flat_map(shapes)
            .find(|builtin| *name == builtin.rust().trim_start_matches("__rt::"))
    }

    pub(crate) fn c(self) -> String {
        if self.lanes == 1 {
            self.scalar.name().to_owned()
        } else {
            format!("{}{}", self.scalar.name(), self.lanes)
        }
    }

    /// Its path in generated code.
    pub(crate) fn rust(self) -> String {
        let primitive = match self.scalar {
            Scalar::Char => "i8",
            Scalar::UChar => "u8",
            Scalar::Short => "i16",
            Scalar::UShort => "u16",
            Scalar::Int => "i32",
            Scalar::UInt => "u32",
            Scalar::Long => "i64",
            Scalar::ULong => "u64",
            Scalar::Float => "f32",
            Scalar::Double => "f64",
            _ => "",
        };
        if self.lanes == 1 && !primitive.is_empty() {
            primitive.to_owned()
        } else {
            format!("__rt::{}", self.c().to_upper_camel_case())
        }
    }

    pub(crate) fn align(self) -> u64 {
        self.scalar.size() * u64::from(self.lanes.next_power_of_two())
    }
}
