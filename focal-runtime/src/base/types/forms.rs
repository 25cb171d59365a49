//! The members of generated types as the standard library's types, for the `derive` option.
//!
//! Every trait that can be derived knows those types. So vectors need no implementations of their
//! own, and this crate needs no serde.

use std::ops::Deref;

use super::scalar::{Bool, Half};
use super::vector::marker::Vector;

/// A type that a member of a struct can have.
pub trait Forms: Sized {
    /// Its form for hashing and ordering. Two keys are equal if their members are.
    type Key;
    /// Its form for serde.
    type Saved;

    /// Converts it for hashing and ordering.
    fn key(&self) -> Self::Key;

    /// Converts it for serde.
    fn save(&self) -> Self::Saved;

    /// The member that `saved` stands for, or why there is none.
    fn restore(saved: Self::Saved) -> Result<Self, String>;
}

/// Each row is a type, its key, its saved form, and the conversions to and from that form.
macro_rules! scalars {
    ($($scalar:ty: $key:ty, $saved:ty, $save:path, $restore:path;)*) => {$(
        impl Forms for $scalar {
            type Key = $key;
            type Saved = $saved;

            #[inline]
            fn key(&self) -> $key {
                (*self).into()
            }

            #[inline]
            fn save(&self) -> $saved {
                $save(*self)
            }

            #[inline]
            fn restore(saved: $saved) -> Result<Self, String> {
                Ok($restore(saved))
            }
        }
    )*};
}

macro_rules! numbers {
    ($($number:ty)*) => {
        scalars!($($number: Self, Self, std::convert::identity, std::convert::identity;)*);
    };
}

numbers!(i8 u8 i16 u16 i32 u32 i64 u64 f32 f64);
scalars! {
    Bool: bool, bool, Bool::get, Bool::from;
    // The order of the bits is not that of the numbers, so the key is a type that has no order.
    Half: Self, u16, Half::to_bits, Half::from_bits;
}

impl<T: Forms, const N: usize> Forms for [T; N] {
    type Key = [T::Key; N];
    /// serde knows no array of more than 32 elements.
    type Saved = Vec<T::Saved>;

    fn key(&self) -> Self::Key {
        self.each_ref().map(T::key)
    }

    fn save(&self) -> Self::Saved {
        self.iter().map(T::save).collect()
    }

    fn restore(saved: Self::Saved) -> Result<Self, String> {
        let len = saved.len();
        let elements: Result<Vec<T>, String> = saved.into_iter().map(T::restore).collect();
        Self::try_from(elements?).map_err(|_| format!("expected {N} elements, found {len}"))
    }
}

impl<V, Lane: Forms, const N: usize> Forms for V
where
    V: Vector + Deref<Target = [Lane; N]> + From<[Lane; N]>,
{
    type Key = [Lane::Key; N];
    type Saved = Vec<Lane::Saved>;

    fn key(&self) -> Self::Key {
        <[Lane; N]>::key(self)
    }

    fn save(&self) -> Self::Saved {
        <[Lane; N]>::save(self)
    }

    fn restore(saved: Self::Saved) -> Result<Self, String> {
        <[Lane; N]>::restore(saved).map(Self::from)
    }
}
