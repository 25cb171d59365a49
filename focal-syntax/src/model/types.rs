//! Data types, laid out as on a 64-bit little-endian device.

use std::sync::Arc;

use super::place::Place;
use super::readable::readable;

readable! {
    /// A data type, with typedefs resolved.
    #[derive(Clone, Debug, PartialEq, Eq)]
    Type {
        /// What it is.
        kind: TypeKind => TypeKind,
        /// Its size in bytes: 0 for `void` and for a host type.
        size: u64,
        /// Its alignment in bytes, which an attribute on a typedef may have changed from that of
        /// its `kind`.
        align: u64,
        /// The generic name that it was written with, directly or through typedefs and macros.
        generic: Option<String> => Option<String>,
    }
}

/// What a [`Type`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TypeKind {
    /// `void`, only as a pointee.
    Void,
    /// A number or `bool`. `size_t` and its kin are `ulong` and `long`.
    Scalar(Scalar),
    /// A vector of 2, 3, 4, 8 or 16 lanes.
    Vector(Scalar, u8),
    /// `atomic_int` and its kin, laid out as the scalar.
    Atomic(Scalar),
    /// An array and its length, which is 0 for a flexible array member.
    Array(Box<Type>, u64),
    /// A pointer inside a struct or a buffer: 8 bytes that mean nothing to the host.
    Pointer,
    /// A struct or union.
    Record(Arc<Record>),
    /// An enum.
    Enum(Arc<Enum>),
    /// A type that the host supplies, by name. It is never part of a record or an array.
    Host(String),
}

/// A built-in scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `bool`, one byte
    Bool,
    /// `char`, which is signed
    Char,
    /// `uchar`
    UChar,
    /// `short`
    Short,
    /// `ushort`
    UShort,
    /// `int`
    Int,
    /// `uint`
    UInt,
    /// `long`
    Long,
    /// `ulong`
    ULong,
    /// `half`
    Half,
    /// `float`
    Float,
    /// `double`
    Double,
}

impl Scalar {
    /// The scalars that vectors are made of: all but `bool`.
    #[doc(hidden)]
    pub const NUMBERS: [Self; 11] = [
        Self::Char,
        Self::UChar,
        Self::Short,
        Self::UShort,
        Self::Int,
        Self::UInt,
        Self::Long,
        Self::ULong,
        Self::Half,
        Self::Float,
        Self::Double,
    ];

    /// Its name in OpenCL C.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Char => "char",
            Self::UChar => "uchar",
            Self::Short => "short",
            Self::UShort => "ushort",
            Self::Int => "int",
            Self::UInt => "uint",
            Self::Long => "long",
            Self::ULong => "ulong",
            Self::Half => "half",
            Self::Float => "float",
            Self::Double => "double",
        }
    }

    /// Its size and alignment in bytes.
    pub fn size(self) -> u64 {
        match self {
            Self::Bool | Self::Char | Self::UChar => 1,
            Self::Short | Self::UShort | Self::Half => 2,
            Self::Int | Self::UInt | Self::Float => 4,
            Self::Long | Self::ULong | Self::Double => 8,
        }
    }

    /// Whether it is `half`, `float` or `double`.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::Float | Self::Double)
    }

    /// Whether it is a signed integer.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Char | Self::Short | Self::Int | Self::Long)
    }
}

readable! {
    /// A struct or union. Two are equal if they have the same names, place and layout.
    #[derive(Clone, Debug)]
    Record {
        /// Whether it is a union.
        is_union: bool,
        /// The name after `struct` or `union`. It may be empty.
        tag: String => str,
        /// The typedefs that name it, in the order of the source. There may be none.
        typedefs: Vec<String> => [String],
        /// The comment above it, without comment marks. It may be empty.
        doc: String => str,
        /// Where it is defined. The records that one macro call defines share a place.
        place: Place => Place,
        /// Its members, in order.
        fields: Vec<Field> => [Field],
        /// Its size in bytes.
        size: u64,
        /// Its alignment in bytes.
        align: u64,
        /// Whether `packed` or `#pragma pack` gave some member less than its type's alignment.
        is_packed: bool,
        /// Whether a kernel's signature needs it. The device checks the layout of only these.
        in_signature: bool,
        /// A digest of its size, alignment and each field's name, type and offset, at any depth.
        fingerprint: u128,
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint == other.fingerprint
            && self.tag == other.tag
            && self.typedefs == other.typedefs
            && self.place == other.place
    }
}

impl Eq for Record {}

readable! {
    /// A member of a struct or union.
    #[derive(Clone, Debug, PartialEq, Eq)]
    Field {
        /// Its name. It is empty for an anonymous struct or union, whose own fields C reaches
        /// directly.
        name: String => str,
        /// The comment above it or beside it, without comment marks. It may be empty.
        doc: String => str,
        /// Its type.
        ty: Type => Type,
        /// Its distance in bytes from the start of the record that holds it.
        offset: u64,
    }
}

readable! {
    /// An enum.
    #[derive(Clone, Debug, PartialEq, Eq)]
    Enum {
        /// The name after `enum`. It may be empty.
        tag: String => str,
        /// The typedefs that name it, in the order of the source. There may be none.
        typedefs: Vec<String> => [String],
        /// The comment above it, without comment marks. It may be empty.
        doc: String => str,
        /// Where it is defined.
        place: Place => Place,
        /// The integer type that holds it: as in clang, `uint` unless a value is negative or too
        /// large.
        scalar: Scalar,
        /// Its constants, in order. Several may have one value.
        variants: Vec<Variant> => [Variant],
        /// A digest of each constant's name and value.
        fingerprint: u128,
    }
}

readable! {
    /// A constant of an enum.
    #[derive(Clone, Debug, PartialEq, Eq)]
    Variant {
        /// Its name.
        name: String => str,
        /// The comment above it or beside it, without comment marks. It may be empty.
        doc: String => str,
        /// Its value, which the enum's `scalar` holds exactly.
        value: i128,
    }
}
