//! Ranges of integers, and arithmetic that gives a range with every possible result.
//!
//! The functions are `#[inline]` because another crate calls them for each launch.

use super::operation::{LARGEST_SHIFT, Operation};

/// The integers from `low` to `high`. It is empty if `low` is the greater.
///
/// An end at a limit of `i128` means that the span has no end on that side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub(crate) low: i128,
    pub(crate) high: i128,
}

impl Span {
    /// Every integer. It is also the result of whatever overflows `i128` or divides by zero.
    pub(crate) const ALL: Self = Self::new(i128::MIN, i128::MAX);
    pub(crate) const NONE: Self = Self::new(1, 0);
    pub(crate) const FALSE: Self = Self::point(0);
    pub(crate) const TRUE: Self = Self::point(1);
    /// A condition that may hold or not.
    pub(crate) const CONDITION: Self = Self::new(0, 1);
    /// The values of `size_t`.
    pub(crate) const COUNTS: Self = Self::new(0, u64::MAX as i128);
    pub(crate) const POSITIVE_COUNTS: Self = Self::new(1, u64::MAX as i128);

    #[inline]
    pub(crate) const fn new(low: i128, high: i128) -> Self {
        Self { low, high }
    }

    #[inline]
    pub(crate) const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    #[inline]
    pub(crate) fn at_least(low: i128) -> Self {
        Self::new(low, i128::MAX)
    }

    #[inline]
    pub(crate) fn at_most(high: i128) -> Self {
        Self::new(i128::MIN, high)
    }

    /// The span between two ends, each of which is `None` if it overflowed.
    #[inline]
    fn between(low: Option<i128>, high: Option<i128>) -> Self {
        match (low, high) {
            (Some(low), Some(high)) => Self::new(low, high),
            _ => Self::ALL,
        }
    }

    #[inline]
    fn is_endless(self) -> bool {
        self.low == i128::MIN || self.high == i128::MAX
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.low > self.high
    }

    #[inline]
    pub(crate) fn has_zero(self) -> bool {
        self.low <= 0 && 0 <= self.high
    }

    /// Its only value, if it has just one.
    #[inline]
    pub(crate) fn value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    #[inline]
    pub(crate) fn lies_in(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    #[inline]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// The smallest span that holds both.
    #[inline]
    pub(crate) fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The results of `operation` on a value of `self` and a value of `other`.
    #[inline]
    pub(crate) fn apply(self, operation: Operation, other: Self) -> Self {
        match operation {
            Operation::Add => self.add(other),
            Operation::Sub => self.sub(other),
            Operation::Mul => self.mul(other),
            Operation::Div => self.div(other),
            Operation::Rem => self.rem(other),
            Operation::Shl | Operation::Shr => self.shift(operation, other),
            Operation::And | Operation::Or | Operation::Xor => self.bitwise(operation, other),
            Operation::Min => Self::new(self.low.min(other.low), self.high.min(other.high)),
            Operation::Max => Self::new(self.low.max(other.low), self.high.max(other.high)),
            Operation::Less => Self::condition(self.high < other.low, self.low < other.high),
            Operation::Equal => {
                let is_certain = self.low == self.high && self == other;
                Self::condition(is_certain, self.overlaps(other))
            }
        }
    }

    #[inline]
    fn condition(is_certain: bool, is_possible: bool) -> Self {
        Self::new(is_certain.into(), is_possible.into())
    }

    /// The opposite of a condition.
    #[inline]
    pub(crate) fn not(self) -> Self {
        Self::TRUE.sub(self)
    }

    #[inline]
    pub(crate) fn add(self, other: Self) -> Self {
        if self.is_endless() || other.is_endless() {
            return Self::ALL;
        }
        Self::between(
            Operation::Add.apply(self.low, other.low),
            Operation::Add.apply(self.high, other.high),
        )
    }

    #[inline]
    pub(crate) fn sub(self, other: Self) -> Self {
        if self.is_endless() || other.is_endless() {
            return Self::ALL;
        }
        Self::between(
            Operation::Sub.apply(self.low, other.high),
            Operation::Sub.apply(self.high, other.low),
        )
    }

    #[inline]
    pub(crate) fn mul(self, other: Self) -> Self {
        if let Some([low, high, other_low, other_high]) = self.as_counts(other) {
            return Self::new(low * other_low, high * other_high);
        }
        self.at_corners(other, |left, right| Operation::Mul.apply(left, right))
    }

    /// The ends of both spans, if none is negative or has more than 63 bits. That is the usual
    /// case, in which no product overflows and two corners are enough.
    #[inline]
    fn as_counts(self, other: Self) -> Option<[i128; 4]> {
        let ends = [self.low, self.high, other.low, other.high];
        let all_bits = ends[0] | ends[1] | ends[2] | ends[3];
        (all_bits >> 63 == 0).then(|| ends.map(|end| i128::from(end as u64)))
    }

    #[inline]
    fn div(self, other: Self) -> Self {
        if other.has_zero() {
            return Self::ALL;
        }
        self.at_corners(other, |left, right| Operation::Div.apply(left, right))
    }

    #[inline]
    fn rem(self, other: Self) -> Self {
        if other.has_zero() || other.is_endless() {
            return Self::ALL;
        }
        if other.value().is_some()
            && let Some(quotient) = self.div(other).value()
        {
            return self.sub(other.mul(Self::point(quotient)));
        }
        // A remainder is smaller than the divisor, and lies between zero and the dividend.
        let largest = other.low.abs().max(other.high.abs()) - 1;
        Self::new(-largest, largest).intersection(self.hull(Self::point(0)))
    }

    #[inline]
    fn shift(self, operation: Operation, count: Self) -> Self {
        if !count.lies_in(Self::new(0, LARGEST_SHIFT)) {
            return Self::ALL;
        }
        self.at_corners(count, |value, count| operation.apply(value, count))
    }

    /// The results of an operation that is monotonic in each operand, so that the least and the
    /// greatest result come from the ends of the spans.
    #[inline]
    fn at_corners(self, other: Self, apply: impl Fn(i128, i128) -> Option<i128>) -> Self {
        if self.is_endless() || other.is_endless() {
            return Self::ALL;
        }
        let corner = |left, right| apply(left, right).map_or(Self::ALL, Self::point);
        let edge = |right| corner(self.low, right).hull(corner(self.high, right));
        if other.low == other.high {
            edge(other.low)
        } else {
            edge(other.low).hull(edge(other.high))
        }
    }

    #[inline]
    fn bitwise(self, operation: Operation, other: Self) -> Self {
        if let (Some(left), Some(right)) = (self.value(), other.value()) {
            return operation.apply(left, right).map_or(Self::ALL, Self::point);
        }
        if operation == Operation::And {
            // An operand that is not negative can only lose bits.
            let limit = |span: Self| match span.low {
                0.. => Self::new(0, span.high),
                _ => Self::ALL,
            };
            return limit(self).intersection(limit(other));
        }
        if self.low < 0 || other.low < 0 {
            return Self::ALL;
        }
        // `|` and `^` set no bit above those of their operands, and give no more than their sum.
        let unused_bits = (self.high | other.high).leading_zeros();
        let all_ones = i128::MAX >> (unused_bits - 1);
        Self::new(0, all_ones.min(self.high.saturating_add(other.high)))
    }

    /// Its values after each is wrapped into `period`, as C converts to a type with that range.
    #[inline]
    pub(crate) fn wrap(self, period: Self) -> Self {
        if self.lies_in(period) {
            return self;
        }
        let start = period.wrap_value(self.low);
        let width = self.high.checked_sub(self.low);
        let end = width.and_then(|width| width.checked_add(start));
        let moved = Self::between(Some(start), end);
        if moved.lies_in(period) { moved } else { period }
    }

    /// The member of this period that differs from `value` by a multiple of the period's size.
    #[inline]
    fn wrap_value(self, value: i128) -> i128 {
        let size = self.high - self.low + 1;
        if size & (size - 1) == 0 {
            return (value.wrapping_sub(self.low) & (size - 1)) + self.low;
        }
        (value.rem_euclid(size) - self.low).rem_euclid(size) + self.low
    }

    /// From the first to the last of its values that `wrap` takes into `result`, which is a part
    /// of `period`.
    #[inline]
    pub(crate) fn wrapping_to(self, result: Self, period: Self) -> Self {
        if self.lies_in(period) || result.is_empty() {
            return result;
        }
        if self.is_endless() {
            return self;
        }
        let size = period.high - period.low + 1;
        let first = period.wrap_value(self.low);
        let last = period.wrap_value(self.high);
        let skipped_at_start = if first > result.high {
            result.low + size - first
        } else {
            (result.low - first).max(0)
        };
        let skipped_at_end = if last < result.low {
            last + size - result.high
        } else {
            (last - result.high).max(0)
        };
        Self::new(
            self.low.saturating_add(skipped_at_start),
            self.high.saturating_sub(skipped_at_end),
        )
    }

    /// The numbers whose product with some value of `factor` lies in `self`.
    #[inline]
    pub(crate) fn cofactors(self, factor: Self) -> Self {
        if factor.low < 1 || factor.is_endless() || self.is_endless() {
            return Self::ALL;
        }
        let least = |by: i128| -divide_down(-self.low, by);
        let greatest = |by: i128| divide_down(self.high, by);
        if factor.low == factor.high {
            return Self::new(least(factor.low), greatest(factor.low));
        }
        Self::new(
            least(factor.low).min(least(factor.high)),
            greatest(factor.low).max(greatest(factor.high)),
        )
    }

    /// Its values that differ from some value of `other`, as far as a span can express that.
    #[inline]
    pub(crate) fn without(self, other: Self) -> Self {
        let trim = |end: i128| i128::from(other.value() == Some(end));
        Self::new(
            self.low.saturating_add(trim(self.low)),
            self.high.saturating_sub(trim(self.high)),
        )
    }
}

/// The quotient by a positive `divisor`, rounded down.
#[inline]
pub(crate) fn divide_down(value: i128, divisor: i128) -> i128 {
    if divisor & (divisor - 1) == 0 {
        return value >> divisor.trailing_zeros();
    }
    match (i64::try_from(value), i64::try_from(divisor)) {
        (Ok(value), Ok(divisor)) => value.div_euclid(divisor).into(),
        _ => value.div_euclid(divisor),
    }
}
