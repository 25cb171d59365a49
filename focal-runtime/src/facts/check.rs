//! Holds a launch against one formula's claims, and words the refusals.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::Ordering::Relaxed;

use super::LaunchView;
use super::evaluate::Evaluator;
use super::formula::{Claim, Formula, MOST_STEPS, Step};
use super::search::{Outcome, search};
use super::span::Span;
use crate::Result;
use crate::error::refuse;

/// The regions that a launch's searches may look at: where giving up lets it pass, and where it refuses it.
const REGIONS: u32 = 400;
const STRICT_REGIONS: u32 = 50_000;

struct Check<'a, L> {
    formula: &'a Formula,
    launch: &'a L,
    strict: bool,
    regions: &'a Cell<u32>,
}

#[inline]
pub(super) fn check<'f>(
    mut formulas: impl Iterator<Item = &'f Formula>,
    launch: &impl LaunchView,
    strict: bool,
) -> Result<()> {
    let regions = &Cell::new(if strict { STRICT_REGIONS } else { REGIONS });
    formulas.try_for_each(|formula| {
        Check {
            formula,
            launch,
            strict,
            regions,
        }
        .run()
    })
}

impl<L: LaunchView> Check<'_, L> {
    #[inline]
    fn run(&self) -> Result<()> {
        // Filling the spans would take longer than a small formula does.
        match self.formula.steps.len() {
            ..=4 => self.run_with(&mut [Span::ALL; 4]),
            5..=24 => self.run_with(&mut [Span::ALL; 24]),
            _ => self.run_with(&mut [Span::ALL; MOST_STEPS]),
        }
    }

    fn run_with(&self, spans: &mut [Span]) -> Result<()> {
        let mut evaluator = Evaluator::new(self.launch, &self.formula.steps, spans);
        let claims = if evaluator.run() {
            &self.formula.claims[..]
        } else {
            &[]
        };
        let may_overflow = self.strict && evaluator.dropped_overflows;
        if may_overflow
            || !claims
                .iter()
                .all(|(step, claim)| spans[*step].lies_in(self.allowed(claim)))
        {
            return self.examine(claims, spans, may_overflow);
        }
        Ok(())
    }

    /// The values that a claim's step may have.
    #[inline]
    fn allowed(&self, claim: &Claim) -> Span {
        match *claim {
            Claim::Memory {
                param,
                unit,
                bytes,
                element,
            } => {
                let len = self.launch.len(param) as i128;
                let is_plain = unit == element && bytes == element;
                Span::new(
                    0,
                    if is_plain {
                        len - 1
                    } else {
                        (len * element - bytes).div_euclid(unit)
                    },
                )
            }
            Claim::Pixels { param, ref suffix }
                if self.launch.pixel_suffix(param) != Some(suffix) =>
            {
                Span::NONE
            }
            Claim::Holds(_) => Span::TRUE,
            Claim::Pixels { .. } | Claim::Show(_) => Span::ALL,
        }
    }

    /// Decides a launch that one pass over the steps leaves in doubt. That can take many, so a launch with the
    /// same numbers as the last one to get through, such as one with its buffers swapped, is spared them.
    #[cold]
    fn examine(&self, claims: &[(usize, Claim)], spans: &[Span], may_overflow: bool) -> Result<()> {
        let mut hasher = DefaultHasher::new();
        (
            self.strict,
            self.launch.grid().global,
            self.launch.grid().offset,
            spans,
        )
            .hash(&mut hasher);
        claims
            .iter()
            .for_each(|(_, claim)| self.allowed(claim).hash(&mut hasher));
        let digest = hasher.finish();
        if self.formula.last_passed.load(Relaxed) == digest {
            return Ok(());
        }
        for &(step, ref claim) in claims {
            let allowed = self.allowed(claim);
            match *claim {
                _ if spans[step].lies_in(allowed) => {}
                Claim::Memory {
                    param,
                    unit,
                    bytes,
                    element,
                } => {
                    for forbidden in [Span::at_least(allowed.hi + 1), Span::at_most(-1)] {
                        if !spans[step].meet(forbidden).is_empty() {
                            self.overrun(step, forbidden, param, [unit, bytes, element])?;
                        }
                    }
                }
                Claim::Pixels { param, ref suffix } => self.wrong_pixels(step, param, suffix)?,
                Claim::Holds(ref text) => refuse!(OutOfBounds, "{}", self.broken(text, spans)),
                Claim::Show(_) => {}
            }
        }
        if may_overflow {
            self.overflow()?;
        }
        self.formula.last_passed.store(digest, Relaxed);
        Ok(())
    }

    fn search(&self, steps: &[Step], target: usize, forbidden: Span) -> Outcome {
        // The first region alone decides the usual cases, so no search goes without it.
        let mut regions = self.regions.get().max(1);
        let outcome = search(self.launch, steps, target, forbidden, &mut regions);
        self.regions.set(regions);
        outcome
    }

    fn overrun(&self, step: usize, forbidden: Span, param: usize, sizes: [i128; 3]) -> Result<()> {
        let (name, len, [unit, bytes, element]) =
            (self.launch.name(param), self.launch.len(param), sizes);
        let has = || {
            format!(
                "`{name}` has {len} element{}",
                if len == 1 { "" } else { "s" }
            )
        };
        match self.search(&self.formula.steps, step, forbidden) {
            Outcome::Found(id, index) if index < 0 => refuse!(
                OutOfBounds,
                "{}, but {} would use its element {}, which lies before its start",
                has(),
                self.work_item(id),
                index.saturating_mul(unit).div_euclid(element)
            ),
            Outcome::Found(id, index) => {
                let last = index.saturating_mul(unit).saturating_add(bytes - 1) / element;
                refuse!(
                    OutOfBounds,
                    "{}, but needs at least {}: {} would use its element {last}; check the length, the work size \
                     {:?} and the other arguments",
                    has(),
                    last.saturating_add(1),
                    self.work_item(id),
                    &self.launch.grid().global[..self.launch.grid().dimensions]
                )
            }
            Outcome::Undecided if self.strict => {
                refuse!(
                    OutOfBounds,
                    "{}, and `strict` can't show that this launch stays within them",
                    has()
                )
            }
            Outcome::Never | Outcome::Undecided => Ok(()),
        }
    }

    fn wrong_pixels(&self, step: usize, param: usize, used: &str) -> Result<()> {
        let Outcome::Found(..) = self.search(&self.formula.steps, step, Span::ALL) else {
            return Ok(());
        };
        let class = |suffix| match suffix {
            "f" => "floating or normalized",
            "i" => "signed integer",
            _ => "unsigned integer",
        };
        refuse!(
            InvalidInput,
            "`{}` has {} pixels, but the kernel uses it with `read_image{used}` or `write_image{used}`, which need {} \
             ones",
            self.launch.name(param),
            class(self.launch.pixel_suffix(param).unwrap_or_default()),
            class(used)
        )
    }

    fn broken(&self, contract: &str, spans: &[Span]) -> String {
        let shown = self.formula.claims.iter().filter_map(|(step, claim)| {
            match (claim, spans[*step].value()) {
                (Claim::Show(term), Some(value)) => Some(format!("{term} = {value}")),
                (Claim::Show(term), None) => {
                    Some(format!("{term} is beyond 128 bits or divides by zero"))
                }
                _ => None,
            }
        });
        let values = shown.collect::<Vec<_>>().join(", ");
        format!(
            "it requires `{contract}`{}{values}",
            if values.is_empty() { "" } else { ", but " }
        )
    }

    /// Refuses a launch in which an index, a guard or a loop may leave the range where C defines it.
    fn overflow(&self) -> Result<()> {
        for (at, step) in self.formula.steps.iter().enumerate() {
            let Step::Fit(value, Span { lo, hi }) = *step else {
                continue;
            };
            for forbidden in [Span::at_least(hi + 1), Span::at_most(lo - 1)] {
                let reason = match self.search(&self.formula.steps[..at], value, forbidden) {
                    Outcome::Never => continue,
                    Outcome::Found(id, value) => format!("{} computes {value}", self.work_item(id)),
                    Outcome::Undecided => "a work-item may compute a value".into(),
                };
                let name = self
                    .formula
                    .claims
                    .iter()
                    .find_map(|(_, claim)| match *claim {
                        Claim::Memory { param, .. } | Claim::Pixels { param, .. } => {
                            Some(self.launch.name(param))
                        }
                        _ => None,
                    });
                refuse!(
                    OutOfBounds,
                    "`strict` can't show that this launch stays within `{}`: {reason} outside the range from {lo} \
                     to {hi} that its indexing allows",
                    name.unwrap_or_default()
                );
            }
        }
        Ok(())
    }

    fn work_item(&self, id: [i128; 3]) -> String {
        match self.launch.grid().dimensions {
            1 => format!("work-item {}", id[0]),
            dimensions => format!("work-item {:?}", &id[..dimensions]),
        }
    }
}
