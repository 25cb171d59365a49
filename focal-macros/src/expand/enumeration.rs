//! Writes the Rust type for a C enum: an integer with constants, since a device may write any value.

use focal_syntax::Enum;

use super::{docs, record};
use crate::builtin::Builtin;
use crate::names::{Namespace, unraw};

/// Writes the struct to `items`, and all that is implemented for it to `impls`.
pub(super) fn write(items: &mut String, impls: &mut String, name: &str, definition: &Enum) {
    let integer = Builtin::scalar(definition.scalar()).rust();
    let doc = record::describe(
        "enum",
        definition.tag(),
        definition.typedefs(),
        definition.place().file(),
    );
    emit!(
        *items,
        "{} #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)] #[repr(transparent)]
        pub struct {name}(#[doc = \"Its value, which need not be that of a constant.\"] pub {integer});",
        docs::commented(definition.doc(), &doc)
    );
    let ty = format!("super::{name}");
    let (mut constants, mut labels) = (String::new(), String::new());
    let variants = definition.variants();
    for (variant, rust) in variants
        .iter()
        .zip(Namespace::default().keep_all(variants.iter().map(|it| it.name())))
    {
        let (c_name, value) = (variant.name(), variant.value());
        let doc = docs::commented(variant.doc(), &format!("`{c_name}`, which is {value}."));
        emit!(constants, "{doc} pub const {rust}: Self = Self({value});");
        emit!(labels, "({value}, {c_name:?}),");
    }
    record::plain_data(
        impls,
        "",
        &ty,
        &format!("<{integer} as __rt::ClType>::C_TYPE"),
    );
    emit!(
        *impls,
        "impl {ty} {{ {constants} }}
        impl ::core::fmt::Debug for {ty} {{
            #[inline] fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
                __rt::__private::debug_enum(f, {:?}, self.0, &[{labels}])
            }}
        }}",
        unraw(name)
    );
}
