//! The values that a formula's steps can take in one launch, narrowed by what must hold.

use super::LaunchView;
use super::formula::{Operator, Step, VARIABLES};
use super::span::Span;

/// A span for each global id and loop counter.
pub(super) type Region = [Span; VARIABLES];

/// What a loop counter can be before its loop's test is known.
const PASSES: Span = Span::new(0, u64::MAX as i128);

pub(super) struct Evaluator<'a, L> {
    launch: &'a L,
    steps: &'a [Step],
    /// One for each step. Each holds every value that its step has for a work-item that is left.
    pub(super) spans: &'a mut [Span],
    /// Whether work-items were dropped because they may overflow.
    pub(super) dropped_overflows: bool,
    /// A bit for each step that was narrowed, and whose operands weren't yet.
    narrowed: u128,
}

/// Variable `index` over all of a launch.
pub(super) fn whole(launch: &impl LaunchView, index: usize) -> Span {
    if index >= 3 {
        return PASSES;
    }
    let first = launch.grid().offset[index] as i128;
    Span::new(first, first + launch.grid().global[index] as i128 - 1)
}

impl<'a, L: LaunchView> Evaluator<'a, L> {
    /// `spans` are those known so far, such as [`Span::ALL`].
    pub(super) fn new(launch: &'a L, steps: &'a [Step], spans: &'a mut [Span]) -> Self {
        Self {
            launch,
            steps,
            spans,
            dropped_overflows: false,
            narrowed: 0,
        }
    }

    /// Goes through the steps once. Gives false if no work-item is left.
    pub(super) fn run(&mut self) -> bool {
        for (at, &step) in self.steps.iter().enumerate() {
            let is_possible = match step {
                Step::Assume(condition) => self.require(condition, Span::TRUE),
                Step::Fit(value, range) if !self.spans[value].lies_in(range) => {
                    self.dropped_overflows = true;
                    self.require(value, range)
                }
                _ => true,
            };
            self.spans[at] = self.compute(step).meet(self.spans[at]);
            if !is_possible || self.spans[at].is_empty() {
                return false;
            }
        }
        true
    }

    /// Goes through the steps for the one work-item and pass that the spans hold. Gives whether it surely gets
    /// past them all.
    pub(super) fn run_exactly(&mut self) -> bool {
        self.steps.iter().enumerate().all(|(at, &step)| {
            self.spans[at] = self.compute(step).meet(self.spans[at]);
            match step {
                Step::Assume(condition) => self.spans[condition] == Span::TRUE,
                Step::Fit(value, range) => self.spans[value].lies_in(range),
                _ => true,
            }
        })
    }

    #[inline]
    fn compute(&self, step: Step) -> Span {
        let (launch, spans) = (self.launch, &*self.spans);
        let count = |count: usize| Span::point(count as i128);
        match step {
            Step::Number(value) => Span::point(value),
            Step::Argument {
                param,
                offset,
                bytes,
                is_signed,
            } => integer(launch.value(param).get(offset..offset + bytes), is_signed)
                .map_or(Span::ALL, Span::point),
            Step::Len(param) => count(launch.len(param)),
            Step::Side(param, d) => count(launch.image_size(param)[d]),
            Step::Variable(index) => whole(launch, index),
            Step::GlobalSize(d) => count(launch.grid().global[d]),
            Step::GlobalOffset(d) => count(launch.grid().offset[d]),
            Step::LocalSize(d) => match launch.grid().local {
                Some(local) => count(local[d]),
                None => Span::new(1, launch.grid().global[d] as i128),
            },
            Step::Dimensions => count(launch.grid().dimensions),
            Step::Binary(operator, a, b) => apply(operator, spans[a], spans[b]),
            Step::Not(condition) => Span::TRUE.sub(spans[condition]),
            Step::Select(condition, a, _) if spans[condition] == Span::TRUE => spans[a],
            Step::Select(condition, _, b) if spans[condition] == Span::FALSE => spans[b],
            Step::Select(_, a, b) => spans[a].join(spans[b]),
            Step::Wrap(value, period) => spans[value].wrap(period),
            Step::Fit(value, _) | Step::Assume(value) => spans[value],
        }
    }

    /// Keeps the work-items for which step `at` lies in `span`. Gives false if that leaves none.
    pub(super) fn require(&mut self, at: usize, span: Span) -> bool {
        let mut is_possible = self.narrow(at, span);
        while let Some(last) = self.narrowed.checked_ilog2().filter(|_| is_possible) {
            self.narrowed ^= 1 << last;
            is_possible = self.narrow_operands(last as usize);
        }
        self.narrowed = 0;
        is_possible
    }

    fn narrow(&mut self, at: usize, span: Span) -> bool {
        if !self.spans[at].lies_in(span) {
            self.spans[at] = self.spans[at].meet(span);
            self.narrowed |= 1 << at;
        }
        !self.spans[at].is_empty()
    }

    fn narrow_operands(&mut self, at: usize) -> bool {
        let (result, spans) = (self.spans[at], &*self.spans);
        match self.steps[at] {
            Step::Binary(operator, a, b) => {
                let (left, right) = invert(operator, result, spans[a], spans[b]);
                self.narrow(a, left) && self.narrow(b, right)
            }
            Step::Not(condition) => self.narrow(condition, Span::TRUE.sub(result)),
            Step::Select(test, a, b)
                if spans[test] == Span::TRUE || spans[b].meet(result).is_empty() =>
            {
                self.narrow(test, Span::TRUE) && self.narrow(a, result)
            }
            Step::Select(test, a, b)
                if spans[test] == Span::FALSE || spans[a].meet(result).is_empty() =>
            {
                self.narrow(test, Span::FALSE) && self.narrow(b, result)
            }
            Step::Wrap(value, period) => {
                self.narrow(value, spans[value].wrapping_to(result, period))
            }
            Step::Fit(value, _) => self.narrow(value, result),
            _ => true,
        }
    }
}

fn integer(bytes: Option<&[u8]>, is_signed: bool) -> Option<i128> {
    let bytes = bytes?;
    let bits: u64 = match *bytes {
        [byte] => byte.into(),
        [a, b] => u16::from_ne_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]).into(),
        _ => u64::from_ne_bytes(bytes.try_into().ok()?),
    };
    let spare = 64 - 8 * bytes.len();
    Some(if is_signed {
        ((bits << spare) as i64 >> spare).into()
    } else {
        bits.into()
    })
}

#[inline]
fn apply(operator: Operator, a: Span, b: Span) -> Span {
    match operator {
        Operator::Add => a.add(b),
        Operator::Sub => a.sub(b),
        Operator::Mul => a.mul(b),
        Operator::Div => a.div(b),
        Operator::Rem => a.rem(b),
        Operator::Shl => a.shift(b, |value, count| value.checked_mul(1 << count)),
        Operator::Shr => a.shift(b, |value, count| Some(value >> count)),
        Operator::And => a.and(b),
        Operator::Or => a.mix_bits(b, |a, b| a | b),
        Operator::Xor => a.mix_bits(b, |a, b| a ^ b),
        Operator::Min => Span::new(a.lo.min(b.lo), a.hi.min(b.hi)),
        Operator::Max => Span::new(a.lo.max(b.lo), a.hi.max(b.hi)),
        Operator::Less => Span::truth(a.hi < b.lo, a.lo >= b.hi),
        Operator::Equal => Span::truth(a.value().is_some() && a == b, a.meet(b).is_empty()),
    }
}

/// What the operands, now in `a` and `b`, must lie in for the operation to give `result`.
fn invert(operator: Operator, result: Span, a: Span, b: Span) -> (Span, Span) {
    let divisor = b
        .value()
        .filter(|&divisor| divisor > 0 && divisor <= PASSES.hi && a.lo >= 0);
    match (operator, result, divisor) {
        (Operator::Add, ..) => (result.sub(b), result.sub(a)),
        (Operator::Sub, ..) => (result.add(b), a.sub(result)),
        (Operator::Mul, ..) => (result.cofactors(b), result.cofactors(a)),
        (Operator::Div, _, Some(divisor)) => (result.mul(b).add(Span::new(0, divisor - 1)), b),
        (Operator::Rem, _, Some(divisor)) => {
            let period = Span::new(0, divisor - 1);
            (a.wrapping_to(result.meet(period), period), b)
        }
        (Operator::Min | Operator::Max, ..) => {
            let is_min = matches!(operator, Operator::Min);
            let loose = if is_min {
                Span::at_least(result.lo)
            } else {
                Span::at_most(result.hi)
            };
            let given = |other: Span| {
                if other.meet(result).is_empty() {
                    result
                } else {
                    loose
                }
            };
            (given(b), given(a))
        }
        (Operator::Less, Span::TRUE, _) => (
            Span::at_most(b.sub(Span::TRUE).hi),
            Span::at_least(a.add(Span::TRUE).lo),
        ),
        (Operator::Less, Span::FALSE, _) => (Span::at_least(b.lo), Span::at_most(a.hi)),
        (Operator::Equal, Span::TRUE, _) => (b, a),
        (Operator::Equal, Span::FALSE, _) => (a.without(b), b.without(a)),
        _ => (a, b),
    }
}
