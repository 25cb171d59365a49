//! The constants that take a float to its bin, which is `(x - origin) * factor`, rounded down.
//!
//! Each device rounds those two operations in the same way, and can't fuse them. Devices differ only
//! in whether they flush denormals, so no denormal may decide a bin.

use crate::format::Format;

/// The floats are given as their bits.
pub(crate) struct Scale {
    /// For a range with a tiny or a huge bound: the power of two by which each element is multiplied
    /// first. It takes the larger bound to between 1 and 2.
    pub(crate) shift: Option<i32>,
    pub(crate) origin: u64,
    pub(crate) factor: u64,
}

impl Scale {
    /// The bounds are finite, and in order.
    pub(crate) fn new(format: Format, low: f64, high: f64, bins: usize) -> Self {
        let reach = low.abs().max(high.abs());
        let shift =
            (!is_moderate(low) || !is_moderate(high) || low == high).then(|| -exponent_of(reach));
        let [low, high] =
            [low, high].map(|bound| shift.map_or(bound, |by| format.shifted(bound, by)));
        if low == high {
            // The one value lies on every edge. From here, it is beyond the last.
            return Self {
                shift,
                origin: format.bits(-3.0),
                factor: format.bits(bins as f64),
            };
        }

        // Each step errs upwards, so that a value on an edge never falls short of its bin.
        let (width, error) = difference(high, low);
        let width = if error < 0.0 {
            width.next_down()
        } else {
            width
        };
        let mut factor = bins as f64 / width;
        if factor.mul_add(width, -(bins as f64)) < 0.0 {
            factor = factor.next_up();
        }
        let is_rounded_down = format.value(format.bits(factor)) < factor;
        // An edge that is a float lies `k * width / bins` from `low`. That has at most these bits.
        let edge_bits = significant_bits(width) + bins.trailing_zeros();
        let edges_are_exact = low == 0.0 || (error == 0.0 && edge_bits <= format.digits());
        Self {
            shift,
            origin: format.bits(low),
            factor: format.bits(factor) + u64::from(is_rounded_down) + u64::from(!edges_are_exact),
        }
    }
}

/// Between such bounds nothing overflows, and a denormal element is as good as zero.
fn is_moderate(bound: f64) -> bool {
    exponent_of(bound).abs() <= 60
}

/// The power of two of the leading bit, or 0 for zero.
fn exponent_of(value: f64) -> i32 {
    match value.abs().to_bits() {
        0 => 0,
        bits if value.is_subnormal() => bits.ilog2() as i32 - 1074,
        bits => (bits >> 52) as i32 - 1023,
    }
}

fn significant_bits(normal: f64) -> u32 {
    f64::MANTISSA_DIGITS - (normal.to_bits() | 1 << 52).trailing_zeros()
}

/// The rounded difference, and what it lacks of the true one. This is Knuth's two-sum.
fn difference(high: f64, low: f64) -> (f64, f64) {
    let rounded = high - low;
    let low_part = high - rounded;
    let high_part = rounded + low_part;
    (rounded, (high - high_part) + (low_part - low))
}
