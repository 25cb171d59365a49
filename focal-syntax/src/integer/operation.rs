//! Operations on the integers of mathematics, which have no types and don't wrap.

/// The largest count by which a value can be shifted within `i128`.
pub(crate) const LARGEST_SHIFT: i128 = 126;

/// An exact operation on two integers. A comparison gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Add,
    Sub,
    Mul,
    /// Rounds towards zero.
    Div,
    Rem,
    Shl,
    /// Rounds down.
    Shr,
    And,
    Or,
    Xor,
    Min,
    Max,
    Less,
    Equal,
}

impl Operation {
    pub(crate) const ALL: [Self; 14] = [
        Self::Add,
        Self::Sub,
        Self::Mul,
        Self::Div,
        Self::Rem,
        Self::Shl,
        Self::Shr,
        Self::And,
        Self::Or,
        Self::Xor,
        Self::Min,
        Self::Max,
        Self::Less,
        Self::Equal,
    ];

    /// The result, or `None` if it is beyond `i128` or needs a division by zero.
    #[inline]
    pub(crate) fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Sub => left.checked_sub(right),
            Self::Mul => multiply(left, right),
            Self::Div => divide(left, right),
            Self::Rem => left.checked_rem(right),
            Self::Shl | Self::Shr if !(0..=LARGEST_SHIFT).contains(&right) => None,
            Self::Shl => multiply(left, 1 << right),
            Self::Shr => Some(left >> right),
            Self::And => Some(left & right),
            Self::Or => Some(left | right),
            Self::Xor => Some(left ^ right),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Less => Some((left < right).into()),
            Self::Equal => Some((left == right).into()),
        }
    }
}

#[inline]
fn multiply(left: i128, right: i128) -> Option<i128> {
    // Checking a 128-bit product for overflow is slow, and each launch computes some products.
    match (i64::try_from(left), i64::try_from(right)) {
        (Ok(left), Ok(right)) => Some(i128::from(left) * i128::from(right)),
        _ => left.checked_mul(right),
    }
}

#[inline]
fn divide(left: i128, right: i128) -> Option<i128> {
    // A division of 128 bits is slower still.
    match (u64::try_from(left), u64::try_from(right)) {
        (Ok(left), Ok(right)) => left.checked_div(right).map(i128::from),
        _ => left.checked_div(right),
    }
}
