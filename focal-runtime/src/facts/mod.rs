//! What the macro learnt from a kernel's body and comment, checked against each launch.

mod check;
mod evaluate;
mod formula;
mod search;
mod span;
#[cfg(test)]
mod tests;

use crate::driver::Grid;
use formula::{Formula, Step};

/// The facts of one kernel.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    splittable: bool,
    /// The contracts come first, since they speak in the author's terms.
    formulas: Vec<(Source, Formula)>,
}

/// Where a formula came from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Contract,
    /// A contract that any define could change.
    FragileContract,
    Body,
}

/// One launch, as the facts see it. Unused dimensions have size 1 and offset 0.
pub(crate) trait LaunchView {
    /// Its ids, with no side of 0. It has a work-group size unless the driver chooses that.
    fn grid(&self) -> &Grid;
    /// The name of parameter `index`.
    fn name(&self, index: usize) -> &str;
    /// The bytes of by-value parameter `index`, in the host's order. Empty for any other kind.
    fn value(&self, index: usize) -> &[u8];
    /// The number of elements of the buffer or local memory given for parameter `index`.
    fn len(&self, index: usize) -> usize;
    /// For an image, the suffix of the built-ins that read and write its pixels: `f`, `i` or `ui`.
    fn pixel_suffix(&self, index: usize) -> Option<&'static str>;
    /// For an image, its width, height and depth.
    fn image_size(&self, index: usize) -> [usize; 3];
}

impl Facts {
    /// Reads what `focal-syntax` encoded. The empty string says nothing.
    pub(crate) fn decode(text: &str) -> Self {
        let formulas = text.lines().filter_map(|line| {
            let (source, items) = match line.split_once(';')? {
                ("requires", items) => (Source::Contract, items),
                ("requires_unless_defines", items) => (Source::FragileContract, items),
                (_, items) => (Source::Body, items),
            };
            let formula = Formula::decode(items);
            debug_assert!(formula.is_some(), "unreadable facts: {line}");
            Some((source, formula?))
        });
        Self {
            splittable: text.lines().any(|line| line == "split"),
            formulas: formulas.collect(),
        }
    }

    /// What still holds once `defines` (names and bodies) or other compiler options are given at run time: the
    /// contracts whose constants are unchanged, or replaced by plain numbers.
    pub(crate) fn with_run_time_defines(mut self, defines: &[(String, String)]) -> Self {
        self.formulas
            .retain_mut(|(source, Formula { steps, macros, .. })| {
                *source == Source::Contract
                    && macros.iter().all(|(step, name)| {
                        match defines.iter().find(|define| define.0 == *name) {
                            Some((_, body)) => decimal(body)
                                .map(|value| steps[*step] = Step::Number(value))
                                .is_some(),
                            None => true,
                        }
                    })
            });
        Self {
            splittable: false,
            ..self
        }
    }

    /// Whether the kernel can't tell one launch from several that cover the same ids.
    pub(crate) fn splittable(&self) -> bool {
        self.splittable
    }

    /// Whether a bound depends on the size of a work-group, so that the driver must not choose it.
    pub(crate) fn needs_group_size(&self) -> bool {
        self.formulas
            .iter()
            .flat_map(|(_, formula)| &formula.steps)
            .any(|step| matches!(step, Step::LocalSize(_)))
    }

    /// Refuses a launch that is certain to overrun or that breaks a contract and, if `strict`, one that can't
    /// be decided. The message names the parameter and the numbers. Allocates only to refuse.
    #[inline]
    pub(crate) fn check(&self, launch: &impl LaunchView, strict: bool) -> crate::Result<()> {
        check::check(
            self.formulas.iter().map(|(_, formula)| formula),
            launch,
            strict,
        )
    }
}

/// The value of a plain decimal number, which C reads as Rust does.
fn decimal(text: &str) -> Option<i128> {
    let digits = text.trim().trim_end_matches(['u', 'U', 'l', 'L']);
    digits
        .parse()
        .ok()
        .filter(|value: &i128| value.to_string() == digits)
}
