//! Computes a span for each step of a formula in one launch, and narrows the spans by what must
//! hold.

use super::formula::{DIMENSIONS, Step, StepIndex};
use super::launch::{LaunchView, declared_len};
use crate::integer::operation::Operation;
use crate::integer::span::Span;

pub(super) struct Evaluator<'a, L> {
    launch: &'a L,
    steps: &'a [Step],
    /// For each step, every value that it has in the work-items that are left.
    spans: &'a mut [Span],
    /// Whether work-items were left out because they may overflow.
    pub(super) dropped_overflows: bool,
    /// A bit for each step that was narrowed, and whose operands are still to be narrowed.
    pending: u128,
}

/// The values of variable `index` in the whole of a launch.
pub(super) fn variable_span(launch: &impl LaunchView, index: usize) -> Span {
    if index >= DIMENSIONS {
        // Only the loop's test limits a counter.
        return Span::COUNTS;
    }
    let first = launch.grid().offset[index] as i128;
    Span::new(first, first + launch.grid().global[index] as i128 - 1)
}

impl<'a, L: LaunchView> Evaluator<'a, L> {
    /// `spans` holds what is known of each step so far, such as [`Span::ALL`].
    pub(super) fn new(launch: &'a L, steps: &'a [Step], spans: &'a mut [Span]) -> Self {
        Self {
            launch,
            steps,
            spans,
            dropped_overflows: false,
            pending: 0,
        }
    }

    /// Goes through the steps once. Returns false if no work-item is left.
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
            self.spans[at] = self.compute(step).intersection(self.spans[at]);
            if !is_possible || self.spans[at].is_empty() {
                return false;
            }
        }
        true
    }

    /// Goes through the steps for the one work-item and pass that the spans hold. Returns whether
    /// it is certain to get past them all.
    pub(super) fn run_exactly(&mut self) -> bool {
        for (at, &step) in self.steps.iter().enumerate() {
            self.spans[at] = self.compute(step).intersection(self.spans[at]);
            let goes_on = match step {
                Step::Assume(condition) => self.spans[condition] == Span::TRUE,
                Step::Fit(value, range) => self.spans[value].lies_in(range),
                _ => true,
            };
            if !goes_on {
                return false;
            }
        }
        true
    }

    #[inline]
    fn compute(&self, step: Step) -> Span {
        let launch = self.launch;
        let spans = &*self.spans;
        let exactly = |count: usize| Span::point(count as i128);
        match step {
            Step::Number(value) => Span::point(value),
            Step::Argument {
                param,
                offset,
                bytes,
                is_signed,
            } => read_integer(launch.value(param), offset, bytes, is_signed)
                .map_or(Span::ALL, Span::point),
            Step::Len(param) => Span::point(declared_len(launch, param)),
            Step::ImageSize { param, dimension } => exactly(launch.image_size(param)[dimension]),
            Step::Variable(index) => variable_span(launch, index),
            Step::GlobalSize(dimension) => exactly(launch.grid().global[dimension]),
            Step::GlobalOffset(dimension) => exactly(launch.grid().offset[dimension]),
            Step::LocalSize(dimension) => match launch.grid().local {
                Some(local) => exactly(local[dimension]),
                None => Span::new(1, launch.grid().global[dimension] as i128),
            },
            Step::Dimensions => exactly(launch.grid().dimensions),
            Step::Binary(operation, left, right) => spans[left].apply(operation, spans[right]),
            Step::Not(condition) => spans[condition].not(),
            Step::Select(test, first, second) => match spans[test] {
                Span::TRUE => spans[first],
                Span::FALSE => spans[second],
                _ => spans[first].hull(spans[second]),
            },
            Step::Wrap(value, period) => spans[value].wrap(period),
            Step::Fit(value, _) | Step::Assume(value) => spans[value],
        }
    }

    /// Keeps the work-items in which step `at` lies in `span`. Returns false if none is left.
    pub(super) fn require(&mut self, at: StepIndex, span: Span) -> bool {
        let mut is_possible = self.narrow(at, span);
        // Operands come before their users, so going backwards visits each step once.
        while is_possible && self.pending != 0 {
            let last = self.pending.ilog2();
            self.pending ^= 1 << last;
            is_possible = self.narrow_operands(last as usize);
        }
        self.pending = 0;
        is_possible
    }

    fn narrow(&mut self, at: StepIndex, span: Span) -> bool {
        if !self.spans[at].lies_in(span) {
            self.spans[at] = self.spans[at].intersection(span);
            self.pending |= 1 << at;
        }
        !self.spans[at].is_empty()
    }

    fn narrow_operands(&mut self, at: StepIndex) -> bool {
        let spans = &*self.spans;
        let result = spans[at];
        match self.steps[at] {
            Step::Binary(operation, left, right) => {
                let (new_left, new_right) = operands(operation, result, spans[left], spans[right]);
                self.narrow(left, new_left) && self.narrow(right, new_right)
            }
            Step::Not(condition) => self.narrow(condition, result.not()),
            Step::Select(test, first, second) => {
                if spans[test] == Span::TRUE || !spans[second].overlaps(result) {
                    self.narrow(test, Span::TRUE) && self.narrow(first, result)
                } else if spans[test] == Span::FALSE || !spans[first].overlaps(result) {
                    self.narrow(test, Span::FALSE) && self.narrow(second, result)
                } else {
                    true
                }
            }
            Step::Wrap(value, period) => {
                self.narrow(value, spans[value].wrapping_to(result, period))
            }
            Step::Fit(value, _) => self.narrow(value, result),
            _ => true,
        }
    }
}

/// The integer of `size` bytes at `offset` in `value`, if `value` is that long.
#[inline]
fn read_integer(value: &[u8], offset: u64, size: u64, is_signed: bool) -> Option<i128> {
    let bytes = value.get(usize::try_from(offset).ok()?..)?;
    Some(match (size, is_signed) {
        (1, false) => u8::from_ne_bytes(*bytes.first_chunk()?).into(),
        (1, true) => i8::from_ne_bytes(*bytes.first_chunk()?).into(),
        (2, false) => u16::from_ne_bytes(*bytes.first_chunk()?).into(),
        (2, true) => i16::from_ne_bytes(*bytes.first_chunk()?).into(),
        (4, false) => u32::from_ne_bytes(*bytes.first_chunk()?).into(),
        (4, true) => i32::from_ne_bytes(*bytes.first_chunk()?).into(),
        (_, false) => u64::from_ne_bytes(*bytes.first_chunk()?).into(),
        (_, true) => i64::from_ne_bytes(*bytes.first_chunk()?).into(),
    })
}

/// The spans that two operands must lie in for `operation` to give a value in `result`. They are
/// known to lie in `left` and `right`.
#[inline]
fn operands(operation: Operation, result: Span, left: Span, right: Span) -> (Span, Span) {
    const ONE: Span = Span::point(1);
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
