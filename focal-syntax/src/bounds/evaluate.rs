//! Computes a span for each step of a formula in one launch, and narrows the spans by what must
//! hold.

use super::formula::{DIMENSIONS, Step, StepIndex};
use super::launch::{LaunchView, declared_len};
use super::relations;
use crate::integer::inverse::operands;
use crate::integer::operation::Operation;
use crate::integer::span::Span;

/// A bit for each step of a formula.
pub(super) type StepSet = u128;

/// The work of narrowing a step's operands, where computing a step is 1.
const NARROWING: usize = 3;

pub(super) struct Evaluator<'a, L> {
    launch: &'a L,
    steps: &'a [Step],
    /// For each step, every value that it has in the work-items that are left.
    pub(super) spans: &'a mut [Span],
    /// The steps that may overflow, divide by zero or raise a doubt. Work-items that overflow are
    /// left out.
    pub(super) doubtful: StepSet,
    /// Whether a span was narrowed since this was last cleared.
    pub(super) has_narrowed: bool,
    /// The work so far.
    pub(super) work: usize,
    /// The steps that were narrowed, and whose operands are still to be narrowed.
    pending: StepSet,
}

#[inline]
pub(super) fn steps_before(end: StepIndex) -> StepSet {
    !StepSet::MAX.checked_shl(end as u32).unwrap_or(0)
}

/// The steps of a set, in their order.
#[inline]
pub(super) fn members(mut set: StepSet) -> impl Iterator<Item = StepIndex> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        first
    })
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
            doubtful: 0,
            has_narrowed: false,
            work: 0,
            pending: 0,
        }
    }

    /// Goes through the steps once. Returns false if no work-item is left. It spends up to
    /// `spare_work` on closer looks at values that seem to wrap or overflow.
    #[inline]
    pub(super) fn run(&mut self, spare_work: usize) -> bool {
        for (at, step) in self.steps.iter().enumerate() {
            let doubt = match *step {
                Step::Wrap(value, range) | Step::Fit(value, range) => {
                    (!self.spans[value].lies_in(range)).then_some((value, range))
                }
                // What seems to be negative here is usually a remainder that was computed by hand.
                Step::Binary(Operation::Div | Operation::Rem, value, _) => {
                    (self.spans[value].low < 0).then_some((value, Span::point(0)))
                }
                _ => None,
            };
            if let Some((value, wanted)) = doubt.filter(|_| self.work < at + spare_work) {
                self.tighten(value, wanted, at);
                if self.spans[value].is_empty() {
                    return false;
                }
            }
            if !self.advance(at) {
                return false;
            }
        }
        true
    }

    /// Goes through some of the steps, with no closer looks.
    pub(super) fn run_only(&mut self, steps: StepSet) -> bool {
        members(steps).all(|at| self.advance(at))
    }

    /// Tries to show that step `at` lies in `wanted`, from the first `known` steps.
    pub(super) fn tighten(&mut self, at: StepIndex, wanted: Span, known: usize) -> bool {
        if !self.spans[at].lies_in(wanted) {
            let steps = &self.steps[..known];
            let tighter = relations::tighten(steps, self.spans, at, wanted, &mut self.work);
            self.spans[at] = tighter;
        }
        self.spans[at].is_empty() || self.spans[at].lies_in(wanted)
    }

    #[inline(always)]
    fn advance(&mut self, at: StepIndex) -> bool {
        self.work += 1;
        let step = &self.steps[at];
        let is_possible = match *step {
            Step::Assume(condition) => self.require(condition, Span::TRUE),
            Step::Fit(value, range) if !self.spans[value].lies_in(range) => {
                self.doubtful |= 1 << at;
                self.require(value, range)
            }
            Step::Doubt(condition) => {
                self.doubtful |= StepSet::from(self.spans[condition] != Span::FALSE) << at;
                true
            }
            Step::Binary(Operation::Div | Operation::Rem, _, divisor) => {
                self.work += 1;
                self.doubtful |= StepSet::from(self.spans[divisor].has_zero()) << at;
                true
            }
            _ => true,
        };
        if !is_possible {
            return false;
        }
        let span = self.compute(step).intersection(self.spans[at]);
        self.spans[at] = span;
        !span.is_empty()
    }

    /// Computes each step for all work-items, whether they get there or not. Returns the steps
    /// that a smaller region could change.
    pub(super) fn run_freely(&mut self) -> StepSet {
        let mut varying = 0;
        for (at, step) in self.steps.iter().enumerate() {
            self.spans[at] = self.compute(step);
            if self.spans[at].value().is_none() || !self.is_certain_to_pass(step) {
                varying |= 1 << at;
            }
        }
        self.work += self.steps.len();
        varying
    }

    /// Goes through `steps` for the one work-item and pass that the spans hold. Returns whether it
    /// is certain to get past them all.
    pub(super) fn run_exactly(&mut self, steps: StepSet) -> bool {
        members(steps).all(|at| {
            self.work += 1;
            let step = &self.steps[at];
            self.spans[at] = self.compute(step).intersection(self.spans[at]);
            !self.spans[at].is_empty() && self.is_certain_to_pass(step)
        })
    }

    #[inline]
    fn is_certain_to_pass(&self, step: &Step) -> bool {
        match *step {
            Step::Assume(condition) => self.spans[condition] == Span::TRUE,
            Step::Fit(value, range) => self.spans[value].lies_in(range),
            _ => true,
        }
    }

    #[inline]
    fn compute(&self, step: &Step) -> Span {
        let launch = self.launch;
        let spans = &*self.spans;
        let exactly = |count: usize| Span::point(count as i128);
        match *step {
            Step::Number(value) => Span::point(value),
            Step::Argument {
                param,
                offset,
                bytes,
                is_signed,
            } => read_integer(launch.value(param), offset, bytes, is_signed)
                .map_or(Span::ALL, Span::point),
            Step::Len(param) => Span::point(declared_len(launch, param)),
            Step::IsGiven(param) => Span::point((launch.len(param) > 0).into()),
            Step::Unknown(range) => range,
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
            Step::Fit(value, _) | Step::Assume(value) | Step::Doubt(value) => spans[value],
        }
    }

    /// Keeps the work-items in which step `at` lies in `span`. Returns false if none is left.
    pub(super) fn require(&mut self, at: StepIndex, span: Span) -> bool {
        let mut is_possible = self.narrow(at, span);
        // Operands come before their users, so going backwards visits each step once.
        while is_possible && self.pending != 0 {
            let last = self.pending.ilog2();
            self.pending ^= 1 << last;
            self.work += NARROWING;
            is_possible = self.narrow_operands(last as usize);
        }
        self.pending = 0;
        is_possible
    }

    fn narrow(&mut self, at: StepIndex, span: Span) -> bool {
        if !self.spans[at].lies_in(span) {
            self.spans[at] = self.spans[at].intersection(span);
            self.pending |= 1 << at;
            self.has_narrowed = true;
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
