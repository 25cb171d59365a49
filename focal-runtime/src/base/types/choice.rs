//! What lets one bound, `Real`, serve every module that lists both `f32` and `f64`.
//!
//! Such a module can't implement its trait once for all `Real` types and again for `i32`, because
//! rustc fears that `i32` may become `Real`. So it has a single implementation, for each [`Choice`]
//! whose family it lists.

use std::fmt::Debug;

use super::cl_type::ClType;
use super::scalar::Half;
use super::vector::*;

/// What every generated data type can do.
pub trait Data: ClType + PartialEq + Debug {}

impl<T: ClType + PartialEq + Debug> Data for T {}

/// The family of `f32` and `f64`.
pub enum Floats {}

mod sealed {
    pub trait Sealed {}
}

/// A number or a vector, which the `generic` option may list.
pub trait Choice: Data + Default + sealed::Sealed {
    /// [`Floats`], or else the type itself.
    type __Family;
    /// Whether it is `f64`.
    const __IS_DOUBLE: bool = false;
    /// `Double` for `f64`, and `Other` for any other type.
    type __IfDouble<Double: Data, Other: Data>: Data;
}

/// Each row is an associated type, and the number of its lanes.
macro_rules! scalar_choice {
    ($($name:ident $lanes:literal),*) => {
        /// A choice that has vectors.
        pub trait ScalarChoice: Choice {$(
            #[doc = concat!("Its vector of ", $lanes, " lanes.")]
            type $name: Data
                + Default
                + From<[Self; $lanes]>
                + std::ops::DerefMut<Target = [Self; $lanes]>;
        )*}
    };
}

scalar_choice!(__Lanes2 2, __Lanes3 3, __Lanes4 4, __Lanes8 8, __Lanes16 16);

macro_rules! scalars {
    ($($scalar:ident: $v2:ident $v3:ident $v4:ident $v8:ident $v16:ident;)*) => {$(
        impl sealed::Sealed for $scalar {}

        impl ScalarChoice for $scalar {
            type __Lanes2 = $v2;
            type __Lanes3 = $v3;
            type __Lanes4 = $v4;
            type __Lanes8 = $v8;
            type __Lanes16 = $v16;
        }
    )*};
}

scalars! {
    i8: Char2 Char3 Char4 Char8 Char16;
    u8: Uchar2 Uchar3 Uchar4 Uchar8 Uchar16;
    i16: Short2 Short3 Short4 Short8 Short16;
    u16: Ushort2 Ushort3 Ushort4 Ushort8 Ushort16;
    i32: Int2 Int3 Int4 Int8 Int16;
    u32: Uint2 Uint3 Uint4 Uint8 Uint16;
    i64: Long2 Long3 Long4 Long8 Long16;
    u64: Ulong2 Ulong3 Ulong4 Ulong8 Ulong16;
    Half: Half2 Half3 Half4 Half8 Half16;
    f32: Float2 Float3 Float4 Float8 Float16;
    f64: Double2 Double3 Double4 Double8 Double16;
}

macro_rules! families_of_one {
    ($($scalar:ident)*) => {$(
        impl Choice for $scalar {
            type __Family = Self;
            type __IfDouble<Double: Data, Other: Data> = Other;
        }
    )*};
}

families_of_one!(i8 u8 i16 u16 i32 u32 i64 u64 Half);

impl<V: marker::Vector> sealed::Sealed for V {}

impl<V: marker::Vector + Data + Default> Choice for V {
    type __Family = Self;
    type __IfDouble<Double: Data, Other: Data> = Other;
}

impl Choice for f32 {
    type __Family = Floats;
    type __IfDouble<Double: Data, Other: Data> = Other;
}

impl Choice for f64 {
    type __Family = Floats;
    const __IS_DOUBLE: bool = true;
    type __IfDouble<Double: Data, Other: Data> = Double;
}
