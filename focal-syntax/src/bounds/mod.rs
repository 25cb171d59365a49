//! The conditions that a kernel's launches must meet: their form, their text, and their check.
//!
//! The analysis of a kernel writes them as text (`encode`), which generated code carries to the
//! runtime. The runtime reads the text (`decode`) and checks each launch against it (`check`).
//!
//! This module is for `focal-runtime`, and changes with it.

mod check;
mod decode;
pub(crate) mod encode;
mod evaluate;
pub(crate) mod formula;
mod launch;
mod refusal;
mod search;

pub use decode::DecodeError;
pub use launch::{ElementSizes, Grid, LaunchView};
pub use refusal::Refusal;

use formula::{Formula, Origin};
use search::Budget;

/// How much is asked of a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rigor {
    /// Nothing.
    Unchecked,
    /// That it is not certain to overrun.
    #[default]
    Plain,
    /// The same, and the device tests each access that is not proved.
    Guarded,
    /// The same, and it is not certain to overflow.
    Strict,
}

/// What was learnt from the body and the comment of one kernel.
#[derive(Debug, Default)]
pub struct Bounds {
    is_splittable: bool,
    local_memory: u64,
    /// Contracts come first, so that a refusal uses the author's own words where it can.
    /// The second walk's come last, so that their searches use only the budget that is left.
    formulas: Vec<Formula>,
}

impl Bounds {
    /// Reads the text that [`Kernel::facts`](crate::Kernel::facts) gives for a kernel with
    /// `parameter_count` parameters. The empty text allows every launch.
    pub fn decode(text: &str, parameter_count: usize) -> Result<Self, DecodeError> {
        let mut bounds = Self::default();
        for (index, line) in text.lines().enumerate() {
            if line == encode::SPLIT {
                bounds.is_splittable = true;
            } else if let Some(bytes) = decode::local_memory(line) {
                bounds.local_memory = bytes;
            } else {
                let formula = decode::formula(line, index + 1, parameter_count)?;
                bounds.formulas.push(formula);
            }
        }
        Ok(bounds)
    }

    /// Whether the kernel can't tell one launch from several that cover the same ids.
    #[inline]
    pub fn is_splittable(&self) -> bool {
        self.is_splittable
    }

    /// The bytes of local memory that the kernel's body declares, or 0 if that is not known.
    pub fn local_memory(&self) -> u64 {
        self.local_memory
    }

    /// Whether a bound depends on the size of a work-group, so that the driver must not choose it.
    pub fn needs_group_size(&self) -> bool {
        // A kernel may rely on the driver's choice, so the second walk must not take that away.
        self.formulas
            .iter()
            .any(|formula| formula.origin != Origin::SecondWalk && formula.uses_group_size())
    }

    /// Refuses a launch that is certain to overrun or that breaks a contract. If `strict`, it also
    /// refuses one that can't be decided. It allocates only to refuse.
    #[inline]
    pub fn check(&self, launch: &impl LaunchView, strict: bool) -> Result<(), Refusal> {
        let budget = Budget::new(strict);
        for formula in &self.formulas {
            let is_optional = formula.origin == Origin::SecondWalk;
            // Without the group size, a search would use up its budget and find nothing certain.
            if is_optional && launch.grid().local.is_none() && formula.uses_group_size() {
                continue;
            }
            check::check(formula, launch, strict && !is_optional, &budget)?;
        }
        Ok(())
    }
}
