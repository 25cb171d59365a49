//! What the host passes for a parameter, or why no host can.

use std::collections::HashSet;

use super::types::Types;
use crate::model::{Access, Bound, ParamKind, Pointer, Scalar, Space, Type, TypeKind};
use crate::options::Std;
use crate::parse::{Parameter, Parsed, Scope, Shape, Ty};
use crate::source::Fault;
use crate::token::Pos;

/// Something that OpenCL doesn't allow in a parameter that is passed by value.
struct Forbidden {
    what: String,
    advice: String,
}

/// `follows_pointer` says whether an earlier parameter is a pointer.
pub(super) fn kind(
    parameter: &Parameter,
    follows_pointer: bool,
    types: &Types,
) -> Parsed<ParamKind> {
    let Parameter { ty, pos, .. } = *parameter;
    let refuse = |reason: &str| Err(Fault::new(pos, reason));
    if let Shape::Pointer(_) = ty.shape
        && let Some(target) = types.scope.target(ty)
    {
        return pointer(ty, target, pos, types).map(ParamKind::Pointer);
    }
    match ty.shape {
        Shape::Image(shape) => {
            let access = ty.qualifiers.access.unwrap_or(Access::ReadOnly);
            Ok(ParamKind::Image(shape, access))
        }
        Shape::Sampler => Ok(ParamKind::Sampler),
        Shape::DeviceOnly("pipe") => refuse("pipes are not supported"),
        Shape::DeviceOnly("queue_t") => refuse("device queues (`queue_t`) are not supported"),
        Shape::Void => refuse("a parameter can't be `void`"),
        Shape::Host(_) => types.lower(ty, pos).map(ParamKind::Value),
        _ => value(ty, pos, follows_pointer, types).map(ParamKind::Value),
    }
}

fn pointer(ty: Ty, target: Ty, pos: Pos, types: &Types) -> Parsed<Pointer> {
    let pointee = types.lower(target, pos)?;
    if pointee.kind == TypeKind::Pointer && types.scope.std < Std::Cl20 {
        return Err(Fault::new(pos, "OpenCL 1.2 forbids a pointer to a pointer"));
    }
    let Some(space) = target.qualifiers.space else {
        let message =
            "a pointer needs an address space: put `global`, `constant` or `local` before its type";
        return Err(Fault::new(pos, message));
    };
    Ok(Pointer {
        space,
        is_const: target.qualifiers.is_const || space == Space::Constant,
        is_restrict: ty.qualifiers.is_restrict,
        pointee,
        bound: Bound::Unknown,
        bound_text: String::new(),
        is_bound_for_strict: false,
    })
}

fn value(ty: Ty, pos: Pos, follows_pointer: bool, types: &Types) -> Parsed<Type> {
    let scope = types.scope;
    scope.layout(ty, pos)?;
    if let Some(space) = ty.qualifiers.space {
        let space = space.name();
        let message = format!("only what a pointer points to can be `{space}`: is a `*` missing?");
        return Err(Fault::new(pos, message));
    }
    // Compilers let a struct hold a pointer of an earlier parameter's type. The device decides.
    let allows_pointers = follows_pointer || scope.std >= Std::Cl20;
    let found = find_forbidden(ty, allows_pointers, scope, &mut HashSet::new());
    let Some(Forbidden { what, advice }) = found else {
        return types.lower(ty, pos);
    };
    let message = if scope.record_body(ty).is_some() {
        format!("OpenCL forbids passing by value a struct or union that holds {what}: {advice}")
    } else {
        format!("OpenCL forbids passing {what} by value: {advice}")
    };
    Err(Fault::new(pos, message))
}

/// Searches a type and its members. `seen` has the records that were already searched.
fn find_forbidden(
    ty: Ty,
    allows_pointers: bool,
    scope: &Scope,
    seen: &mut HashSet<u32>,
) -> Option<Forbidden> {
    let ty = scope.innermost_element(ty);
    match ty.shape {
        Shape::Scalar(Scalar::Bool) => Some(Forbidden {
            what: "a `bool`".into(),
            advice: "use `uchar` or `int`".into(),
        }),
        // `size_t` and its kin.
        Shape::Scalar(scalar @ (Scalar::Long | Scalar::ULong)) => Some(Forbidden {
            what: format!("a `{}`", ty.distinct_name?),
            advice: format!("its size is the device's, so use `{}`", scalar.name()),
        }),
        Shape::Pointer(_) if !allows_pointers => Some(Forbidden {
            what: "a pointer".into(),
            advice: "make that a parameter of its own".into(),
        }),
        Shape::Record(index) if seen.insert(index) => {
            let mut members = scope.record_body(ty)?.members.iter();
            members.find_map(|member| find_forbidden(member.ty, allows_pointers, scope, seen))
        }
        _ => None,
    }
}
