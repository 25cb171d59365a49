//! Writes the Rust type for a C enum.
//!
//! It is an integer with constants, because a device may write any value.

use focal_syntax::Enum;

use super::code::emit;
use super::definition::{TypesCode, c_name, origin};
use super::{derives, docs};
use crate::arguments::{Derive, DeriveKind};
use crate::builtin::Builtin;
use crate::names::{Namespace, unraw};

pub(super) fn write(out: &mut TypesCode, name: &str, definition: &Enum, derives: &[Derive]) {
    let integer = Builtin::scalar(definition.scalar()).rust();
    let c_name = c_name(definition.tag(), definition.typedefs());
    let doc = docs::commented(
        definition.doc(),
        &origin("enum", c_name, definition.place()),
    );
    // It has no padding, and already has the standard library's traits.
    let kinds = [
        DeriveKind::Serialize,
        DeriveKind::Deserialize,
        DeriveKind::Unknown,
    ];
    let macros = derives::attribute(derives, &kinds, "super");
    emit!(
        out.items,
        "{doc} {macros}
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct {name}(
            ///Its value, which need not be that of a constant.
            pub {integer}
        );"
    );

    let variants = definition.variants();
    let rust_names = Namespace::default().keep_all(variants.iter().map(|variant| variant.name()));
    let mut constants = String::new();
    let mut labels = String::new();
    for (variant, rust_name) in variants.iter().zip(rust_names) {
        let label = variant.name();
        let value = variant.value();
        let doc = docs::commented(variant.doc(), &format!("`{label}`, which is {value}."));
        emit!(
            constants,
            "{doc} pub const {rust_name}: Self = Self({value});"
        );
        emit!(labels, "({value}, {label:?}),");
    }

    let ty = format!("super::{name}");
    let label = unraw(name);
    derives::write_own_forms(&mut out.impls, derives, "", &ty);
    out.implement_cl_type("", &ty, &format!("<{integer} as __rt::ClType>::C_TYPE"));
    emit!(
        out.impls,
        "impl {ty} {{ {constants} }}
        impl ::core::fmt::Debug for {ty} {{
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
                __rt::__private::debug_enum(f, {label:?}, self.0, &[{labels}])
            }}
        }}"
    );
}
