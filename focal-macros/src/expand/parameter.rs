//! Maps a kernel's parameters to Rust.

use focal_syntax::{Access, Bound, ParamKind, Pointer, Space, Type, TypeKind};

use super::docs;
use super::types::Types;
use crate::names::{Namespace, unraw};
use crate::read::Instances;

/// One parameter, as the generated functions take it.
pub(super) struct Parameter {
    pub(super) name: String,
    /// The type of its argument.
    pub(super) ty: String,
    /// The expression that makes an `Arg` of it.
    pub(super) arg: String,
    /// The type that describes it to kernel interfaces.
    pub(super) marker: String,
    /// The type of the `types` option that it holds, if that mentions a generic type.
    pub(super) generic_host: Option<String>,
    /// For a pointer: the least that any instance knows of its length, and a line of rustdoc that says so.
    pub(super) bound: Option<(Bound, String)>,
}

/// The parameters of the kernel whose type is `owner`.
pub(super) fn parameters(
    types: &mut Types,
    instances: &Instances,
    owner: &str,
    names: &mut Namespace,
) -> Vec<Parameter> {
    let kernels = &instances.kernels;
    let wanted = kernels[0]
        .params()
        .iter()
        .enumerate()
        .map(|(index, param)| match param.name() {
            "" => ("", format!("arg{index}")),
            name => (name, name.to_owned()),
        });
    let names = names.claim_all(&wanted.collect::<Vec<_>>());
    let parameter = |(index, name): (usize, String)| {
        let kinds: Vec<&ParamKind> = kernels
            .iter()
            .map(|kernel| kernel.params()[index].kind())
            .collect();
        parameter(types, &kinds, instances.first, name, owner)
    };
    names.into_iter().enumerate().map(parameter).collect()
}

fn parameter(
    types: &mut Types,
    kinds: &[&ParamKind],
    first: usize,
    name: String,
    owner: &str,
) -> Parameter {
    let data: Vec<&Type> = kinds.iter().filter_map(|kind| data(kind)).collect();
    let mut generic_host = None;
    let element = match data.first().map(|ty| ty.kind()) {
        None | Some(TypeKind::Void) => None,
        Some(TypeKind::Host(host)) => {
            let only = (kinds.len() < types.generics().combinations).then_some(first);
            let rust = types.host(host, only);
            generic_host = (!rust.uses.is_empty()).then(|| rust.text.clone());
            Some(rust)
        }
        Some(_) => Some(types.rust(&data, &format!("{owner}_{}", unraw(&name)))),
    };
    let (element, marked) = element
        .as_ref()
        .map_or(("impl __rt::ClType", "::core::ffi::c_void"), |it| {
            (&it.text, &it.text)
        });

    let (ty, make, marker) = match kinds[0] {
        ParamKind::Value(_) => (element.to_owned(), "value(&", marked.to_owned()),
        ParamKind::Pointer(pointer) if pointer.space() == Space::Local => (
            format!("__rt::Local<{element}>"),
            "local(",
            format!("__rt::Local<{marked}>"),
        ),
        ParamKind::Pointer(pointer) => {
            let (access, marker) = if pointer.is_const() {
                ("Readable", "*const")
            } else {
                ("Writable", "*mut")
            };
            (
                format!("&__rt::Buffer<{element}, impl __rt::{access}>"),
                "buffer(",
                format!("{marker} {marked}"),
            )
        }
        ParamKind::Image(shape, access) => {
            let (access, marker) = match access {
                Access::ReadOnly => ("impl __rt::Readable", "ReadOnly"),
                Access::WriteOnly => ("impl __rt::Writable", "WriteOnly"),
                _ => ("__rt::ReadWrite", "ReadWrite"),
            };
            // The runtime calls the shape of an `Image2DArray` `D2Array`.
            let image = format!("{shape:?}");
            let shape = format!("D{}{}", &image[5..6], &image[7..]);
            (
                format!("&__rt::{image}<impl __rt::Pixel, {access}>"),
                "image(",
                format!("__rt::__private::ImageParam<__rt::shape::{shape}, __rt::{marker}>"),
            )
        }
        _ => (
            "&__rt::Sampler".to_owned(),
            "sampler(",
            "__rt::Sampler".to_owned(),
        ),
    };
    let pointers = kinds.iter().filter_map(|kind| {
        if let ParamKind::Pointer(it) = kind {
            Some(it)
        } else {
            None
        }
    });
    let weakest = pointers.min_by_key(|pointer| {
        (
            pointer.bound() != Bound::Unknown,
            pointer.bound() == Bound::Proved,
        )
    });
    let bound = weakest.map(|pointer| (pointer.bound(), describe(&name, pointer)));
    Parameter {
        arg: format!("__Arg::{make}{name})"),
        marker,
        name,
        ty,
        generic_host,
        bound,
    }
}

/// The type of a value, or the one that a pointer points to.
fn data(kind: &ParamKind) -> Option<&Type> {
    match kind {
        ParamKind::Value(ty) => Some(ty),
        ParamKind::Pointer(pointer) => Some(pointer.pointee()),
        _ => None,
    }
}

fn describe(name: &str, pointer: &Pointer) -> String {
    let (known, lead) = match pointer.bound() {
        Bound::Proved => ("proved", ": "),
        Bound::Declared => ("declared", ": "),
        _ => ("unknown", ", but for "),
    };
    let conditions: Vec<String> = pointer.bound_text().lines().map(docs::code).collect();
    format!(
        "- `{}`: {known}{}{}",
        unraw(name),
        if conditions.is_empty() { "" } else { lead },
        conditions.join("; ")
    )
}
