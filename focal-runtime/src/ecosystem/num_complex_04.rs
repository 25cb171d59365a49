//! `Complex<f32>` and `Complex<f64>` of `num-complex` 0.4, to and from `float2` and `double2`.
//! Needs the feature `num-complex-04`.
//!
//! The real part is the first lane, `x`, and the imaginary part is `y`. Transfers use the host's
//! slice as it is, with no copy in between. A single value converts with `From`.
//!
//! A vector's `*` and `/` work lane by lane, even with a `Complex` on the right. For complex
//! arithmetic, convert the vector first.
//!
//! ```
//! use focal_runtime::num_complex_04::{ComplexTransfers, FromComplex};
//! use focal_runtime::{Buffer, Context, Float2};
//! use num_complex::Complex;
//!
//! let q = Context::new()?.queue();
//! let signal = [Complex::new(1.0, 2.0), Complex::new(3.0, 4.0)];
//! let on_device = Buffer::<Float2>::from_complex(&q, &signal)?;
//! assert_eq!(on_device.to_complex_vec(&q)?, signal);
//! assert_eq!(on_device.get(&q, 1)?, Float2::from(signal[1]));
//! # Ok::<(), focal_runtime::Error>(())
//! ```

use num_complex::Complex;

use crate::api::{Buffer, Queue};
use crate::base::access::Access;
use crate::base::error::Result;
use crate::base::sizes::host_vec;
use crate::base::types::vector::{Double2, Float2};
use crate::engine::Initial;

mod sealed {
    pub trait Sealed {}

    impl<T, A> Sealed for super::Buffer<T, A> {}
}

/// Makes a [`Buffer`] of [`Float2`] or [`Double2`] from complex numbers whose parts are `T`.
pub trait FromComplex<T>: sealed::Sealed + Sized {
    /// A buffer holding a copy of `data`.
    fn from_complex(q: &Queue, data: &[Complex<T>]) -> Result<Self>;
}

/// Blocking transfers between a [`Buffer`] of [`Float2`] or [`Double2`] and just as many complex
/// numbers, whose parts are `T`.
pub trait ComplexTransfers<T>: sealed::Sealed {
    /// Replaces the buffer's elements with `data`.
    fn write_complex(&self, q: &Queue, data: &[Complex<T>]) -> Result<()>;

    /// Waits for the elements, and copies them into `out`.
    fn read_complex(&self, q: &Queue, out: &mut [Complex<T>]) -> Result<()>;

    /// Waits for the elements, and returns them.
    fn to_complex_vec(&self, q: &Queue) -> Result<Vec<Complex<T>>>;
}

/// A `Complex` has the bytes of a vector but less alignment, so a slice of them can't be cast to
/// vectors. The transfers see both ends as arrays of two parts instead.
macro_rules! conversions {
    ($vector:ty, $part:ty) => {
        impl From<Complex<$part>> for $vector {
            #[inline]
            fn from(number: Complex<$part>) -> Self {
                Self::new([number.re, number.im])
            }
        }

        impl From<$vector> for Complex<$part> {
            #[inline]
            fn from(vector: $vector) -> Self {
                let [re, im] = vector.to_array();
                Self::new(re, im)
            }
        }

        impl FromComplex<$part> for Buffer<$vector> {
            fn from_complex(q: &Queue, data: &[Complex<$part>]) -> Result<Self> {
                Self::allocate(q, data.len(), Initial::Data(bytemuck::cast_slice(data)))
            }
        }

        impl<A: Access> ComplexTransfers<$part> for Buffer<$vector, A> {
            fn write_complex(&self, q: &Queue, data: &[Complex<$part>]) -> Result<()> {
                let pairs = self.cast::<[$part; 2]>()?;
                pairs.write(q, bytemuck::cast_slice(data))
            }

            fn read_complex(&self, q: &Queue, out: &mut [Complex<$part>]) -> Result<()> {
                let pairs = self.cast::<[$part; 2]>()?;
                pairs.read(q, bytemuck::cast_slice_mut(out))
            }

            fn to_complex_vec(&self, q: &Queue) -> Result<Vec<Complex<$part>>> {
                let mut out = host_vec(self.len())?;
                self.read_complex(q, &mut out)?;
                Ok(out)
            }
        }
    };
}

conversions!(Float2, f32);
conversions!(Double2, f64);
