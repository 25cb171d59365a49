//! Finds what is valid OpenCL C and yet can't be bound, so that the expansion can't fail.

use std::mem::discriminant;

use focal_syntax::{Kernel, Param, ParamKind, Program, Space, Type, TypeKind};

use crate::read::{File, Instances};

/// A message for each reason why `file` can't be bound.
pub(crate) fn faults(file: &File) -> Vec<String> {
    let mut faults = Vec::new();
    for path in file.programs.iter().flat_map(Program::files) {
        if path.to_str().is_none() {
            let path = path.display();
            faults.push(format!(
                "Cargo can't watch `{path}`, because its path is not Unicode"
            ));
        }
    }
    for instances in file.kernels() {
        faults.extend(kernel_fault(&instances, file.programs.len()));
    }
    faults
}

/// Says why one Rust type can't stand for all the instances of a kernel, if it can't.
fn kernel_fault(instances: &Instances, combinations: usize) -> Option<String> {
    let first = instances.first();
    let name = first.name();
    let place = first.place();
    let count = instances.kernels.len();
    if count != 1 && count != combinations {
        return Some(format!(
            "kernel `{name}` exists for only some of the generic types: bind those in a module of \
             their own\n --> {place}"
        ));
    }
    let other = instances.kernels[1..]
        .iter()
        .find(|other| !same_parameters(first, other))?;
    Some(format!(
        "the generic types change more than the types of the parameters of kernel `{name}`: bind \
         each in a module of its own\n --> {place}\n  {:#}\n  {:#}",
        first.resolved(),
        other.resolved()
    ))
}

fn same_parameters(left: &Kernel, right: &Kernel) -> bool {
    let mut pairs = left.params().iter().zip(right.params());
    left.params().len() == right.params().len() && pairs.all(|(left, right)| same_kind(left, right))
}

/// Whether one Rust parameter can serve for both.
fn same_kind(left: &Param, right: &Param) -> bool {
    match (left.kind(), right.kind()) {
        (ParamKind::Value(left), ParamKind::Value(right)) => can_select_between(left, right),
        (ParamKind::Pointer(left), ParamKind::Pointer(right)) => {
            let left_is_local = left.space() == Space::Local;
            let right_is_local = right.space() == Space::Local;
            left_is_local == right_is_local
                && left.is_const() == right.is_const()
                && can_select_between(left.pointee(), right.pointee())
        }
        (
            ParamKind::Image(left_shape, left_access),
            ParamKind::Image(right_shape, right_access),
        ) => left_shape == right_shape && left_access == right_access,
        (left, right) => discriminant(left) == discriminant(right),
    }
}

/// Whether one generic Rust type can stand for both. `void` and host types can't be selected, so
/// they must be the same in every combination.
fn can_select_between(left: &Type, right: &Type) -> bool {
    let is_selectable = |ty: &Type| !matches!(ty.kind(), TypeKind::Void | TypeKind::Host(_));
    (is_selectable(left) && is_selectable(right)) || left.kind() == right.kind()
}
