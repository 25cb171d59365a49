//! Writes the trait that stands for each generic type.
//!
//! Generated types are bounded by `__focal::Real`. Its hidden type `__Select<T0, T1, …>` is `T0`
//! for the first choice, `T1` for the second, and so on. With it a field or a parameter can depend
//! on the generic types in any way, and generic Rust still needs no bound but the trait.
//!
//! Usually `__focal::Real` is the trait that users name. If the choices include `f32` and `f64`, it
//! is a supertrait of that one, which the runtime's `Real` also implies. The user's trait can't
//! take that role: with a blanket implementation, rustc would no longer see that a program's
//! `impl<R: Real> Mine for R` and `impl Mine for String` don't overlap.
//!
//! There is one exception. A host's struct may require the user's trait, as `State<R: Real>` does,
//! and we can't see whether it does. So if the `types` option mentions the generic type, generated
//! types are bounded by the user's trait, and it has the blanket implementation.

use super::code::{ALLOW, emit};
use super::input::Input;
use super::{docs, host};
use crate::builtin::{Builtin, LANES};
use crate::generics::Generic;

/// The traits that every generated data type has.
const DATA: &str = "__rt::ClType + ::core::cmp::PartialEq + ::core::fmt::Debug";

const USIZE: &str = "::core::primitive::usize";

/// Writes the items that go into `__focal`.
///
/// Its traits keep users from adding a choice. Each generic type has its own, or a choice of one
/// could implement the trait of another. They are `unsafe`, because the user's items in the module
/// can name them.
pub(super) fn write_hidden(out: &mut String, input: &Input, generic: &Generic) {
    let name = &generic.name;
    if generic.float_indices().is_none() {
        emit!(
            out,
            "pub(super) use super::{name}; pub unsafe trait __Sealed{name} {{}}"
        );
        return;
    }
    emit!(
        out,
        "pub mod traits_of_{name} {{ use super::super::__rt;
        {} pub unsafe trait {name}: {DATA} + ::core::default::Default {{ {} {} }}",
        on_unimplemented(generic),
        hidden_items(generic),
        vector_types(generic, "__Vector"),
    );
    write_families(out, generic);
    out.push('}');
    if host::mentions(input, generic) {
        emit!(out, "pub(super) use super::{name};");
    } else {
        emit!(out, "pub(super) use self::traits_of_{name}::{name};");
    }
}

/// Implements the hidden trait for each type whose family is listed. `f32` and `f64` are one
/// family, and any other choice is its own.
fn write_families(out: &mut String, generic: &Generic) {
    let Some((float, double)) = generic.float_indices() else {
        return;
    };
    let selectable = selectable(generic);
    let select = format!("Select<__C: __rt::__private::Choice, {selectable}>");
    // The trait's name is never that of a generic type, which has no underscore at its start.
    emit!(
        out,
        "pub unsafe trait __Listed {{ const INDEX: {USIZE}; type {select}: {DATA}; }}
        unsafe impl __Listed for __rt::__private::Floats {{
            const INDEX: {USIZE} = {float};
            type {select} = __C::__IfDouble<T{double}, T{float}>;
        }}"
    );
    for (index, choice) in generic.choices.iter().enumerate() {
        if index != float && index != double {
            emit!(
                out,
                "unsafe impl __Listed for {} {{
                    const INDEX: {USIZE} = {index};
                    type {select} = T{index};
                }}",
                choice.rust()
            );
        }
    }

    let name = &generic.name;
    let lengths = vector_lengths(generic);
    let kind = if lengths.is_empty() {
        "Choice"
    } else {
        "ScalarChoice"
    };
    let passed: String = (0..generic.choices.len())
        .map(|index| format!("T{index},"))
        .collect();
    emit!(
        out,
        "#[diagnostic::do_not_recommend]
        unsafe impl<__C: __rt::__private::{kind}<__Family: __Listed>> {name} for __C {{
            const __INDEX: {USIZE} =
                if __C::__IS_DOUBLE {{ {double} }} else {{ <__C::__Family as __Listed>::INDEX }};
            type __Select<{selectable}> = <__C::__Family as __Listed>::Select<__C, {passed}>;"
    );
    for lanes in lengths {
        emit!(out, "type __Vector{lanes} = __C::__Lanes{lanes};");
    }
    out.push('}');
}

/// Writes the trait that users name, and implements it for the choices.
pub(super) fn write(out: &mut String, input: &Input, generic: &Generic) {
    let Generic { c_name, name, .. } = generic;
    let has_hidden_supertrait = generic.float_indices().is_some();
    let mut doc = format!(
        "The types that the kernels' `{c_name}` can be: {}.",
        listed(generic)
    );
    let mut supertrait = format!("__focal::__Sealed{name}");
    let mut items = hidden_items(generic);
    if has_hidden_supertrait {
        doc += "\n\nThe bound `focal_runtime::Real` also calls the kernels.";
        let same_vectors: String = vector_lengths(generic)
            .iter()
            .map(|lanes| format!("__Vector{lanes} = <Self as {name}>::Vector{lanes},"))
            .collect();
        supertrait = format!("__focal::traits_of_{name}::{name}<{same_vectors}>");
        items.clear();
    }
    emit!(
        out,
        "{} {ALLOW} {}
        pub trait {name}: {DATA} + ::core::default::Default + {supertrait} {{ {items} {} }}",
        docs::attribute(&doc),
        on_unimplemented(generic),
        vector_types(generic, "Vector"),
    );
    if has_hidden_supertrait && host::mentions(input, generic) {
        write_blanket_impl(out, generic);
    } else {
        write_impl_for_each_choice(out, generic);
    }
}

fn write_blanket_impl(out: &mut String, generic: &Generic) {
    let name = &generic.name;
    emit!(
        out,
        "#[diagnostic::do_not_recommend]
        impl<__C: __focal::traits_of_{name}::{name}> {name} for __C {{"
    );
    for lanes in vector_lengths(generic) {
        emit!(out, "type Vector{lanes} = __C::__Vector{lanes};");
    }
    out.push('}');
}

fn write_impl_for_each_choice(out: &mut String, generic: &Generic) {
    let name = &generic.name;
    for (index, choice) in generic.choices.iter().enumerate() {
        let ty = full_path(*choice);
        let mut items = String::new();
        if generic.float_indices().is_none() {
            emit!(out, "unsafe impl __focal::__Sealed{name} for {ty} {{}}");
            emit!(
                items,
                "const __INDEX: {USIZE} = {index}; type __Select<{}> = T{index};",
                selectable(generic)
            );
        }
        for &lanes in vector_lengths(generic) {
            let vector = Builtin { lanes, ..*choice }.rust();
            emit!(items, "type Vector{lanes} = {vector};");
        }
        emit!(out, "impl {name} for {ty} {{ {items} }}");
    }
}

/// The choices, as Markdown.
fn listed(generic: &Generic) -> String {
    let choices = generic.choices.iter();
    let names: Vec<String> = choices
        .map(|choice| format!("`{}`", choice.name()))
        .collect();
    names.join(", ")
}

/// The attribute that gives the error for a type that is no choice.
fn on_unimplemented(generic: &Generic) -> String {
    let c_name = &generic.c_name;
    let message = format!("`{{Self}}` is not among the types given for `{c_name}`");
    let label = format!("expected one of {}", listed(generic));
    format!("#[diagnostic::on_unimplemented(message = {message:?}, label = {label:?})]")
}

/// Declares `__INDEX` and `__Select`.
fn hidden_items(generic: &Generic) -> String {
    format!(
        "#[doc(hidden)] const __INDEX: {USIZE};
        #[doc(hidden)] type __Select<{}>: {DATA};",
        selectable(generic)
    )
}

/// The type parameters of `__Select`.
fn selectable(generic: &Generic) -> String {
    (0..generic.choices.len())
        .map(|index| format!("T{index}: {DATA},"))
        .collect()
}

/// Declares a type for each vector. Its name is `prefix` and the number of lanes.
fn vector_types(generic: &Generic, prefix: &str) -> String {
    let mut out = String::new();
    for lanes in vector_lengths(generic) {
        emit!(
            out,
            "///The vector of {lanes} lanes of this type.
            type {prefix}{lanes}: {DATA}
                + ::core::default::Default
                + ::core::convert::From<[Self; {lanes}]>
                + ::core::ops::DerefMut<Target = [Self; {lanes}]>;"
        );
    }
    out
}

/// A generic type has vectors only if every choice is a scalar.
fn vector_lengths(generic: &Generic) -> &'static [u8] {
    let has_vectors = generic.choices.iter().all(|choice| choice.lanes == 1);
    if has_vectors { &LANES } else { &[] }
}

/// A path that the user's items can't shadow. They are in the same module as the traits.
fn full_path(builtin: Builtin) -> String {
    match builtin.primitive() {
        Some(primitive) => format!("::core::primitive::{primitive}"),
        None => builtin.rust(),
    }
}
