//! Holds a launch against one formula's claims, and words the refusals.

use super::LaunchView;
use super::evaluate::Evaluator;
use super::formula::{Claim, Formula, MOST_STEPS, Step};
use super::search::{Outcome, search};
use super::span::Span;

/// The regions that a search looks at: where giving up lets the launch pass, and where it refuses it.
const REGIONS: u32 = 200;
const STRICT_REGIONS: u32 = 20_000;

pub(super) struct Check<'a, L> {
    pub(super) formula: &'a Formula,
    pub(super) launch: &'a L,
    pub(super) strict: bool,
}

impl<L: LaunchView> Check<'_, L> {
    #[inline]
    pub(super) fn run(&self) -> Result<(), String> {
        // Filling the spans would take longer than a small formula does.
        match self.formula.steps.len() {
            ..=4 => self.run_with(&mut [Span::ALL; 4]),
            5..=24 => self.run_with(&mut [Span::ALL; 24]),
            _ => self.run_with(&mut [Span::ALL; MOST_STEPS]),
        }
    }

    fn run_with(&self, spans: &mut [Span]) -> Result<(), String> {
        let Self { formula, launch, .. } = *self;
        let mut evaluator = Evaluator::new(launch, &formula.steps, spans);
        let (is_reached, may_overflow) = (evaluator.run(), evaluator.dropped_overflows);
        for (step, claim) in formula.claims.iter().filter(|_| is_reached) {
            match *claim {
                Claim::Memory { param, unit, bytes, element } => {
                    let len = launch.len(param) as i128;
                    let is_plain = unit == element && bytes == element;
                    let last = if is_plain { len - 1 } else { (len * element - bytes).div_euclid(unit) };
                    if !spans[*step].lies_in(Span::new(0, last)) {
                        self.overrun(*step, Span::at_least(last + 1), param, [unit, bytes, element])?;
                        self.overrun(*step, Span::at_most(-1), param, [unit, bytes, element])?;
                    }
                }
                Claim::Pixels { param, ref suffix } => match launch.pixel_suffix(param) {
                    Some(actual) if actual != suffix => self.wrong_pixels(*step, param, suffix, actual)?,
                    _ => {}
                },
                Claim::Holds(ref text) if spans[*step] != Span::TRUE => return Err(self.broken(text, spans)),
                Claim::Holds(_) | Claim::Show(_) => {}
            }
        }
        if self.strict && may_overflow { self.overflow() } else { Ok(()) }
    }

    fn search(&self, steps: &[Step], target: usize, forbidden: Span) -> Outcome {
        search(self.launch, steps, target, forbidden, if self.strict { STRICT_REGIONS } else { REGIONS })
    }

    #[cold]
    fn overrun(&self, step: usize, forbidden: Span, param: usize, sizes: [i128; 3]) -> Result<(), String> {
        let (name, len, [unit, bytes, element]) = (self.launch.name(param), self.launch.len(param), sizes);
        let has = || format!("`{name}` has {len} element{}", if len == 1 { "" } else { "s" });
        match self.search(&self.formula.steps, step, forbidden) {
            Outcome::Found(id, index) if index < 0 => Err(format!(
                "{}, but {} would use its element {}, which lies before its start",
                has(),
                self.work_item(id),
                index.saturating_mul(unit).div_euclid(element)
            )),
            Outcome::Found(id, index) => {
                let last = index.saturating_mul(unit).saturating_add(bytes - 1) / element;
                Err(format!(
                    "{}, but needs at least {}: {} would use its element {last}; check the length, the work size \
                     {:?} and the other arguments",
                    has(),
                    last.saturating_add(1),
                    self.work_item(id),
                    &self.launch.global()[..self.launch.dimensions()]
                ))
            }
            Outcome::Undecided if self.strict => {
                Err(format!("{}, and `strict` can't show that this launch stays within them", has()))
            }
            Outcome::Never | Outcome::Undecided => Ok(()),
        }
    }

    #[cold]
    fn wrong_pixels(&self, step: usize, param: usize, used: &str, actual: &str) -> Result<(), String> {
        let Outcome::Found(..) = self.search(&self.formula.steps, step, Span::ALL) else { return Ok(()) };
        let class = |suffix| match suffix {
            "f" => "floating or normalized",
            "i" => "signed integer",
            _ => "unsigned integer",
        };
        Err(format!(
            "`{}` has {} pixels, but the kernel uses it with `read_image{used}` or `write_image{used}`, which need {} \
             ones",
            self.launch.name(param),
            class(actual),
            class(used)
        ))
    }

    #[cold]
    fn broken(&self, contract: &str, spans: &[Span]) -> String {
        let shown =
            self.formula.claims.iter().filter_map(|(step, claim)| match (claim, spans[*step].value()) {
                (Claim::Show(term), Some(value)) => Some(format!("{term} = {value}")),
                (Claim::Show(term), None) => Some(format!("{term} is beyond 128 bits or divides by zero")),
                _ => None,
            });
        let values = shown.collect::<Vec<_>>().join(", ");
        format!("it requires `{contract}`{}{values}", if values.is_empty() { "" } else { ", but " })
    }

    /// Refuses a launch in which an index, a guard or a loop may leave the range where C defines it.
    #[cold]
    fn overflow(&self) -> Result<(), String> {
        for (at, step) in self.formula.steps.iter().enumerate() {
            let Step::Fit(value, Span { lo, hi }) = *step else { continue };
            for forbidden in [Span::at_least(hi + 1), Span::at_most(lo - 1)] {
                let reason = match self.search(&self.formula.steps[..at], value, forbidden) {
                    Outcome::Never => continue,
                    Outcome::Found(id, value) => format!("{} computes {value}", self.work_item(id)),
                    Outcome::Undecided => "a work-item may compute a value".into(),
                };
                let name = self.formula.claims.iter().find_map(|(_, claim)| match *claim {
                    Claim::Memory { param, .. } | Claim::Pixels { param, .. } => {
                        Some(self.launch.name(param))
                    }
                    _ => None,
                });
                return Err(format!(
                    "`strict` can't show that this launch stays within `{}`: {reason} outside the range from {lo} \
                     to {hi} that its indexing allows",
                    name.unwrap_or_default()
                ));
            }
        }
        Ok(())
    }

    fn work_item(&self, id: [i128; 3]) -> String {
        match self.launch.dimensions() {
            1 => format!("work-item {}", id[0]),
            dimensions => format!("work-item {:?}", &id[..dimensions]),
        }
    }
}
