//! Writes the trait that stands for each generic type.
//!
//! The trait's hidden type `__Select<T0, T1, …>` is `T0` for the first choice, `T1` for the second,
//! and so on. With it a field or a parameter can depend on the generic types in any way, and
//! generic Rust still needs no bound but the trait.

use super::code::{ALLOW, emit};
use super::docs;
use crate::builtin::{Builtin, LANES};
use crate::generics::Generic;

/// The traits that every generated data type has.
const DATA: &str = "__rt::ClType + ::core::cmp::PartialEq + ::core::fmt::Debug";

/// Writes the supertrait that keeps users from implementing the trait. It goes into `__focal`.
///
/// Each generic type has its own, or a choice of one could implement the trait of another. It is
/// `unsafe`, because the user's items in the module can name it.
pub(super) fn write_seal(out: &mut String, generic: &Generic) {
    emit!(out, "pub unsafe trait __Sealed{} {{}}", generic.name);
}

/// Writes the trait, and its implementation for each choice.
pub(super) fn write(out: &mut String, generic: &Generic) {
    let Generic {
        c_name,
        name,
        choices,
        ..
    } = generic;
    let listed: Vec<String> = choices
        .iter()
        .map(|choice| format!("`{}`", choice.name()))
        .collect();
    let listed = listed.join(", ");
    let doc = docs::attribute(&format!(
        "The types that the kernels' `{c_name}` can be: {listed}."
    ));
    let message = format!("`{{Self}}` is not among the types given for `{c_name}`");
    let label = format!("expected one of {listed}");
    let selectable: String = (0..choices.len())
        .map(|index| format!("T{index}: {DATA},"))
        .collect();
    let has_vectors = choices.iter().all(|choice| choice.lanes == 1);
    let vector_lengths: &[u8] = if has_vectors { &LANES } else { &[] };

    emit!(
        out,
        "{doc} {ALLOW}
        #[diagnostic::on_unimplemented(message = {message:?}, label = {label:?})]
        pub trait {name}: {DATA} + ::core::default::Default + __focal::__Sealed{name} {{
            #[doc(hidden)] const __INDEX: ::core::primitive::usize;
            #[doc(hidden)] type __Select<{selectable}>: {DATA};"
    );
    for lanes in vector_lengths {
        emit!(
            out,
            "///The vector of {lanes} lanes of this type.
            type Vector{lanes}: {DATA}
                + ::core::default::Default
                + ::core::convert::From<[Self; {lanes}]>
                + ::core::ops::DerefMut<Target = [Self; {lanes}]>;"
        );
    }
    out.push('}');

    for (index, choice) in choices.iter().enumerate() {
        let ty = full_path(*choice);
        emit!(
            out,
            "unsafe impl __focal::__Sealed{name} for {ty} {{}}
            impl {name} for {ty} {{
                const __INDEX: ::core::primitive::usize = {index};
                type __Select<{selectable}> = T{index};"
        );
        for &lanes in vector_lengths {
            let vector = Builtin { lanes, ..*choice }.rust();
            emit!(out, "type Vector{lanes} = {vector};");
        }
        out.push('}');
    }
}

/// A path that the user's items can't shadow. They are in the same module as the traits.
fn full_path(builtin: Builtin) -> String {
    match builtin.primitive() {
        Some(primitive) => format!("::core::primitive::{primitive}"),
        None => builtin.rust(),
    }
}
