//! Maps a kernel's parameters to Rust.

use focal_syntax::{Access, Bound, ImageShape, ParamKind, Pointer, Space, Type, TypeKind};

use super::docs;
use super::rust_type::{RustType, TypeArguments};
use super::types::Types;
use crate::generics::GenericSet;
use crate::names::{Namespace, unraw};
use crate::read::Instances;

/// One parameter, as the generated functions take it.
pub(super) struct Parameter {
    pub(super) name: String,
    /// The type of its argument.
    pub(super) ty: String,
    /// Each `impl Trait` in `ty`, in order.
    pub(super) open: Vec<Open>,
    /// The generic types that `ty` mentions.
    pub(super) generics: GenericSet,
    /// The expression that makes an `Arg` of its argument.
    pub(super) arg: String,
    /// The type that describes it to kernel interfaces.
    pub(super) marker: String,
    /// The type of the `types` option that it holds, if that type mentions a generic type.
    pub(super) generic_host_type: Option<String>,
    /// What is known of its length, if it is a pointer.
    pub(super) bound: Option<PointerBound>,
}

/// A part of an argument's type that the caller chooses.
#[derive(Clone, Copy)]
pub(super) enum Open {
    Element,
    Pixel,
    Readable,
    Writable,
}

impl Open {
    /// The trait that the caller's type must have.
    pub(super) fn bound(self) -> &'static str {
        match self {
            Self::Element => "__rt::ClType",
            Self::Pixel => "__rt::Pixel",
            Self::Readable => "__rt::Readable",
            Self::Writable => "__rt::Writable",
        }
    }

    /// The end of the name of a type parameter that stands for it.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Element => "Element",
            Self::Pixel => "Pixel",
            Self::Readable | Self::Writable => "Access",
        }
    }
}

/// The least that any instance of a kernel knows of a pointer's length.
pub(super) struct PointerBound {
    pub(super) is_known: bool,
    /// A line of rustdoc that says it.
    pub(super) doc: String,
}

/// The parameters of a kernel, whose Rust type is called `kernel_name`.
pub(super) fn parameters<'a>(
    types: &mut Types<'a>,
    instances: &Instances<'a>,
    kernel_name: &str,
    names: &mut Namespace,
) -> Vec<Parameter> {
    let c_names = instances.first().params().iter().map(|param| param.name());
    let wanted: Vec<(&str, String)> = c_names
        .enumerate()
        .map(|(index, c_name)| match c_name {
            "" => (c_name, format!("arg{index}")),
            _ => (c_name, c_name.to_owned()),
        })
        .collect();
    let host_arguments = if instances.kernels.len() == types.generics().combinations {
        TypeArguments::Generic
    } else {
        TypeArguments::Of(instances.first_combination)
    };

    let mut parameters = Vec::new();
    for (index, name) in names.claim_all(&wanted).into_iter().enumerate() {
        let kinds: Vec<&ParamKind> = instances
            .kernels
            .iter()
            .map(|kernel| kernel.params()[index].kind())
            .collect();
        let data_types: Vec<&Type> = kinds.iter().filter_map(|kind| data_type(kind)).collect();
        let mut generic_host_type = None;
        let data = match data_types.first().map(|ty| ty.kind()) {
            None | Some(TypeKind::Void) => None,
            Some(TypeKind::Host(c_name)) => {
                let rust = types.host_type(c_name, host_arguments);
                if !rust.generics.is_empty() {
                    generic_host_type = Some(rust.text.clone());
                }
                Some(rust)
            }
            Some(_) => {
                Some(types.rust_type(&data_types, &format!("{kernel_name}_{}", unraw(&name))))
            }
        };
        let Passing { ty, arg, marker } = passing(kinds[0], data.as_ref(), &name);
        parameters.push(Parameter {
            bound: weakest_bound(&kinds, &name),
            open: open_parts(kinds[0], data.is_some()),
            generics: data.map(|data| data.generics).unwrap_or_default(),
            name,
            ty,
            arg,
            marker,
            generic_host_type,
        });
    }
    parameters
}

/// The type of a value, or the type that a pointer points to.
fn data_type(kind: &ParamKind) -> Option<&Type> {
    match kind {
        ParamKind::Value(ty) => Some(ty),
        ParamKind::Pointer(pointer) => Some(pointer.pointee()),
        _ => None,
    }
}

/// What [`passing`] writes as `impl Trait`.
fn open_parts(kind: &ParamKind, has_data_type: bool) -> Vec<Open> {
    let element = (!has_data_type).then_some(Open::Element);
    let parts = match kind {
        ParamKind::Pointer(pointer) if pointer.space() == Space::Local => [element, None],
        ParamKind::Pointer(pointer) if pointer.is_const() => [element, Some(Open::Readable)],
        ParamKind::Pointer(_) => [element, Some(Open::Writable)],
        ParamKind::Image(_, Access::ReadOnly) => [Some(Open::Pixel), Some(Open::Readable)],
        ParamKind::Image(_, Access::WriteOnly) => [Some(Open::Pixel), Some(Open::Writable)],
        ParamKind::Image(..) => [Some(Open::Pixel), None],
        _ => [None, None],
    };
    parts.into_iter().flatten().collect()
}

/// The fields of a [`Parameter`] that depend on its kind.
struct Passing {
    ty: String,
    arg: String,
    marker: String,
}

/// `data` is the Rust type of the value or the pointee. There is none for `void`.
fn passing(kind: &ParamKind, data: Option<&RustType>, name: &str) -> Passing {
    let element = data.map_or("impl __rt::ClType", |data| &data.text);
    let element_marker = data.map_or("::core::ffi::c_void", |data| &data.text);
    match kind {
        ParamKind::Value(_) => Passing {
            ty: element.to_owned(),
            arg: format!("__Arg::value(&{name})"),
            marker: element_marker.to_owned(),
        },
        ParamKind::Pointer(pointer) if pointer.space() == Space::Local => Passing {
            ty: format!("__rt::Local<{element}>"),
            arg: format!("__Arg::local({name})"),
            marker: format!("__rt::Local<{element_marker}>"),
        },
        ParamKind::Pointer(pointer) if pointer.is_const() => Passing {
            ty: format!("&__rt::Buffer<{element}, impl __rt::Readable>"),
            arg: format!("__Arg::buffer({name})"),
            marker: format!("*const {element_marker}"),
        },
        ParamKind::Pointer(_) => Passing {
            ty: format!("&__rt::Buffer<{element}, impl __rt::Writable>"),
            arg: format!("__Arg::buffer({name})"),
            marker: format!("*mut {element_marker}"),
        },
        ParamKind::Image(shape, access) => passing_image(*shape, *access, name),
        _ => Passing {
            ty: "&__rt::Sampler".to_owned(),
            arg: format!("__Arg::sampler({name})"),
            marker: "__rt::Sampler".to_owned(),
        },
    }
}

fn passing_image(shape: ImageShape, access: Access, name: &str) -> Passing {
    let (image, shape) = match shape {
        ImageShape::Image1D => ("Image1D", "D1"),
        ImageShape::Image1DArray => ("Image1DArray", "D1Array"),
        ImageShape::Image1DBuffer => ("Image1DBuffer", "D1Buffer"),
        ImageShape::Image2D => ("Image2D", "D2"),
        ImageShape::Image2DArray => ("Image2DArray", "D2Array"),
        ImageShape::Image2DDepth => ("Image2DDepth", "D2Depth"),
        ImageShape::Image2DArrayDepth => ("Image2DArrayDepth", "D2ArrayDepth"),
        ImageShape::Image3D => ("Image3D", "D3"),
        _ => unreachable!("this crate pins the version of focal-syntax, which has no other shape"),
    };
    let (allowed, declared) = match access {
        Access::ReadOnly => ("impl __rt::Readable", "ReadOnly"),
        Access::WriteOnly => ("impl __rt::Writable", "WriteOnly"),
        _ => ("__rt::ReadWrite", "ReadWrite"),
    };
    Passing {
        ty: format!("&__rt::{image}<impl __rt::Pixel, {allowed}>"),
        arg: format!("__Arg::image({name})"),
        marker: format!("__rt::__private::ImageParam<__rt::shape::{shape}, __rt::{declared}>"),
    }
}

fn weakest_bound(kinds: &[&ParamKind], name: &str) -> Option<PointerBound> {
    let mut pointers = kinds.iter().filter_map(|kind| match kind {
        ParamKind::Pointer(pointer) => Some(pointer),
        _ => None,
    });
    let weakest = pointers
        .clone()
        .min_by_key(|pointer| match pointer.bound() {
            Bound::Proved => 2,
            Bound::Declared => 1,
            _ => 0,
        })?;
    Some(PointerBound {
        is_known: pointers.all(Pointer::is_bound_for_strict),
        doc: describe_bound(name, weakest),
    })
}

fn describe_bound(name: &str, pointer: &Pointer) -> String {
    let (status, before_conditions) = match pointer.bound() {
        Bound::Proved => ("proved", ": "),
        Bound::Declared => ("declared", ": "),
        _ => ("unknown", ", but for "),
    };
    let mut doc = format!("- `{}`: {status}", unraw(name));
    let conditions: Vec<String> = pointer.bound_text().lines().map(docs::code).collect();
    if !conditions.is_empty() {
        doc += before_conditions;
        doc += &conditions.join("; ");
    }
    doc
}
