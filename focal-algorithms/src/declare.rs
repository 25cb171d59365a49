//! How a kernel gets to know an element type.

use focal_runtime::{BuildOptions, ClType};

use crate::number::{Kind, Number};

/// Declares types for a kernel. Each method uses as few C types as it can, so that builds are shared.
pub(crate) trait Declare: Sized {
    /// `name` is the unsigned integer of `bytes` bytes.
    fn unsigned(self, name: &str, bytes: usize) -> Self;

    /// `name` has the arithmetic of `T`. Integers are unsigned there, so that they wrap.
    fn arithmetic<T: Number>(self, name: &str) -> Self;

    /// What `order.h` needs to rank a `T`.
    fn ordered<T: Number>(self) -> Self;

    /// What `opaque.h` needs to move a `T`.
    fn opaque<T: ClType>(self) -> Self;
}

/// The vector of 16 of the type that [`Declare::arithmetic`] chooses.
pub(crate) fn arithmetic_vector<T: Number>() -> &'static str {
    match (T::KIND, size_of::<T>()) {
        (Kind::Float, 4) => "float16",
        (Kind::Float, _) => "double16",
        (_, 1) => "uchar16",
        (_, 2) => "ushort16",
        (_, 4) => "uint16",
        (_, _) => "ulong16",
    }
}

/// The size of the words in which a `T` is moved.
pub(crate) fn word_size<T>() -> usize {
    align_of::<T>().min(8)
}

impl Declare for BuildOptions {
    fn unsigned(self, name: &str, bytes: usize) -> Self {
        match bytes {
            1 => self.declare_type::<u8>(name),
            2 => self.declare_type::<u16>(name),
            4 => self.declare_type::<u32>(name),
            _ => self.declare_type::<u64>(name),
        }
    }

    fn arithmetic<T: Number>(self, name: &str) -> Self {
        match T::KIND {
            Kind::Float => self.declare_type::<T>(name),
            Kind::Signed | Kind::Unsigned => self.unsigned(name, size_of::<T>()),
        }
    }

    fn ordered<T: Number>(self) -> Self {
        let kind = match T::KIND {
            Kind::Unsigned => "UNSIGNED",
            Kind::Signed => "SIGNED",
            Kind::Float => "FLOAT",
        };
        self.unsigned("Bits", size_of::<T>())
            .define("FOCAL_KIND", kind)
    }

    fn opaque<T: ClType>(self) -> Self {
        self.unsigned("Word", word_size::<T>())
            .define("FOCAL_WORDS", size_of::<T>() / word_size::<T>())
    }
}
