//! The element types that have an order and arithmetic.

use std::any::type_name;
use std::fmt::Debug;
use std::ops::Add;

use focal_runtime::{ClType, Error, ErrorKind, Result};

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
