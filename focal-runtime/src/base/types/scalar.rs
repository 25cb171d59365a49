//! OpenCL C's scalars, and the two that Rust lacks.

use std::fmt;

use super::cl_type::{CType, ClType};

macro_rules! builtin {
    ($($rust:ty = $c:literal),*) => {$(
        // SAFETY: the type has the layout of the OpenCL C type that is named.
        #[allow(unsafe_code)]
        #[diagnostic::do_not_recommend]
        unsafe impl ClType for $rust {
            const C_TYPE: CType = CType::Builtin($c);
        }
    )*};
}

builtin!(
    i8 = "char",
    u8 = "uchar",
    i16 = "short",
    u16 = "ushort",
    i32 = "int",
    u32 = "uint"
);
builtin!(
    i64 = "long",
    u64 = "ulong",
    f32 = "float",
    f64 = "double",
    Half = "half",
    Bool = "bool"
);

/// OpenCL C's `half`: the bits of a 16-bit float, compared as bits.
///
/// With the feature `half`, it converts to and from `half::f16`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Half(u16);

impl Half {
    /// The number with these IEEE 754 binary16 bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its IEEE 754 binary16 bits.
    pub const fn to_bits(self) -> u16 {
        self.0
    }
}

impl fmt::Debug for Half {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Half({:#06x})", self.0)
    }
}

#[cfg(feature = "half")]
impl From<half::f16> for Half {
    fn from(value: half::f16) -> Self {
        Self(value.to_bits())
    }
}

#[cfg(feature = "half")]
impl From<Half> for half::f16 {
    fn from(value: Half) -> Self {
        Self::from_bits(value.0)
    }
}

/// OpenCL C's `bool` in a struct or a buffer: one byte, which is true unless it is zero.
///
/// Unlike Rust's `bool`, it is valid whatever a device writes.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Bool(u8);

impl Bool {
    /// `false`.
    pub const FALSE: Self = Self(0);
    /// `true`.
    pub const TRUE: Self = Self(1);

    /// Its value as Rust's `bool`.
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl From<Bool> for bool {
    fn from(value: Bool) -> Self {
        value.get()
    }
}

impl PartialEq for Bool {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Eq for Bool {}

impl fmt::Debug for Bool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
