//! Writes the trait that stands for each generic type.

use super::{ALLOW, docs};
use crate::builtin::{Builtin, LANES};
use crate::generics::{Generic, Generics};

/// What every generated data type has.
const DATA: &str = "__rt::ClType + ::core::cmp::PartialEq + ::core::fmt::Debug";

pub(super) fn write_traits(out: &mut String, generics: &Generics) {
    for generic in &generics.all {
        write_trait(out, generic);
    }
}

/// Writes the supertraits that keep users from implementing the generic types' traits.
///
/// Each generic type has its own, or a choice of one could implement the trait of another. They are
/// `unsafe`, because the user's items in the module can name them.
pub(super) fn write_seals(out: &mut String, generics: &Generics) {
    for Generic { name, .. } in &generics.all {
        emit!(*out, "pub unsafe trait __Sealed{name} {{}}");
    }
}

/// `__Select` is a choice among types, made by the implementing type. With it, any field, padding or parameter
/// can depend on the generic types in any way, and a bound on each of them is all that generic Rust needs.
fn write_trait(
    out: &mut String,
    Generic {
        c_name,
        name,
        choices,
        ..
    }: &Generic,
) {
    let listed: Vec<String> = choices
        .iter()
        .map(|it| format!("`{}`", it.rust().replace("__rt::", "")))
        .collect();
    let listed = listed.join(", ");
    let doc = docs::attribute(&format!(
        "The types that the kernels' `{c_name}` can be: {listed}."
    ));
    let message = format!("`{{Self}}` is not among the types given for `{c_name}`");
    let label = format!("expected one of {listed}");
    let options: String = (0..choices.len())
        .map(|index| format!("T{index}: {DATA},"))
        .collect();
    let lengths = if choices.iter().all(|choice| choice.lanes == 1) {
        &LANES[..]
    } else {
        &[]
    };
    emit!(
        *out,
        "{doc} {ALLOW}
        #[diagnostic::on_unimplemented(message = {message:?}, label = {label:?})]
        pub trait {name}: {DATA} + ::core::default::Default + __focal::__Sealed{name} {{
            #[doc(hidden)] const __INDEX: ::core::primitive::usize;
            #[doc(hidden)] type __Select<{options}>: {DATA};"
    );
    for n in lengths {
        emit!(
            *out,
            "#[doc = \"The vector of {n} lanes of this type.\"]
            type Vector{n}: {DATA} + ::core::default::Default + ::core::convert::From<[Self; {n}]>
                + ::core::ops::DerefMut<Target = [Self; {n}]>;"
        );
    }
    out.push('}');
    for (index, choice) in choices.iter().enumerate() {
        emit!(
            *out,
            "unsafe impl __focal::__Sealed{name} for {0} {{}}
            impl {name} for {0} {{
                const __INDEX: ::core::primitive::usize = {index};
                type __Select<{options}> = T{index};",
            path(*choice)
        );
        for &lanes in lengths {
            emit!(
                *out,
                "type Vector{lanes} = {};",
                Builtin { lanes, ..*choice }.rust()
            );
        }
        out.push('}');
    }
}

/// These items sit among the user's, which may have any name.
fn path(builtin: Builtin) -> String {
    let rust = builtin.rust();
    if rust.contains("::") {
        rust
    } else {
        format!("::core::primitive::{rust}")
    }
}
