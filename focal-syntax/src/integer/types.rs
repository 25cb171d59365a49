//! The ranges of C's integer types, and the conversions between them.

use super::span::Span;
use crate::model::Scalar;

/// The values of an integer type.
pub(crate) fn range(scalar: Scalar) -> Span {
    let count = 1 << (scalar.size() * 8);
    match scalar {
        Scalar::Bool => Span::CONDITION,
        _ if scalar.is_signed() => Span::new(-(count >> 1), (count >> 1) - 1),
        _ => Span::new(0, count - 1),
    }
}

/// `value`, converted to an integer type.
pub(crate) fn wrap(value: i128, scalar: Scalar) -> i128 {
    match scalar {
        Scalar::Bool => (value != 0).into(),
        Scalar::Char => (value as i8).into(),
        Scalar::UChar => (value as u8).into(),
        Scalar::Short => (value as i16).into(),
        Scalar::UShort => (value as u16).into(),
        Scalar::Int => (value as i32).into(),
        Scalar::UInt => (value as u32).into(),
        Scalar::Long => (value as i64).into(),
        _ => (value as u64).into(),
    }
}

/// The type that an operand has after C's integer promotion.
pub(crate) fn promoted(scalar: Scalar) -> Scalar {
    common_type(scalar, scalar)
}

/// The type that both operands of a binary operator are converted to.
pub(crate) fn common_type(left: Scalar, right: Scalar) -> Scalar {
    // The variants of `Scalar` are in the order of their rank. Comparing them as numbers is much
    // faster than `Ord::max` in an unoptimised build.
    let higher = if left as u8 > right as u8 {
        left
    } else {
        right
    };
    if higher as u8 > Scalar::Int as u8 {
        higher
    } else {
        Scalar::Int
    }
}
