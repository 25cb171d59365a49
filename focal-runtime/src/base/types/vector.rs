//! OpenCL C's vectors, from `Char2` to `Double16`.

use std::{fmt, ops};

use super::cl_type::{CType, ClType};
use super::scalar::Half;

pub(super) mod marker {
    /// One of the vectors. What is implemented for all at once costs the build less.
    pub trait Vector {}
}

/// Arithmetic on one lane, as a device does it.
trait Lane: Copy {
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn neg(self) -> Self;
}

macro_rules! lanes {
    ($($lane:ty),* => $add:path, $sub:path, $mul:path, $div:path, $neg:path) => {$(
        impl Lane for $lane {
            #[inline]
            fn add(self, other: Self) -> Self {
                $add(self, other)
            }
            #[inline]
            fn sub(self, other: Self) -> Self {
                $sub(self, other)
            }
            #[inline]
            fn mul(self, other: Self) -> Self {
                $mul(self, other)
            }
            #[inline]
            fn div(self, other: Self) -> Self {
                $div(self, other)
            }
            #[inline]
            fn neg(self) -> Self {
                $neg(self)
            }
        }
    )*};
}

lanes!(f32, f64 => ops::Add::add, ops::Sub::sub, ops::Mul::mul, ops::Div::div, ops::Neg::neg);
lanes!(i8, u8, i16, u16, i32, u32, i64, u64 =>
    Self::wrapping_add, Self::wrapping_sub, Self::wrapping_mul, Self::wrapping_div,
    Self::wrapping_neg);

#[inline]
fn combine<T: Copy, const N: usize>(
    left: &mut [T; N],
    right: [T; N],
    operation: impl Fn(T, T) -> T,
) {
    for (left, right) in left.iter_mut().zip(right) {
        *left = operation(*left, right);
    }
}

/// One impl over `Into` serves vectors, arrays and scalars on the right, which keeps the build
/// short.
macro_rules! operator {
    ($name:ident, $lane:ty, $Op:ident $op:ident, $OpAssign:ident $op_assign:ident) => {
        impl<R: Into<Self>> ops::$OpAssign<R> for $name {
            #[inline]
            fn $op_assign(&mut self, other: R) {
                combine(&mut self.lanes, other.into().lanes, <$lane as Lane>::$op);
            }
        }

        impl<R: Into<Self>> ops::$Op<R> for $name {
            type Output = Self;
            #[inline]
            fn $op(mut self, other: R) -> Self {
                <Self as ops::$OpAssign<R>>::$op_assign(&mut self, other);
                self
            }
        }

        impl ops::$Op<$name> for $lane {
            type Output = $name;
            #[inline]
            fn $op(self, other: $name) -> $name {
                <$name as ops::$Op<$name>>::$op($name::splat(self), other)
            }
        }
    };
}

macro_rules! arithmetic {
    ($name:ident, Half) => {};
    ($name:ident, $lane:ident) => {
        operator!($name, $lane, Add add, AddAssign add_assign);
        operator!($name, $lane, Sub sub, SubAssign sub_assign);
        operator!($name, $lane, Mul mul, MulAssign mul_assign);
        operator!($name, $lane, Div div, DivAssign div_assign);

        impl ops::Neg for $name {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self::new(self.lanes.map(<$lane as Lane>::neg))
            }
        }
    };
}

macro_rules! vector {
    ($name:ident, $c:literal, $lane:ident, $n:literal + $unused:literal, $size:literal) => {
        #[doc = concat!("OpenCL C's `", $c, $n, "`:")]
        #[doc = concat!($n, " lanes of [`", stringify!($lane), "`], in ", $size, " bytes.")]
        ///
        /// It converts to and from an array, and dereferences to one for indexing and iteration.
        /// Except on `half` lanes, `+`, `-`, `*` and `/` work lane by lane, with a vector or a
        /// scalar on either side. Integer lanes wrap, and panic if divided by zero.
        #[derive(Clone, Copy)]
        #[repr(C, align($size))]
        pub struct $name {
            lanes: [$lane; $n],
            unused: [$lane; $unused],
        }

        const _: () = assert!(size_of::<$name>() == size_of::<[$lane; $n + $unused]>());

        impl marker::Vector for $name {}

        arithmetic!($name, $lane);

        impl $name {
            /// The vector with these lanes.
            #[inline]
            pub const fn new(lanes: [$lane; $n]) -> Self {
                Self {
                    lanes,
                    unused: [zero!($lane); $unused],
                }
            }

            /// The vector with `value` in every lane.
            #[inline]
            pub const fn splat(value: $lane) -> Self {
                Self::new([value; $n])
            }

            /// Its lanes.
            #[inline]
            pub const fn to_array(self) -> [$lane; $n] {
                self.lanes
            }
        }

        // SAFETY: the type has the layout of the OpenCL C type that is named.
        #[allow(unsafe_code)]
        #[diagnostic::do_not_recommend]
        unsafe impl ClType for $name {
            const C_TYPE: CType = CType::Builtin(concat!($c, $n));
        }

        impl Default for $name {
            #[inline]
            fn default() -> Self {
                Self::splat(zero!($lane))
            }
        }

        impl From<[$lane; $n]> for $name {
            #[inline]
            fn from(lanes: [$lane; $n]) -> Self {
                Self::new(lanes)
            }
        }

        impl From<$lane> for $name {
            #[inline]
            fn from(value: $lane) -> Self {
                Self::splat(value)
            }
        }

        impl From<$name> for [$lane; $n] {
            #[inline]
            fn from(vector: $name) -> Self {
                vector.lanes
            }
        }

        impl ops::Deref for $name {
            type Target = [$lane; $n];
            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.lanes
            }
        }

        impl ops::DerefMut for $name {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.lanes
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.lanes == other.lanes
            }
        }

        impl fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                debug(stringify!($name), &self.lanes, f)
            }
        }
    };
}

macro_rules! zero {
    (Half) => {
        Half::from_bits(0)
    };
    ($lane:ident) => {
        0_u8 as $lane
    };
}

fn debug(name: &str, lanes: &dyn fmt::Debug, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.debug_tuple(name).field(lanes).finish()
}

/// Each row has a lane's C and Rust type, the five vectors, and the sizes of those with 2, 4, 8 and
/// 16 lanes. A vector of 3 has the size of one of 4.
macro_rules! vectors {
    ($(
        $c:literal $lane:ident: $v2:ident $v3:ident $v4:ident $v8:ident $v16:ident,
        $s2:literal $s4:literal $s8:literal $s16:literal;
    )*) => {$(
        vector!($v2, $c, $lane, 2 + 0, $s2);
        vector!($v3, $c, $lane, 3 + 1, $s4);
        vector!($v4, $c, $lane, 4 + 0, $s4);
        vector!($v8, $c, $lane, 8 + 0, $s8);
        vector!($v16, $c, $lane, 16 + 0, $s16);
    )*};
}

vectors! {
    "char" i8: Char2 Char3 Char4 Char8 Char16, 2 4 8 16;
    "uchar" u8: Uchar2 Uchar3 Uchar4 Uchar8 Uchar16, 2 4 8 16;
    "short" i16: Short2 Short3 Short4 Short8 Short16, 4 8 16 32;
    "ushort" u16: Ushort2 Ushort3 Ushort4 Ushort8 Ushort16, 4 8 16 32;
    "int" i32: Int2 Int3 Int4 Int8 Int16, 8 16 32 64;
    "uint" u32: Uint2 Uint3 Uint4 Uint8 Uint16, 8 16 32 64;
    "long" i64: Long2 Long3 Long4 Long8 Long16, 16 32 64 128;
    "ulong" u64: Ulong2 Ulong3 Ulong4 Ulong8 Ulong16, 16 32 64 128;
    "half" Half: Half2 Half3 Half4 Half8 Half16, 4 8 16 32;
    "float" f32: Float2 Float3 Float4 Float8 Float16, 8 16 32 64;
    "double" f64: Double2 Double3 Double4 Double8 Double16, 16 32 64 128;
}
