//! Formulas over a launch's ids, sizes and arguments.
//!
//! A formula is a list of steps and a list of claims. A step computes a value from the launch or
//! from earlier steps. A claim says which values a step may have.

use std::sync::atomic::AtomicU64;

use super::launch::LaunchView;
use crate::integer::operation::Operation;
use crate::integer::span::Span;

/// The most steps of one formula. A check keeps a value for each on the stack.
pub(crate) const MOST_STEPS: usize = 128;
/// The most loop counters of one formula.
pub(crate) const MOST_COUNTERS: usize = 5;
/// The most dimensions of a launch or an image.
pub(crate) const DIMENSIONS: usize = 3;
/// The number of values that vary within one launch: the global ids, then the loop counters.
pub(super) const VARIABLES: usize = DIMENSIONS + MOST_COUNTERS;

/// The place of a step in its formula.
pub(crate) type StepIndex = usize;

/// Where a formula came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    Contract,
    Body,
    /// Uses in the body that no proof rests on. Even `strict` refuses only a certain overrun.
    SecondWalk,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Number(i128),
    /// The integer at `offset` in a parameter that is passed by value.
    Argument {
        param: usize,
        offset: u64,
        bytes: u64,
        is_signed: bool,
    },
    /// The number of whole declared elements that a pointer parameter is given.
    Len(usize),
    ImageSize {
        param: usize,
        dimension: usize,
    },
    /// One of the [`VARIABLES`].
    Variable(usize),
    GlobalSize(usize),
    GlobalOffset(usize),
    LocalSize(usize),
    Dimensions,
    Binary(Operation, StepIndex, StepIndex),
    Not(StepIndex),
    /// A condition, the value where it holds, and the value elsewhere.
    Select(StepIndex, StepIndex, StepIndex),
    /// C's conversion to a type with this range.
    Wrap(StepIndex, Span),
    /// A value outside this range has overflowed, and what the kernel then does is unknown.
    Fit(StepIndex, Span),
    /// Only the work-items for which this condition holds go on.
    Assume(StepIndex),
}

/// What is required of the value of one step.
#[derive(Debug)]
pub(crate) enum Claim {
    /// The value is an index into a buffer.
    Memory(MemoryUse),
    /// Where the value is computed, an image is used by the built-ins with this suffix.
    Pixels { param: usize, suffix: &'static str },
    /// The value is the condition of the contract with this text.
    Holds(String),
    /// Nothing is required. The refusal of a broken contract shows the value under this name.
    Show(String),
}

/// A use of `bytes` bytes, which start `index * unit` bytes into a buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemoryUse {
    pub(crate) param: usize,
    pub(crate) unit: i128,
    pub(crate) bytes: i128,
    /// The size of the elements that the parameter declares, in bytes.
    pub(crate) element: i128,
}

impl MemoryUse {
    /// The indices at which the use stays within the buffer that `launch` gives.
    #[inline]
    pub(super) fn allowed_indices(&self, launch: &impl LaunchView) -> Span {
        let len = launch.len(self.param);
        let buffer_bytes = match launch.element_sizes(self.param) {
            Some(sizes) => sizes.bytes_of(len),
            // The usual case needs no division, which is slow on 128 bits.
            None if self.unit == self.element && self.bytes == self.element => {
                return Span::new(0, len as i128 - 1);
            }
            None => len as i128 * self.element,
        };
        Span::new(0, (buffer_bytes - self.bytes).div_euclid(self.unit))
    }
}

#[derive(Debug)]
pub(super) struct Formula {
    pub(super) origin: Origin,
    pub(super) steps: Vec<Step>,
    pub(super) claims: Vec<(StepIndex, Claim)>,
    /// A digest of the numbers of the last launch that passed only after a search.
    pub(super) last_passed: AtomicU64,
}

impl Formula {
    pub(super) fn new(origin: Origin) -> Self {
        Self {
            origin,
            steps: vec![],
            claims: vec![],
            last_passed: AtomicU64::new(0),
        }
    }

    pub(super) fn uses_group_size(&self) -> bool {
        let mut steps = self.steps.iter();
        steps.any(|step| matches!(step, Step::LocalSize(_)))
    }
}
