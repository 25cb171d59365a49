//! The low bits that a step has in every work-item, which decide whether an address is aligned.

use super::formula::{MOST_STEPS, Step, StepIndex};
use crate::integer::operation::Operation;
use crate::integer::span::Span;

/// The lowest `count` bits of a number are those of `bits`.
#[derive(Clone, Copy, Default)]
struct LowBits {
    count: u32,
    bits: u32,
}

impl LowBits {
    /// How many of the lowest bits are known to be zero.
    fn zeros(self) -> u32 {
        self.bits.trailing_zeros().min(self.count)
    }

    fn combined(self, other: Self, bits: u32) -> Self {
        let count = self.count.min(other.count);
        Self { count, bits }
    }

    fn times(self, other: Self) -> Self {
        let count = (self.count + other.zeros()).min(other.count + self.zeros());
        Self {
            count: count.min(u32::BITS),
            bits: self.bits.wrapping_mul(other.bits),
        }
    }

    fn apply(self, operation: Operation, other: Self) -> Self {
        match operation {
            Operation::Add => self.combined(other, self.bits.wrapping_add(other.bits)),
            Operation::Sub => self.combined(other, self.bits.wrapping_sub(other.bits)),
            Operation::Or => self.combined(other, self.bits | other.bits),
            Operation::Xor => self.combined(other, self.bits ^ other.bits),
            Operation::And => {
                let both = self.combined(other, self.bits & other.bits);
                let count = both.count.max(self.zeros()).max(other.zeros());
                Self { count, ..both }
            }
            Operation::Mul => self.times(other),
            Operation::Min | Operation::Max => self.or_else(other),
            _ => Self::default(),
        }
    }

    /// What a number has that is either `self` or `other`.
    fn or_else(self, other: Self) -> Self {
        let common = (self.bits ^ other.bits).trailing_zeros();
        self.truncated(common.min(other.count))
    }

    fn truncated(self, count: u32) -> Self {
        let count = self.count.min(count);
        Self { count, ..self }
    }
}

/// Whether step `target`, which is less than `alignment`, is 0 in every work-item.
pub(super) fn is_zero(steps: &[Step], spans: &[Span], target: StepIndex, alignment: i128) -> bool {
    let mut known = [LowBits::default(); MOST_STEPS];
    for at in 0..=target {
        known[at] = match (spans[at].value(), steps[at]) {
            (Some(value), _) => LowBits {
                count: u32::BITS,
                bits: value as u32,
            },
            (_, Step::Binary(Operation::Shl, value, count)) => known[value].times(LowBits {
                count: spans[count].low.clamp(0, u32::BITS.into()) as u32,
                bits: 0,
            }),
            (_, Step::Binary(operation, left, right)) => known[left].apply(operation, known[right]),
            (_, Step::Select(test, first, second)) => match spans[test] {
                Span::TRUE => known[first],
                Span::FALSE => known[second],
                _ => known[first].or_else(known[second]),
            },
            (_, Step::Wrap(value, period)) => {
                known[value].truncated((period.high - period.low + 1).trailing_zeros())
            }
            (_, Step::Fit(value, _)) => known[value],
            _ => LowBits::default(),
        };
    }
    1 << known[target].zeros() >= alignment
}
