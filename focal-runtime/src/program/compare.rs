//! Comparing a kernel that was read with run-time defines to the one that was bound.

use focal_syntax::{Kernel, Param, ParamKind, Scalar, TypeKind};

use super::describe;
use crate::base::descriptor::KernelDescriptor;

/// How the parameters' types have changed. Each change comes with words that name the parameter.
pub(super) enum Change {
    None,
    /// Some pointers have another vector width. The bound Rust types still fit.
    Widths,
    /// A struct or an enum has the same size, but other members. The device's checks tell whether
    /// the members that Rust knows are still in place.
    Members(String),
    Other(String),
}

pub(super) fn change(bound: &KernelDescriptor, read: &Kernel) -> Change {
    if read.params().len() != bound.params.len() {
        return Change::Other(other_count(bound, read));
    }
    if let Some(name) = moved_parameter(bound, read) {
        return Change::Other(format!("this build moves parameter `{name}`"));
    }
    let old = spellings(&bound.resolved, &bound.layout);
    let new = spellings(read.resolved(), read.layout());
    let mut found = Change::None;
    for (index, param) in read.params().iter().enumerate() {
        let name = &bound.params[index].name;
        let old = &old[index];
        let new = &new[index];
        if old.layout == new.layout {
            continue;
        }
        if is_other_width(old.layout, param) {
            if let Change::None = found {
                found = Change::Widths;
            }
        } else if old.without(name) == new.without(param.name()) {
            if !matches!(found, Change::Members(_)) {
                found = Change::Members(format!(
                    "the type of parameter `{name}` has other members in this build"
                ));
            }
        } else {
            return Change::Other(format!(
                "parameter `{name}` was bound as `{}`, but is `{}` in this build",
                old.resolved, new.resolved
            ));
        }
    }
    found
}

/// The bound kernel with the parameters and the bounds of `read`, which its Rust types fit.
pub(super) fn updated(mut bound: KernelDescriptor, read: &Kernel) -> KernelDescriptor {
    for (param, read) in bound.params.iter_mut().zip(read.params()) {
        let new = describe::parameter(read);
        param.restrict = new.restrict;
        // Only rustc knows the size of a type that the host supplies.
        if new.size > 0 {
            param.size = new.size;
        }
    }
    KernelDescriptor {
        written: read.written().to_owned().into(),
        resolved: read.resolved().to_owned().into(),
        layout: read.layout().to_owned().into(),
        bounds: read.facts().to_owned().into(),
        ..bound
    }
}

/// One parameter, as each of a kernel's two descriptions has it.
struct Spelling<'a> {
    resolved: &'a str,
    layout: &'a str,
}

impl Spelling<'_> {
    /// The resolved type alone, given the parameter's name.
    fn without(&self, name: &str) -> &str {
        let ty = self.resolved.strip_suffix(name).unwrap_or(self.resolved);
        ty.trim_end()
    }
}

/// In both descriptions, only the comma between two parameters has a blank after it.
fn spellings<'a>(resolved: &'a str, layout: &'a str) -> Vec<Spelling<'a>> {
    let list = resolved.split_once('(').map_or("", |(_, rest)| rest);
    let list = list.strip_suffix(')').unwrap_or(list);
    list.split(", ")
        .zip(layout.split(", "))
        .map(|(resolved, layout)| Spelling { resolved, layout })
        .collect()
}

/// Whether `new` is a pointer that differs from `old_layout` only in its number of lanes. Three
/// lanes don't count, because such a vector has a gap.
fn is_other_width(old_layout: &str, new: &Param) -> bool {
    let ParamKind::Pointer(pointer) = new.kind() else {
        return false;
    };
    let scalar: Scalar = match *pointer.pointee().kind() {
        TypeKind::Scalar(scalar) => scalar,
        TypeKind::Vector(scalar, lanes) if lanes != 3 => scalar,
        _ => return false,
    };
    let space = match pointer.space() {
        focal_syntax::Space::Global if pointer.is_const() => "global const",
        space => space.name(),
    };
    let old_width = old_layout.strip_prefix(&format!("{space} {}", scalar.name()));
    matches!(old_width, Some("*" | "2*" | "4*" | "8*" | "16*"))
}

/// A parameter that is in another place. It would get another parameter's argument.
fn moved_parameter<'a>(bound: &KernelDescriptor, read: &'a Kernel) -> Option<&'a str> {
    let was_bound = |name: &str| bound.params.iter().any(|param| param.name == name);
    let new_names = read.params().iter().map(Param::name);
    let (name, _) = new_names
        .zip(&bound.params)
        .find(|&(name, old)| name != old.name && !name.is_empty() && was_bound(name))?;
    Some(name)
}

fn other_count(bound: &KernelDescriptor, read: &Kernel) -> String {
    let old: Vec<&str> = bound.params.iter().map(|param| &*param.name).collect();
    let new: Vec<&str> = read.params().iter().map(Param::name).collect();
    let first_change = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (longer, change) = if new.len() > old.len() {
        (new, "adds")
    } else {
        (old, "removes")
    };
    format!("this build {change} parameter `{}`", longer[first_change])
}
