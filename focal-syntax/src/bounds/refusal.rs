//! Why a launch is refused, in words that name the parameter and the numbers.

use std::fmt;

use super::formula::{Claim, DIMENSIONS, Formula, MemoryUse};
use super::launch::LaunchView;
use super::search::Witness;
use crate::integer::span::Span;

/// Why a launch must not run. It prints as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It would overrun a buffer or break a contract, or `strict` can't show that it won't.
    OutOfBounds(String),
    /// An image's pixels are not of the class that the kernel reads or writes.
    WrongPixels(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::OutOfBounds(message) | Self::WrongPixels(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Refusal {}

/// `witness` has an index at which `used` lies outside its buffer.
pub(super) fn overrun(launch: &impl LaunchView, used: &MemoryUse, witness: &Witness) -> Refusal {
    let length = describe_length(launch, used.param);
    let work_item = describe_work_item(launch, witness);
    let sizes = launch.element_sizes(used.param);
    let element = sizes.map_or(used.element, |sizes| sizes.given as i128);
    let first_byte = witness.value.saturating_mul(used.unit);
    if first_byte < 0 {
        let first = first_byte.div_euclid(element);
        return Refusal::OutOfBounds(format!(
            "{length}, but {work_item} would use its element {first}, which lies before its start"
        ));
    }
    let last = first_byte.saturating_add(used.bytes - 1) / element;
    let needed = last.saturating_add(1);
    let work_size = &launch.grid().global[..dimensions(launch)];
    Refusal::OutOfBounds(format!(
        "{length}, but needs at least {needed}: {work_item} would use its element {last}; \
         check the length, the work size {work_size:?} and the other arguments"
    ))
}

pub(super) fn undecided(launch: &impl LaunchView, param: usize) -> Refusal {
    let length = describe_length(launch, param);
    Refusal::OutOfBounds(format!(
        "{length}, and `strict` can't show that this launch stays within them"
    ))
}

/// A value of `formula` may leave `range`. It is certain to if there is a witness.
pub(super) fn overflow(
    launch: &impl LaunchView,
    formula: &Formula,
    range: Span,
    witness: Option<&Witness>,
) -> Refusal {
    let param = formula.claims.iter().find_map(|(_, claim)| match *claim {
        Claim::Memory(MemoryUse { param, .. }) | Claim::Pixels { param, .. } => Some(param),
        Claim::Holds(_) | Claim::Show(_) => None,
    });
    let name = param.map_or("", |param| launch.name(param));
    let reason = match witness {
        Some(witness) => {
            let work_item = describe_work_item(launch, witness);
            format!("{work_item} computes {}", witness.value)
        }
        None => "a work-item may compute a value".into(),
    };
    let Span { low, high } = range;
    Refusal::OutOfBounds(format!(
        "`strict` can't show that this launch stays within `{name}`: {reason} outside the range \
         from {low} to {high} that its indexing allows"
    ))
}

/// The kernel uses image `param` with the built-ins that end in `suffix`.
pub(super) fn wrong_pixels(launch: &impl LaunchView, param: usize, suffix: &str) -> Refusal {
    let name = launch.name(param);
    let given = pixel_class(launch.pixel_suffix(param).unwrap_or_default());
    let needed = pixel_class(suffix);
    Refusal::WrongPixels(format!(
        "`{name}` has {given} pixels, but the kernel uses it with `read_image{suffix}` or \
         `write_image{suffix}`, which need {needed} ones"
    ))
}

/// `contract` doesn't hold when the steps of `formula` have the values in `spans`.
pub(super) fn broken_contract(contract: &str, formula: &Formula, spans: &[Span]) -> Refusal {
    let mut values = vec![];
    for (step, claim) in &formula.claims {
        if let Claim::Show(name) = claim {
            values.push(match spans[*step].value() {
                Some(value) => format!("{name} = {value}"),
                None => format!("{name} is beyond 128 bits or divides by zero"),
            });
        }
    }
    let mut message = format!("it requires `{contract}`");
    if !values.is_empty() {
        message += ", but ";
        message += &values.join(", ");
    }
    Refusal::OutOfBounds(message)
}

fn pixel_class(suffix: &str) -> &'static str {
    match suffix {
        "f" => "floating or normalized",
        "i" => "signed integer",
        _ => "unsigned integer",
    }
}

fn describe_length(launch: &impl LaunchView, param: usize) -> String {
    let name = launch.name(param);
    match launch.len(param) {
        1 => format!("`{name}` has 1 element"),
        len => format!("`{name}` has {len} elements"),
    }
}

fn describe_work_item(launch: &impl LaunchView, witness: &Witness) -> String {
    match &witness.global_id[..dimensions(launch)] {
        [id] => format!("work-item {id}"),
        ids => format!("work-item {ids:?}"),
    }
}

fn dimensions(launch: &impl LaunchView) -> usize {
    launch.grid().dimensions.min(DIMENSIONS)
}
