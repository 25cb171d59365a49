//! Ranges of integers, and arithmetic that gives a range holding every possible result.

/// The integers from `lo` to `hi`. There are none if `lo` is the greater, and the ends of `i128` stand for no end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub(super) lo: i128,
    pub(super) hi: i128,
}

impl Span {
    /// Also the result of whatever overflows `i128` or divides by zero.
    pub(super) const ALL: Self = Self::new(i128::MIN, i128::MAX);
    pub(super) const NONE: Self = Self::new(1, 0);
    pub(super) const FALSE: Self = Self::point(0);
    pub(super) const TRUE: Self = Self::point(1);

    pub(super) const fn new(lo: i128, hi: i128) -> Self {
        Self { lo, hi }
    }

    pub(super) const fn point(value: i128) -> Self {
        Self::new(value, value)
    }

    pub(super) fn at_least(lo: i128) -> Self {
        Self::new(lo, i128::MAX)
    }

    pub(super) fn at_most(hi: i128) -> Self {
        Self::new(i128::MIN, hi)
    }

    fn is_endless(self) -> bool {
        self.lo == i128::MIN || self.hi == i128::MAX
    }

    fn checked(lo: Option<i128>, hi: Option<i128>) -> Self {
        lo.zip(hi).map_or(Self::ALL, |(lo, hi)| Self::new(lo, hi))
    }

    pub(super) fn is_empty(self) -> bool {
        self.lo > self.hi
    }

    pub(super) fn value(self) -> Option<i128> {
        (self.lo == self.hi).then_some(self.lo)
    }

    pub(super) fn lies_in(self, other: Self) -> bool {
        other.lo <= self.lo && self.hi <= other.hi
    }

    pub(super) fn meet(self, other: Self) -> Self {
        Self::new(self.lo.max(other.lo), self.hi.min(other.hi))
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self::new(self.lo.min(other.lo), self.hi.max(other.hi))
    }

    pub(super) fn add(self, other: Self) -> Self {
        if self.is_endless() || other.is_endless() {
            return Self::ALL;
        }
        Self::checked(self.lo.checked_add(other.lo), self.hi.checked_add(other.hi))
    }

    pub(super) fn sub(self, other: Self) -> Self {
        if other.is_endless() {
            Self::ALL
        } else {
            self.add(Self::new(-other.hi, -other.lo))
        }
    }

    /// For an operation that is monotonic in each operand.
    #[inline]
    fn corners(self, other: Self, apply: impl Fn(i128, i128) -> Option<i128>) -> Self {
        if self.is_endless() || other.is_endless() {
            return Self::ALL;
        }
        let at = |a, b| apply(a, b).map_or(Self::ALL, Self::point);
        let edge = |b| at(self.lo, b).join(at(self.hi, b));
        if other.lo == other.hi {
            edge(other.lo)
        } else {
            edge(other.lo).join(edge(other.hi))
        }
    }

    pub(super) fn mul(self, other: Self) -> Self {
        self.corners(other, |a, b| match (i64::try_from(a), i64::try_from(b)) {
            (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
            _ => a.checked_mul(b),
        })
    }

    fn has_zero(self) -> bool {
        Self::FALSE.lies_in(self)
    }

    pub(super) fn div(self, other: Self) -> Self {
        if other.has_zero() {
            Self::ALL
        } else {
            self.corners(other, i128::checked_div)
        }
    }

    pub(super) fn rem(self, other: Self) -> Self {
        if other.has_zero() || other.is_endless() {
            return Self::ALL;
        }
        if let (Some(_), Some(quotient)) = (other.value(), self.div(other).value()) {
            return self.sub(other.mul(Self::point(quotient)));
        }
        let most = other.lo.abs().max(other.hi.abs()) - 1;
        Self::new(-most, most).meet(self.join(Self::FALSE))
    }

    pub(super) fn shift(self, count: Self, apply: fn(i128, i128) -> Option<i128>) -> Self {
        if count.lies_in(Self::new(0, 126)) {
            self.corners(count, apply)
        } else {
            Self::ALL
        }
    }

    pub(super) fn and(self, other: Self) -> Self {
        match (self.value(), other.value()) {
            (Some(a), Some(b)) => Self::point(a & b),
            _ if self.lo < 0 && other.lo < 0 => Self::ALL,
            _ if self.lo < 0 => Self::new(0, other.hi),
            _ if other.lo < 0 => Self::new(0, self.hi),
            _ => Self::new(0, self.hi.min(other.hi)),
        }
    }

    /// `|` or `^`, which set no bit above those of their operands.
    pub(super) fn mix_bits(self, other: Self, apply: fn(i128, i128) -> i128) -> Self {
        match (self.value(), other.value()) {
            (Some(a), Some(b)) => Self::point(apply(a, b)),
            _ if self.lo < 0 || other.lo < 0 => Self::ALL,
            _ => {
                let ones = i128::MAX >> ((self.hi | other.hi).leading_zeros() - 1);
                Self::new(0, ones.min(self.hi.saturating_add(other.hi)))
            }
        }
    }

    /// A condition that holds always, never or sometimes.
    pub(super) fn truth(always: bool, never: bool) -> Self {
        Self::new(always.into(), (!never).into())
    }

    /// Each value modulo the size of `period`, counted from its start.
    #[inline]
    pub(super) fn wrap(self, period: Self) -> Self {
        if self.lies_in(period) {
            return self;
        }
        let start = period.reduce(self.lo);
        let moved = Self::checked(
            Some(start),
            self.hi
                .checked_sub(self.lo)
                .and_then(|n| n.checked_add(start)),
        );
        if moved.lies_in(period) { moved } else { period }
    }

    fn reduce(self, value: i128) -> i128 {
        let size = self.hi - self.lo + 1;
        (value.rem_euclid(size) - self.lo).rem_euclid(size) + self.lo
    }

    /// From the first to the last of its values that `wrap` takes into `result`, a part of `period`.
    pub(super) fn wrapping_to(self, result: Self, period: Self) -> Self {
        if self.lies_in(period) {
            return result;
        } else if self.is_endless() {
            return self;
        }
        let (size, first, last) = (
            period.hi - period.lo + 1,
            period.reduce(self.lo),
            period.reduce(self.hi),
        );
        let up = if first > result.hi {
            result.lo + size - first
        } else {
            (result.lo - first).max(0)
        };
        let down = if last < result.lo {
            last + size - result.hi
        } else {
            (last - result.hi).max(0)
        };
        Self::new(self.lo.saturating_add(up), self.hi.saturating_sub(down))
    }

    /// The numbers whose product with some `factor` lies in `self`.
    pub(super) fn cofactors(self, factor: Self) -> Self {
        if factor.lo < 1 || factor.is_endless() || self.is_endless() {
            return Self::ALL;
        }
        let ceiling = |by: i128| self.lo.div_euclid(by) + i128::from(self.lo.rem_euclid(by) != 0);
        let floor = |by: i128| self.hi.div_euclid(by);
        Self::new(
            ceiling(factor.lo).min(ceiling(factor.hi)),
            floor(factor.lo).max(floor(factor.hi)),
        )
    }

    /// What is left without `other`, as far as a span can say.
    pub(super) fn without(self, other: Self) -> Self {
        let trim = |end: i128| i128::from(other.value() == Some(end));
        Self::new(
            self.lo.saturating_add(trim(self.lo)),
            self.hi.saturating_sub(trim(self.hi)),
        )
    }
}
