//! The two formats of floats, for host code that must round as the device does.

use crate::number::Number;

/// The elements' type. The host holds both as `f64`.
#[derive(Clone, Copy)]
pub(crate) enum Format {
    Single,
    Double,
}

impl Format {
    pub(crate) fn of<T: Number>() -> Self {
        match size_of::<T>() {
            4 => Self::Single,
            _ => Self::Double,
        }
    }

    pub(crate) fn value(self, bits: u64) -> f64 {
        match self {
            Self::Single => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    /// The bits of the nearest value.
    pub(crate) fn bits(self, value: f64) -> u64 {
        match self {
            Self::Single => (value as f32).to_bits().into(),
            Self::Double => value.to_bits(),
        }
    }

    pub(crate) fn digits(self) -> u32 {
        match self {
            Self::Single => f32::MANTISSA_DIGITS,
            Self::Double => f64::MANTISSA_DIGITS,
        }
    }

    /// As `shifted` in `bins.h`.
    pub(crate) fn shifted(self, value: f64, shift: i32) -> f64 {
        // The whole power of two may not be an `f64`.
        let product = value * power_of_two(shift / 2) * power_of_two(shift - shift / 2);
        let fraction_bits = u64::from(self.digits() - 1);
        let least = self.value((fraction_bits + 4) << fraction_bits);
        if product.abs() < least { 0.0 } else { product }
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
