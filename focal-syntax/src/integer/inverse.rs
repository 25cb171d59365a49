//! What the result of an operation says about its operands.

use super::operation::Operation;
use super::span::Span;

/// The spans that two operands must lie in for `operation` to give a value in `result`. They are
/// known to lie in `left` and `right`.
#[inline]
pub(crate) fn operands(
    operation: Operation,
    result: Span,
    left: Span,
    right: Span,
) -> (Span, Span) {
    const ONE: Span = Span::point(1);
    const SHIFTS: Span = Span::new(0, 64);
    match operation {
        Operation::Add => (result.sub(right), result.sub(left)),
        Operation::Sub => (result.add(right), left.sub(result)),
        Operation::Mul => (result.cofactors(right), result.cofactors(left)),
        Operation::Div => match remainders(left, right) {
            Some(remainders) => (result.mul(right).add(remainders), right),
            None => (left, right),
        },
        Operation::Rem => match remainders(left, right) {
            Some(remainders) => {
                let wanted = result.intersection(remainders);
                (left.wrapping_to(wanted, remainders), right)
            }
            None => (left, right),
        },
        Operation::Shl if right.lies_in(SHIFTS) => {
            let factor = ONE.apply(Operation::Shl, right);
            (result.cofactors(factor), right)
        }
        Operation::Shr if right.lies_in(SHIFTS) => {
            let factor = ONE.apply(Operation::Shl, right);
            let next = result.add(ONE).mul(factor);
            (Span::new(result.mul(factor).low, next.sub(ONE).high), right)
        }
        Operation::Min | Operation::Max => {
            let not_chosen = match operation {
                Operation::Min => Span::at_least(result.low),
                _ => Span::at_most(result.high),
            };
            // An operand must be the result if the other one can't be.
            let beside = |other: Span| {
                if other.overlaps(result) {
                    not_chosen
                } else {
                    result
                }
            };
            (beside(right), beside(left))
        }
        Operation::Less if result == Span::TRUE => (
            Span::at_most(right.sub(ONE).high),
            Span::at_least(left.add(ONE).low),
        ),
        Operation::Less if result == Span::FALSE => {
            (Span::at_least(right.low), Span::at_most(left.high))
        }
        Operation::Equal if result == Span::TRUE => (right, left),
        Operation::Equal if result == Span::FALSE => (left.without(right), right.without(left)),
        _ => (left, right),
    }
}

/// The remainders of a division, if the dividend is not negative and the divisor is one positive
/// number of at most 64 bits.
#[inline]
fn remainders(dividend: Span, divisor: Span) -> Option<Span> {
    let divisor = divisor.value()?;
    let is_plain = dividend.low >= 0 && divisor > 0 && divisor <= u64::MAX.into();
    is_plain.then(|| Span::new(0, divisor - 1))
}
