//! Writes formulas as text.
//!
//! Each line is one formula, or begins with one of the constants below. A formula is its origin,
//! then items that each begin with `;`. An item is a word and its operands, and is a step or a
//! claim. Steps are numbered from 0, and an item refers to an earlier step by its number:
//!
//! ```text
//! uses;id 0;argument 1 0 4 0;less 0 1;assume 2;memory 0 0 4 4 4
//! ```

use std::fmt::{self, Write};

use super::formula::{
    ArrayUse, Claim, DIMENSIONS, MOST_COUNTERS, MOST_STEPS, MemoryUse, Origin, Step, StepIndex,
    Storage,
};
use crate::integer::operation::Operation;

/// The line which says that a launch may be split.
pub(crate) const SPLIT: &str = "split";

/// The start of the line that gives the bytes of local memory which the kernel declares.
pub(crate) const LOCAL_MEMORY: &str = "declares ";

/// The start of the line that gives the least and the most bytes of a work-item's private arrays.
pub(crate) const PRIVATE_MEMORY: &str = "private ";

/// The start of a line that gives a `restrict` pointer, or one beside it, whose uses are all known.
pub(crate) const COVERED: &str = "covers ";

/// The line which says that a parameter's bound is checked only if the host knows the group size,
/// and that the driver must therefore not choose it.
pub(crate) const NEEDS_GROUP_SIZE: &str = "groups";

/// Writes the line of one formula, item by item.
pub(crate) struct Encoder {
    text: String,
    /// The length of `text` after the last claim at which the formula was within its limits.
    complete_len: usize,
    steps: usize,
    counters: usize,
}

impl Encoder {
    pub(crate) fn new(origin: Origin) -> Self {
        Self {
            text: origin_word(origin).into(),
            complete_len: 0,
            steps: 0,
            counters: 0,
        }
    }

    pub(crate) fn add_step(&mut self, step: Step) -> StepIndex {
        _ = write!(self.text, ";{step}");
        self.steps += 1;
        self.steps - 1
    }

    /// Adds a step for the counter of one more loop.
    pub(crate) fn add_counter(&mut self) -> StepIndex {
        self.counters += 1;
        self.add_step(Step::Variable(DIMENSIONS + self.counters - 1))
    }

    /// Adds a claim about `step`. Returns false, and adds nothing, if the formula is too large.
    pub(crate) fn add_claim(&mut self, step: StepIndex, claim: &Claim) -> bool {
        if self.steps > MOST_STEPS || self.counters > MOST_COUNTERS {
            return false;
        }
        _ = match claim {
            Claim::Memory(MemoryUse {
                param,
                unit,
                bytes,
                element,
            }) => write!(self.text, ";memory {step} {param} {unit} {bytes} {element}"),
            Claim::Array(ArrayUse {
                unit,
                bytes,
                element,
                length,
                name,
            }) => write!(
                self.text,
                ";array {step} {unit} {bytes} {element} {length} {name}"
            ),
            Claim::Aligned { alignment, name } => {
                write!(self.text, ";aligned {step} {alignment} {name}")
            }
            Claim::Coordinate { param, dimension } => {
                write!(self.text, ";coordinate {step} {param} {dimension}")
            }
            Claim::Pixels { param, suffix } => write!(self.text, ";pixels {step} {param} {suffix}"),
            Claim::Holds(text) => write!(self.text, ";holds {step} {text}"),
            Claim::Show(name) => write!(self.text, ";show {step} {name}"),
        };
        self.complete_len = self.text.len();
        true
    }

    /// The line up to its last claim, with its line break. It is empty if there is no claim.
    pub(crate) fn finish(mut self) -> String {
        self.text.truncate(self.complete_len);
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(value) => write!(f, "number {value}"),
            Self::Argument {
                param,
                offset,
                bytes,
                is_signed,
            } => {
                let sign = u8::from(is_signed);
                write!(f, "argument {param} {offset} {bytes} {sign}")
            }
            Self::Len(param) => write!(f, "len {param}"),
            Self::IsGiven(param) => write!(f, "given {param}"),
            Self::Unknown(range) => write!(f, "unknown {} {}", range.low, range.high),
            Self::ImageSize { param, dimension } => write!(f, "side {param} {dimension}"),
            Self::Variable(index) if index < DIMENSIONS => write!(f, "id {index}"),
            Self::Variable(index) => write!(f, "counter {}", index - DIMENSIONS),
            Self::GlobalSize(dimension) => write!(f, "size {dimension}"),
            Self::GlobalOffset(dimension) => write!(f, "offset {dimension}"),
            Self::LocalSize(dimension) => write!(f, "local {dimension}"),
            Self::Dimensions => write!(f, "dimensions 0"),
            Self::Binary(operation, left, right) => {
                write!(f, "{} {left} {right}", operation_word(operation))
            }
            Self::Not(condition) => write!(f, "not {condition}"),
            Self::Select(test, first, second) => write!(f, "select {test} {first} {second}"),
            Self::Wrap(value, range) => write!(f, "wrap {value} {} {}", range.low, range.high),
            Self::Fit(value, range) => write!(f, "fit {value} {} {}", range.low, range.high),
            Self::Assume(condition) => write!(f, "assume {condition}"),
            Self::Doubt(condition) => write!(f, "doubt {condition}"),
        }
    }
}

/// Whether a formula in `text` has a step for the size of a work-group.
pub(crate) fn asks_group_size(text: &str) -> bool {
    text.contains(";local ")
}

pub(super) fn origin_word(origin: Origin) -> &'static str {
    match origin {
        Origin::Contract => "requires",
        Origin::Certain(Storage::Parameters) => "uses",
        Origin::Possible(Storage::Parameters) => "may_use",
        Origin::Certain(Storage::Arrays) => "indexes",
        Origin::Possible(Storage::Arrays) => "may_index",
    }
}

pub(super) fn operation_word(operation: Operation) -> &'static str {
    match operation {
        Operation::Add => "add",
        Operation::Sub => "sub",
        Operation::Mul => "mul",
        Operation::Div => "div",
        Operation::Rem => "rem",
        Operation::Shl => "shl",
        Operation::Shr => "shr",
        Operation::And => "and",
        Operation::Or => "or",
        Operation::Xor => "xor",
        Operation::Min => "min",
        Operation::Max => "max",
        Operation::Less => "less",
        Operation::Equal => "equal",
    }
}
