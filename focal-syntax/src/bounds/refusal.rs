//! Why a launch is refused, in words that name the parameter and the numbers.

use std::fmt;

use super::formula::{ArrayUse, Claim, DIMENSIONS, Formula, MemoryUse};
use super::launch::LaunchView;
use super::search::Witness;
use crate::integer::span::Span;

/// Why a launch must not run. It prints as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It would overrun or misalign memory, break a contract, or under `strict` overflow an index.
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

/// `witness` computes a value that `claim` doesn't allow. A pixel outside its image is left to the
/// device, which usually ignores it.
pub(super) fn broken_claim(
    launch: &impl LaunchView,
    claim: &Claim,
    witness: &Witness,
) -> Option<Refusal> {
    let message = match claim {
        Claim::Memory(used) => buffer_overrun(launch, used, witness),
        Claim::Array(used) => array_overrun(launch, used, witness),
        Claim::Aligned { alignment, name } => format!(
            "{} would use `{name}` through a type that must be aligned to {alignment} bytes, at \
             an address that is {} past a multiple of that; use `vload` and `vstore`, or another \
             offset",
            describe_work_item(launch, witness),
            witness.value
        ),
        Claim::Pixels { param, suffix } => return Some(wrong_pixels(launch, *param, suffix)),
        Claim::Coordinate { .. } | Claim::Holds(_) | Claim::Show(_) => return None,
    };
    Some(Refusal::OutOfBounds(message))
}

fn buffer_overrun(launch: &impl LaunchView, used: &MemoryUse, witness: &Witness) -> String {
    let length = describe_length(launch.name(used.param), launch.len(used.param) as i128);
    let work_item = describe_work_item(launch, witness);
    let sizes = launch.element_sizes(used.param);
    let element = sizes.map_or(used.element, |sizes| sizes.given as i128);
    let stray = stray_element(witness.value, used.unit, used.bytes, element);
    if stray < 0 {
        return format!(
            "{length}, but {work_item} would use its element {stray}, which lies before its start"
        );
    }
    let needed = stray.saturating_add(1);
    let work_size = &launch.grid().global[..dimensions(launch)];
    format!(
        "{length}, but needs at least {needed}: {work_item} would use its element {stray}; \
         check the length, the work size {work_size:?} and the other arguments"
    )
}

fn array_overrun(launch: &impl LaunchView, used: &ArrayUse, witness: &Witness) -> String {
    let length = describe_length(&used.name, used.length);
    let work_item = describe_work_item(launch, witness);
    let stray = stray_element(witness.value, used.unit, used.bytes, used.element);
    format!(
        "the array {length}, but {work_item} would use its element {stray}; check the local size \
         and the arguments"
    )
}

/// The element that lies furthest outside, among those that `bytes` bytes at `index * unit` cover.
fn stray_element(index: i128, unit: i128, bytes: i128, element: i128) -> i128 {
    match index.saturating_mul(unit) {
        first_byte @ ..0 => first_byte.div_euclid(element),
        first_byte => first_byte.saturating_add(bytes - 1) / element,
    }
}

/// `witness` computes a value of `formula` that lies outside `range`.
pub(super) fn overflow(
    launch: &impl LaunchView,
    formula: &Formula,
    range: Span,
    witness: &Witness,
) -> Refusal {
    let param = formula.claims.iter().find_map(|(_, claim)| claim.param());
    let name = param.map_or("", |param| launch.name(param));
    let work_item = describe_work_item(launch, witness);
    let value = witness.value;
    let Span { low, high } = range;
    Refusal::OutOfBounds(format!(
        "`strict` can't show that this launch stays within `{name}`: {work_item} computes {value} \
         outside the range from {low} to {high} that its indexing allows"
    ))
}

/// The kernel uses image `param` with the built-ins that end in `suffix`.
fn wrong_pixels(launch: &impl LaunchView, param: usize, suffix: &str) -> Refusal {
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

fn describe_length(name: &str, len: i128) -> String {
    match len {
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
