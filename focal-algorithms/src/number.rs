//! The element types that have an order and arithmetic, and how kernels get to know a type.

use std::any::type_name;
use std::fmt::Debug;
use std::ops::Add;

use focal_runtime::{BuildOptions, ClType, Error, ErrorKind, Result};

/// An integer of any width, `f32` or `f64`. Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number",
    label = "expected an integer of a fixed width, `f32` or `f64`"
)]
pub trait Number: ClType + PartialOrd + Debug + Described {}

/// An integer that holds a position in a buffer: `u32`, `i32`, `u64` or `i64`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be an index",
    label = "expected `u32`, `i32`, `u64` or `i64`"
)]
pub trait Index: Number {}

/// Nothing outside the crate can name it, which seals `Number`.
pub trait Described {
    #[doc(hidden)]
    const KIND: Kind;

    #[doc(hidden)]
    fn wrapping_sum(self, other: Self) -> Self;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

macro_rules! numbers {
    ($kind:ident, $add:ident: $($number:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Number for $number {}

        impl Described for $number {
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn wrapping_sum(self, other: Self) -> Self {
                self.$add(other)
            }
        }
    )*};
}

numbers!(Unsigned, wrapping_add: u8, u16, u32, u64);
numbers!(Signed, wrapping_add: i8, i16, i32, i64);
numbers!(Float, add: f32, f64);

impl Index for u32 {}
impl Index for i32 {}
impl Index for u64 {}
impl Index for i64 {}

/// Refuses an index type that can't hold the position `greatest`.
pub(crate) fn check_positions_fit<I: Index>(greatest: usize) -> Result<()> {
    let sign_bits = usize::from(I::KIND == Kind::Signed);
    if greatest as u64 <= u64::MAX >> (64 - 8 * size_of::<I>() + sign_bits) {
        return Ok(());
    }
    let name = type_name::<I>();
    let message = format!("`{name}` can't hold the position {greatest}; ask for `u64`");
    Err(Error::new(ErrorKind::InvalidInput, message))
}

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
