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
mod extent;
pub(crate) mod formula;
mod launch;
mod low_bits;
mod recent;
mod refusal;
mod relations;
mod rigor;
mod search;

use std::ops::Range;

pub use decode::DecodeError;
pub use launch::{ElementSizes, Grid, LaunchView, PrivateMemory};
pub use refusal::Refusal;
pub use rigor::{Rigor, Verdict};

use check::{BUDGET, Check};
use formula::{Formula, Origin, Storage};
use recent::Recent;

/// A check that takes more work than this is slower than recognising its launch.
const SLOW: usize = 200;

/// What was learnt from the body and the comment of one kernel.
#[derive(Debug, Default)]
pub struct Bounds {
    is_splittable: bool,
    needs_group_size: bool,
    sides_in_arrays: [bool; 3],
    local_memory: u64,
    private_memory: PrivateMemory,
    /// The pointers whose uses are all in the formulas, if the kernel has a `restrict` one.
    covered: Vec<usize>,
    /// In the order of their origins.
    formulas: Vec<Formula>,
    /// The size of the formulas that can refuse, and of them all.
    refusing_size: usize,
    whole_size: usize,
    recent: Recent,
}

/// Which uses of a kernel's arrays a work-group must fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayUses {
    /// Also those that are made only with some data.
    All,
    /// Those that are made with any data.
    Certain,
}

impl Bounds {
    /// Reads the text that [`Kernel::facts`](crate::Kernel::facts) gives for a kernel with
    /// `parameter_count` parameters. The empty text allows every launch.
    pub fn decode(text: &str, parameter_count: usize) -> Result<Self, DecodeError> {
        let mut bounds = Self::default();
        for (index, line) in text.lines().enumerate() {
            if line == encode::SPLIT {
                bounds.is_splittable = true;
            } else if line == encode::NEEDS_GROUP_SIZE {
                bounds.needs_group_size = true;
            } else if let Some(bytes) = decode::number_after(encode::LOCAL_MEMORY, line) {
                bounds.local_memory = bytes;
            } else if let Some(memory) = decode::private_memory(line) {
                bounds.private_memory = memory;
            } else if let Some(param) = decode::number_after(encode::COVERED, line) {
                bounds.covered.push(param);
            } else {
                bounds.add(decode::formula(line, index + 1, parameter_count)?);
            }
        }
        bounds.recent = Recent::new(bounds.formulas.iter().flat_map(Formula::params));
        Ok(bounds)
    }

    fn add(&mut self, formula: Formula) {
        self.needs_group_size |= formula.origin == Origin::Contract && formula.uses_group_size();
        if let Origin::Certain(Storage::Arrays) | Origin::Possible(Storage::Arrays) = formula.origin
        {
            for (known, own) in self.sides_in_arrays.iter_mut().zip(formula.group_sides) {
                *known |= own;
            }
        }
        self.whole_size += formula.size();
        if formula.origin.can_refuse() {
            self.refusing_size += formula.size();
        }
        self.formulas.push(formula);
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

    /// The size of one work-item's private arrays. It is 0 if they are small.
    pub fn private_memory(&self) -> PrivateMemory {
        self.private_memory
    }

    /// Counts `bytes` more private memory for each work-item.
    pub fn add_private_memory(&mut self, bytes: u64) {
        self.private_memory.least = self.private_memory.least.saturating_add(bytes);
        self.private_memory.most = self.private_memory.most.saturating_add(bytes);
    }

    /// Whether a parameter's bound depends on the size of a work-group, so that the driver must not
    /// choose it.
    pub fn needs_group_size(&self) -> bool {
        self.needs_group_size
    }

    /// For each dimension, whether an index into an array depends on the work-group's side.
    #[inline]
    pub fn sides_in_arrays(&self) -> [bool; 3] {
        self.sides_in_arrays
    }

    /// Whether no work-item is found that overruns an array by an index which depends on the size
    /// of the work-group.
    pub fn group_fits(&self, launch: &impl LaunchView, uses: ArrayUses) -> bool {
        // With all of its budget in reserve, a check looks at one region for each doubtful index.
        let mut check = Check::new(launch, Rigor::Plain, BUDGET, BUDGET);
        self.formulas_of_groups(uses)
            .all(|formula| check.is_spent() || check.run(formula).is_ok())
    }

    fn formulas_of_groups(&self, uses: ArrayUses) -> impl Iterator<Item = &Formula> {
        self.formulas.iter().filter(move |formula| {
            let counts = match formula.origin {
                Origin::Certain(Storage::Arrays) => true,
                Origin::Possible(Storage::Arrays) => uses == ArrayUses::All,
                _ => false,
            };
            counts && formula.uses_group_size()
        })
    }

    /// The bytes of pointer `param` outside which `launch` uses none, if that is known. It is known
    /// only in a kernel that has a `restrict` pointer.
    pub fn used_bytes(&self, launch: &impl LaunchView, param: usize) -> Option<Range<usize>> {
        if !self.covered.contains(&param) {
            return None;
        }
        let bytes = extent::used_bytes(&self.formulas, launch, param)?;
        if bytes.is_empty() {
            return Some(0..0);
        }
        let last: usize = bytes.high.try_into().ok()?;
        Some(bytes.low.try_into().ok()?..last.checked_add(1)?)
    }

    /// Refuses a launch that doesn't meet `rigor`. It allocates only for a launch that some
    /// work-item may get wrong.
    #[inline]
    pub fn check(&self, launch: &impl LaunchView, rigor: Rigor) -> Result<Verdict, Refusal> {
        let reserve = match rigor {
            Rigor::Unchecked => return Ok(Verdict::Undecided),
            Rigor::Plain => self.refusing_size,
            Rigor::Guarded | Rigor::Strict => self.whole_size,
        };
        if let Some(verdict) = self.recent.recall(launch, rigor) {
            return Ok(verdict);
        }
        let mut check = Check::new(launch, rigor, BUDGET, reserve);
        for formula in &self.formulas {
            check.add(formula)?;
        }
        if check.work > SLOW {
            self.recent.remember(launch, rigor, check.verdict);
        }
        Ok(check.verdict)
    }
}
