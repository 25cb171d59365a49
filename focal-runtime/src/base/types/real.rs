//! The one bound for Rust that is generic over `f32` and `f64`.

use std::fmt::{Display, LowerExp};
use std::iter::{Product, Sum};
use std::ops;

use super::choice::{Choice, Data, Floats, ScalarChoice};

/// Declares the vector of `$lanes` lanes in [`Real`].
macro_rules! vector_type {
    ($name:ident, $lanes:literal) => {
        #[doc = concat!("`Float", $lanes, "` or `Double", $lanes, "`.")]
        type $name: Data
            + Default
            + From<[Self; $lanes]>
            + From<Self>
            + ops::DerefMut<Target = [Self; $lanes]>
            + ops::Neg<Output = Self::$name>
            + Operators<Self::$name>
            + Operators<Self>;
    };
}

/// `f32` or `f64`. This one bound calls the kernels of every module that is generic over both.
///
/// ```
/// use focal_runtime::Real;
///
/// fn length<R: Real>(v: R::Vector3) -> R {
///     (v * v).iter().copied().sum::<R>().sqrt()
/// }
///
/// assert_eq!(length::<f32>([2.0, 3.0, 6.0].into()), 7.0);
/// ```
///
/// With the bound `R: Real`, these work as they do on `f32`:
///
/// | Kind | What |
/// |---|---|
/// | Operators | `+`, `-`, `*`, `/` and their assignments, negation and comparison |
/// | Traits | [`ClType`](crate::ClType), `Default`, `Debug`, `Display`, `LowerExp`, `Sum`, `Product` |
/// | Conversions | `R::from_f64(x)`, which rounds, `x.to_f64()`, and `From<f32>` |
/// | Constants | `R::ZERO`, `ONE`, `PI`, `EPSILON`, `MIN`, `MAX`, `INFINITY`, `NAN` |
/// | Functions | `abs`, `sqrt`, `exp`, `ln`, `sin`, `cos`, `tan`, `tanh`, `floor`, `ceil`, `round` |
/// | | `min`, `max`, `powf`, `powi`, `atan2`, `hypot`, `mul_add`, `is_nan`, `is_finite` |
///
/// The vectors have the same operators, with a vector or an `R` on the right.
///
/// The trait is sealed. Importing it adds no method to `f32` and `f64` themselves, so it can't
/// clash with another numeric trait there.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither `f32` nor `f64`")]
pub trait Real:
    Arithmetic
    + Choice<__Family = Floats>
    + ScalarChoice<
        __Lanes2 = <Self as Real>::Vector2,
        __Lanes3 = <Self as Real>::Vector3,
        __Lanes4 = <Self as Real>::Vector4,
        __Lanes8 = <Self as Real>::Vector8,
        __Lanes16 = <Self as Real>::Vector16,
    >
{
    vector_type!(Vector2, 2);
    vector_type!(Vector3, 3);
    vector_type!(Vector4, 4);
    vector_type!(Vector8, 8);
    vector_type!(Vector16, 16);
}

/// The four operators and their assignments, with `Right` on the right.
pub trait Operators<Right>:
    Sized
    + ops::Add<Right, Output = Self>
    + ops::Sub<Right, Output = Self>
    + ops::Mul<Right, Output = Self>
    + ops::Div<Right, Output = Self>
    + ops::AddAssign<Right>
    + ops::SubAssign<Right>
    + ops::MulAssign<Right>
    + ops::DivAssign<Right>
{
}

impl<Left, Right> Operators<Right> for Left where
    Left: ops::Add<Right, Output = Self>
        + ops::Sub<Right, Output = Self>
        + ops::Mul<Right, Output = Self>
        + ops::Div<Right, Output = Self>
        + ops::AddAssign<Right>
        + ops::SubAssign<Right>
        + ops::MulAssign<Right>
        + ops::DivAssign<Right>
{
}

/// Declares [`Arithmetic`], and implements it with the constants and functions that `f32` and `f64`
/// have under the same names.
macro_rules! arithmetic {
    ($($constant:ident)*; $($function:ident($($name:ident: $ty:ty),*) -> $output:ty;)*) => {
        /// The constants and functions of [`Real`].
        ///
        /// A bound brings them into scope, but an import of `Real` does not. So a program that
        /// imports `focal_runtime::*` still finds another trait's `to_f64` on an `f32`.
        pub trait Arithmetic:
            Copy
            + Operators<Self>
            + ops::Neg<Output = Self>
            + PartialOrd
            + Display
            + LowerExp
            + From<f32>
            + Sum
            + for<'a> Sum<&'a Self>
            + Product
        {
            const ZERO: Self;
            const ONE: Self;
            const PI: Self;
            $(const $constant: Self;)*

            fn from_f64(value: f64) -> Self;
            fn to_f64(self) -> f64;
            $(fn $function(self, $($name: $ty),*) -> $output;)*
        }

        real!(f32: $($constant)*; $($function($($name: $ty),*) -> $output;)*);
        real!(f64: $($constant)*; $($function($($name: $ty),*) -> $output;)*);
    };
}

macro_rules! real {
    (
        $float:ident: $($constant:ident)*;
        $($function:ident($($name:ident: $ty:ty),*) -> $output:ty;)*
    ) => {
        impl Real for $float {
            type Vector2 = <Self as ScalarChoice>::__Lanes2;
            type Vector3 = <Self as ScalarChoice>::__Lanes3;
            type Vector4 = <Self as ScalarChoice>::__Lanes4;
            type Vector8 = <Self as ScalarChoice>::__Lanes8;
            type Vector16 = <Self as ScalarChoice>::__Lanes16;
        }

        impl Arithmetic for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const PI: Self = std::$float::consts::PI;
            $(const $constant: Self = $float::$constant;)*

            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }

            $(
                #[inline]
                fn $function(self, $($name: $ty),*) -> $output {
                    $float::$function(self, $($name),*)
                }
            )*
        }
    };
}

arithmetic! {
    EPSILON MIN MAX INFINITY NAN;
    abs() -> Self;
    sqrt() -> Self;
    exp() -> Self;
    ln() -> Self;
    sin() -> Self;
    cos() -> Self;
    tan() -> Self;
    tanh() -> Self;
    floor() -> Self;
    ceil() -> Self;
    round() -> Self;
    min(other: Self) -> Self;
    max(other: Self) -> Self;
    powf(exponent: Self) -> Self;
    powi(exponent: i32) -> Self;
    atan2(other: Self) -> Self;
    hypot(other: Self) -> Self;
    mul_add(factor: Self, term: Self) -> Self;
    is_nan() -> bool;
    is_finite() -> bool;
}
