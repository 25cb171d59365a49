//! Formulas over a launch's ids, sizes and arguments.
//!
//! A formula is a list of steps and a list of claims. A step computes a value from the launch or
//! from earlier steps. A claim says which values a step may have.

use super::launch::LaunchView;
use crate::integer::operation::Operation;
use crate::integer::span::{Span, divide_down};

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
///
/// Formulas are checked in this order. Contracts come first, so that a refusal uses the author's
/// own words where it can. What can't refuse gets only the budget that is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Contract,
    /// Uses that a work-item makes if it gets past the steps.
    Certain(Storage),
    /// Uses that it then makes only with some data. They can prove a launch, but never refuse one.
    Possible(Storage),
}

/// What the uses in a formula reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Storage {
    Parameters,
    /// Arrays whose lengths the source gives.
    Arrays,
}

impl Origin {
    pub(super) const ALL: [Self; 5] = [
        Self::Contract,
        Self::Certain(Storage::Parameters),
        Self::Certain(Storage::Arrays),
        Self::Possible(Storage::Parameters),
        Self::Possible(Storage::Arrays),
    ];

    #[inline]
    pub(super) fn can_refuse(self) -> bool {
        !matches!(self, Self::Possible(_))
    }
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
    /// The condition that a pointer parameter is not null.
    IsGiven(usize),
    /// Any value in this range, such as one that is read from memory.
    Unknown(Span),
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
    /// Where this condition holds, a device may compute other values than the later steps do.
    Doubt(StepIndex),
}

/// What is required of the value of one step.
#[derive(Debug)]
pub(crate) enum Claim {
    /// The value is an index into a buffer.
    Memory(MemoryUse),
    /// The value is an index into an array.
    Array(ArrayUse),
    /// The value is how far a use of `name` lies past a multiple of `alignment` bytes.
    Aligned { alignment: i128, name: String },
    /// The value is a coordinate in an image.
    Coordinate { param: usize, dimension: usize },
    /// Where the value is computed, an image is used by the built-ins with this suffix.
    Pixels { param: usize, suffix: &'static str },
    /// The value is the condition of the contract with this text.
    Holds(String),
    /// Nothing is required. The refusal of a broken contract shows the value under this name.
    Show(String),
}

impl Claim {
    /// The values that its step may have in `launch`.
    #[inline]
    pub(super) fn allowed(&self, launch: &impl LaunchView) -> Span {
        match self {
            Self::Memory(used) => used.allowed_indices(launch),
            Self::Array(used) => used.allowed_indices(),
            Self::Aligned { .. } => Span::point(0),
            Self::Coordinate { param, dimension } => {
                Span::new(0, launch.image_size(*param)[*dimension] as i128 - 1)
            }
            Self::Pixels { param, suffix } if launch.pixel_suffix(*param) != Some(suffix) => {
                Span::NONE
            }
            Self::Holds(_) => Span::TRUE,
            Self::Pixels { .. } | Self::Show(_) => Span::ALL,
        }
    }

    /// The parameter that it is about.
    pub(super) fn param(&self) -> Option<usize> {
        match *self {
            Self::Memory(MemoryUse { param, .. })
            | Self::Pixels { param, .. }
            | Self::Coordinate { param, .. } => Some(param),
            _ => None,
        }
    }
}

/// A use of `bytes` bytes, which start `index * unit` bytes into an array.
#[derive(Debug)]
pub(crate) struct ArrayUse {
    pub(crate) unit: i128,
    pub(crate) bytes: i128,
    /// The size of the array's elements in bytes, and their number.
    pub(crate) element: i128,
    pub(crate) length: i128,
    pub(crate) name: String,
}

impl ArrayUse {
    #[inline]
    fn allowed_indices(&self) -> Span {
        let room = self.length * self.element - self.bytes;
        Span::new(0, divide_down(room, self.unit))
    }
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
    fn allowed_indices(&self, launch: &impl LaunchView) -> Span {
        let len = launch.len(self.param);
        let buffer_bytes = match launch.element_sizes(self.param) {
            Some(sizes) => sizes.bytes_of(len),
            // The usual case needs no division, which is slow on 128 bits.
            None if self.unit == self.element && self.bytes == self.element => {
                return Span::new(0, len as i128 - 1);
            }
            None => len as i128 * self.element,
        };
        Span::new(0, divide_down(buffer_bytes - self.bytes, self.unit))
    }
}

#[derive(Debug)]
pub(super) struct Formula {
    pub(super) origin: Origin,
    pub(super) steps: Vec<Step>,
    pub(super) claims: Vec<(StepIndex, Claim)>,
    /// For each dimension, whether a step asks for the size of a work-group in it.
    pub(super) group_sides: [bool; DIMENSIONS],
    /// The step of each variable that it has.
    pub(super) variables: [Option<StepIndex>; VARIABLES],
}

impl Formula {
    pub(super) fn new(origin: Origin) -> Self {
        Self {
            origin,
            steps: vec![],
            claims: vec![],
            group_sides: [false; DIMENSIONS],
            variables: [None; VARIABLES],
        }
    }

    pub(super) fn add_step(&mut self, step: Step) {
        match step {
            Step::LocalSize(dimension) => self.group_sides[dimension] = true,
            Step::Variable(index) => self.variables[index] = Some(self.steps.len()),
            _ => {}
        }
        self.steps.push(step);
    }

    #[inline]
    pub(super) fn uses_group_size(&self) -> bool {
        self.group_sides != [false; DIMENSIONS]
    }

    /// The work of going through it once.
    #[inline]
    pub(super) fn size(&self) -> usize {
        self.steps.len() + self.claims.len()
    }

    /// Whether a work-item may skip step `at`. A formula computes both arms of a choice, and both
    /// operands of `&&` and `||`.
    pub(super) fn may_skip(&self, at: StepIndex) -> bool {
        let mut needs_it = [false; MOST_STEPS];
        needs_it[at] = true;
        for (later, step) in self.steps.iter().enumerate().skip(at + 1) {
            needs_it[later] = match *step {
                Step::Select(_, first, second) if needs_it[first] || needs_it[second] => {
                    return true;
                }
                Step::Binary(Operation::Min | Operation::Max, _, right)
                    if needs_it[right] && self.may_be_condition(right) =>
                {
                    return true;
                }
                Step::Binary(_, left, right) => needs_it[left] || needs_it[right],
                Step::Select(operand, ..)
                | Step::Not(operand)
                | Step::Wrap(operand, _)
                | Step::Fit(operand, _) => needs_it[operand],
                _ => false,
            };
        }
        false
    }

    fn may_be_condition(&self, at: StepIndex) -> bool {
        use Operation::{Equal, Less, Max, Min};
        matches!(
            self.steps[at],
            Step::Not(_) | Step::Binary(Less | Equal | Min | Max, ..)
        )
    }

    /// The parameters that it depends on. One may come more than once.
    pub(super) fn params(&self) -> impl Iterator<Item = usize> {
        let read = self.steps.iter().filter_map(|step| match *step {
            Step::Argument { param, .. }
            | Step::Len(param)
            | Step::IsGiven(param)
            | Step::ImageSize { param, .. } => Some(param),
            _ => None,
        });
        read.chain(self.claims.iter().filter_map(|(_, claim)| claim.param()))
    }
}
