//! Narrows the span of one step by how its operands depend on each other.
//!
//! Spans alone give `m - x` a negative end even where `x <= m` is assumed. Here the step is written
//! as a sum of multiples of other steps, and multiples of what is assumed are added to cancel them.

use super::formula::{MOST_STEPS, Step, StepIndex};
use crate::integer::operation::Operation;
use crate::integer::span::Span;

/// The most different steps in one sum.
const MOST_ADDENDS: usize = 8;
/// The most work of one tightening.
const MOST_WORK: usize = 150;

/// A constant, and a multiple of each of some steps. A step from [`MOST_STEPS`] on stands for the
/// quotient that belongs to the remainder which is that much lower.
#[derive(Clone, Copy, Default)]
struct Sum {
    constant: i64,
    addends: [(u8, i64); MOST_ADDENDS],
    len: usize,
}

impl Sum {
    fn addends(&self) -> &[(u8, i64)] {
        &self.addends[..self.len]
    }

    fn factor_of(&self, step: u8) -> i64 {
        let found = self.addends().iter().find(|addend| addend.0 == step);
        found.map_or(0, |addend| addend.1)
    }

    fn add_number(&mut self, number: i64, factor: i64) -> Option<()> {
        self.constant = self.constant.checked_add(number.checked_mul(factor)?)?;
        Some(())
    }

    fn add_step(&mut self, step: u8, factor: i64) -> Option<()> {
        let known = self.addends().iter().position(|addend| addend.0 == step);
        let at = known.unwrap_or(self.len);
        let addend = self.addends.get_mut(at)?;
        *addend = (step, addend.1.checked_add(factor)?);
        self.len = self.len.max(at + 1);
        Some(())
    }

    fn plus(mut self, other: &Self, factor: i64) -> Option<Self> {
        self.add_number(other.constant, factor)?;
        for &(step, own) in other.addends() {
            self.add_step(step, own.checked_mul(factor)?)?;
        }
        Some(self)
    }
}

struct Relations<'a> {
    steps: &'a [Step],
    spans: &'a [Span],
    work: usize,
}

/// A span for step `at` that is at most as wide as its present one. It is narrowed only at the ends
/// that lie outside `wanted`.
pub(super) fn tighten(
    steps: &[Step],
    spans: &[Span],
    at: StepIndex,
    wanted: Span,
    work: &mut usize,
) -> Span {
    let mut relations = Relations {
        steps,
        spans,
        work: 0,
    };
    let mut span = spans[at];
    if span.high > wanted.high
        && let Some(greatest) = relations.greatest(at, 1, wanted.high)
    {
        span.high = span.high.min(greatest);
    }
    if span.low < wanted.low
        && let Some(greatest) = relations.greatest(at, -1, wanted.low.saturating_neg())
    {
        span.low = span.low.max(greatest.saturating_neg());
    }
    *work += relations.work;
    span
}

impl Relations<'_> {
    /// A number that `sign` times step `at` never exceeds. There is no need to go below `enough`.
    fn greatest(&mut self, at: StepIndex, sign: i64, enough: i128) -> Option<i128> {
        let mut sum = Sum::default();
        self.expand(&mut sum, at, sign)?;
        let mut greatest = self.greatest_of(&sum)?;
        for at in (0..self.steps.len()).rev() {
            if greatest <= enough || self.work >= MOST_WORK {
                break;
            }
            let (fact, is_zero) = match self.steps[at] {
                Step::Assume(condition) => (self.margin(condition), false),
                _ if sum.factor_of(at as u8) == 0 => continue,
                Step::Binary(Operation::Div | Operation::Shr, ..) => {
                    (self.rounding(at, sum.factor_of(at as u8) > 0), false)
                }
                _ => (self.division(at), true),
            };
            let Some(fact) = fact else { continue };
            for &(step, factor) in fact.addends() {
                // Adding what is not negative keeps an upper bound true.
                let times = sum.factor_of(step).checked_div(factor).unwrap_or(0);
                let cancels = times < 0 || (is_zero && times > 0);
                if cancels
                    && let Some(better) = sum.plus(&fact, times.saturating_neg())
                    && let Some(bound) = self.greatest_of(&better)
                    && bound < greatest
                {
                    sum = better;
                    greatest = bound;
                }
            }
        }
        Some(greatest)
    }

    /// Adds `factor` times step `at` to `sum`.
    fn expand(&mut self, sum: &mut Sum, at: StepIndex, factor: i64) -> Option<()> {
        self.work += 1;
        if self.work > MOST_WORK {
            return None;
        }
        if let Some(number) = self.number(at) {
            return sum.add_number(number, factor);
        }
        let (operand, multiple) = match self.steps[at] {
            Step::Binary(operation @ (Operation::Add | Operation::Sub), left, right) => {
                self.expand(sum, left, factor)?;
                (
                    right,
                    Some(if operation == Operation::Add { 1 } else { -1 }),
                )
            }
            Step::Binary(Operation::Mul, left, right) => match self.number(left) {
                Some(number) => (right, Some(number)),
                None => (left, self.number(right)),
            },
            Step::Binary(Operation::Shl, left, right) => (left, self.power_of_two(right)),
            Step::Fit(value, _) => (value, Some(1)),
            Step::Wrap(value, period) if self.spans[value].lies_in(period) => (value, Some(1)),
            _ => (at, None),
        };
        match multiple {
            Some(multiple) => self.expand(sum, operand, factor.checked_mul(multiple)?),
            None => sum.add_step(at as u8, factor),
        }
    }

    /// A sum that is not negative where `condition` holds.
    fn margin(&mut self, condition: StepIndex) -> Option<Sum> {
        let (comparison, sign) = match self.steps[condition] {
            Step::Not(comparison) => (comparison, -1),
            _ => (condition, 1),
        };
        let Step::Binary(Operation::Less, left, right) = self.steps[comparison] else {
            return None;
        };
        let mut sum = Sum::default();
        self.expand(&mut sum, right, sign)?;
        self.expand(&mut sum, left, -sign)?;
        sum.add_number(-1, i64::from(sign == 1))?;
        Some(sum)
    }

    /// If step `at` is a quotient, a sum that is not negative and that limits it from above or from
    /// below.
    fn rounding(&mut self, at: StepIndex, from_above: bool) -> Option<Sum> {
        let (dividend, divisor) = match self.steps[at] {
            Step::Binary(Operation::Shr, left, right) => (left, self.power_of_two(right)?),
            Step::Binary(_, left, right) if self.spans[left].low >= 0 => {
                (left, self.number(right).filter(|&divisor| divisor > 0)?)
            }
            _ => return None,
        };
        // The remainder, or what it lacks of its greatest value.
        let sign = if from_above { 1 } else { -1 };
        let mut sum = Sum::default();
        sum.add_step(at as u8, -sign * divisor)?;
        sum.add_number(divisor - 1, i64::from(!from_above))?;
        self.expand(&mut sum, dividend, sign)?;
        Some(sum)
    }

    /// If step `at` is a remainder, `divisor * quotient + remainder - dividend`, which is zero.
    fn division(&mut self, at: StepIndex) -> Option<Sum> {
        let (dividend, divisor) = self.as_remainder(at)?;
        let mut steps = self.steps.iter();
        let quotient = steps.position(|step| match *step {
            Step::Binary(Operation::Div, left, right) => {
                left == dividend && self.number(right) == Some(divisor)
            }
            _ => false,
        });
        self.work += self.steps.len() / 8;
        let mut sum = Sum::default();
        sum.add_step(quotient.unwrap_or(MOST_STEPS + at) as u8, divisor)?;
        sum.add_step(at as u8, 1)?;
        self.expand(&mut sum, dividend, -1)?;
        Some(sum)
    }

    /// The dividend and the positive divisor, if step `at` is `x % n` or `x & (2ⁿ - 1)`.
    fn as_remainder(&self, at: StepIndex) -> Option<(StepIndex, i64)> {
        let Step::Binary(operation, dividend, right) = self.steps[at] else {
            return None;
        };
        let divisor = match (operation, self.number(right)?) {
            (Operation::Rem, divisor @ 1..) => divisor,
            (Operation::And, mask @ 0..) if mask & mask.wrapping_add(1) == 0 => {
                mask.checked_add(1)?
            }
            _ => return None,
        };
        (self.spans[dividend].low >= 0).then_some((dividend, divisor))
    }

    fn greatest_of(&mut self, sum: &Sum) -> Option<i128> {
        self.work += 2 + sum.len;
        let mut total = Span::point(sum.constant.into());
        for &(step, factor) in sum.addends().iter().filter(|addend| addend.1 != 0) {
            let span = match usize::from(step).checked_sub(MOST_STEPS) {
                None => self.spans[usize::from(step)],
                Some(remainder) => {
                    let (dividend, divisor) = self.as_remainder(remainder)?;
                    self.spans[dividend].apply(Operation::Div, Span::point(divisor.into()))
                }
            };
            total = total.add(span.mul(Span::point(factor.into())));
        }
        Some(total.high)
    }

    fn number(&self, at: StepIndex) -> Option<i64> {
        self.spans[at].value()?.try_into().ok()
    }

    fn power_of_two(&self, exponent: StepIndex) -> Option<i64> {
        let exponent = self.number(exponent)?;
        (0..63).contains(&exponent).then(|| 1 << exponent)
    }
}
