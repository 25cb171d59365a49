//! Writes serde's traits for a struct or a union.
//!
//! The user's macros run on a second struct, which has a field for each member and no padding. A
//! member of a union is there as its bytes, because one that isn't in use may be NaN.

use super::code::emit;
use super::derives::{attribute, form};
use super::record::RustStruct;
use crate::arguments::{Derive, DeriveKind};
use crate::names::unraw;

const PRIVATE: &str = "__rt::__private";

pub(super) fn write(out: &mut String, record: &RustStruct, derives: &[Derive]) {
    let kinds = [DeriveKind::Serialize, DeriveKind::Deserialize];
    let mut conditions = String::new();
    for derive in derives.iter().filter(|derive| kinds.contains(&derive.kind)) {
        emit!(conditions, "{},", derive.condition);
    }
    if conditions.is_empty() {
        return;
    }
    let attribute = attribute(derives, &kinds, "super::super");
    let mut parameters = String::new();
    let mut fields = String::new();
    for (index, member) in record.layout.members.iter().enumerate() {
        let c_name = member.field.name();
        emit!(parameters, "M{index},");
        emit!(fields, "#[serde(rename = {c_name:?})] m{index}: M{index},");
    }
    let label = unraw(record.name);
    let expected = format!("struct {label}");
    emit!(
        out,
        "#[cfg(any({conditions}))] const _: () = {{
            {attribute} #[serde(rename = {label:?}, expecting = {expected:?})]
            struct __Members<{parameters}> {{ {fields} }}"
    );
    for derive in derives {
        let write_impl = match derive.kind {
            DeriveKind::Serialize => write_serialize,
            DeriveKind::Deserialize => write_deserialize,
            _ => continue,
        };
        emit!(out, "#[cfg({})]", derive.condition);
        write_impl(out, record);
    }
    emit!(out, "}};");
}

/// The type of the second struct, and the bounds under which it has the trait `bound`.
fn saved_type(record: &RustStruct, bound: &str) -> (String, String) {
    let mut arguments = String::new();
    let mut bounds = String::new();
    for member in &record.layout.members {
        if member.is_in_union {
            emit!(arguments, "{PRIVATE}::Bytes,");
            continue;
        }
        let saved = form(member, "Saved", &mut bounds);
        emit!(arguments, "{saved},");
        if !member.ty.generics.is_empty() {
            emit!(bounds, "{saved}: {bound},");
        }
    }
    (format!("__Members<{arguments}>"), bounds)
}

fn write_serialize(out: &mut String, record: &RustStruct) {
    let parameters = record.parameters();
    let ty = record.ty();
    let (saved_type, bounds) = saved_type(record, "::serde::Serialize");
    let mut fields = String::new();
    for (index, member) in record.layout.members.iter().enumerate() {
        let value = record.read(member, "self");
        if member.is_in_union {
            emit!(fields, "m{index}: {PRIVATE}::value_bytes(&{value}),");
        } else if member.is_own_form() {
            emit!(fields, "m{index}: {value},");
        } else {
            emit!(fields, "m{index}: {PRIVATE}::Forms::save(&{value}),");
        }
    }
    emit!(
        out,
        "impl{parameters} ::serde::Serialize for {ty} where {bounds} {{
            fn serialize<__S: ::serde::Serializer>(
                &self, serializer: __S
            ) -> ::core::result::Result<__S::Ok, __S::Error> {{
                let saved: {saved_type} = __Members {{ {fields} }};
                ::serde::Serialize::serialize(&saved, serializer)
            }}
        }}"
    );
}

fn write_deserialize(out: &mut String, record: &RustStruct) {
    let ty = record.ty();
    let parameters = record.parameters();
    let parameters = parameters.trim_matches(['<', '>']);
    let (saved_type, bounds) = saved_type(record, "::serde::Deserialize<'de>");
    let statements = restoring_statements(record);
    emit!(
        out,
        "impl<'de, {parameters}> ::serde::Deserialize<'de> for {ty} where {bounds} {{
            fn deserialize<__D: ::serde::Deserializer<'de>>(
                deserializer: __D
            ) -> ::core::result::Result<Self, __D::Error> {{
                #[allow(unused_mut)]
                let restore = |_saved: {saved_type}| -> {PRIVATE}::Restored<Self> {{
                    let mut restored: Self = ::core::default::Default::default();
                    {statements}
                    ::core::result::Result::Ok(restored)
                }};
                restore(::serde::Deserialize::deserialize(deserializer)?)
                    .map_err(::serde::de::Error::custom)
            }}
        }}"
    );
}

/// Statements that move each member from the variable `_saved` to the variable `restored`.
fn restoring_statements(record: &RustStruct) -> String {
    let mut statements = String::new();
    let mut checks = String::new();
    for (index, member) in record.layout.members.iter().enumerate() {
        let c_name = member.field.name();
        let checked = |call: String| format!("{PRIVATE}::in_member({c_name:?}, {call})?");
        let saved = format!("_saved.m{index}");
        let value = if member.is_in_union {
            let current = record.read(member, "&restored");
            let check = format!("{PRIVATE}::still_has_bytes(&{current}, &{saved})");
            emit!(checks, "{};", checked(check));
            checked(format!("{PRIVATE}::with_value_bytes({current}, &{saved})"))
        } else if member.is_own_form() {
            saved
        } else {
            checked(format!("{PRIVATE}::Forms::restore({saved})"))
        };
        let offset = record.offset(member);
        emit!(
            statements,
            "let member: {} = {value};
            {PRIVATE}::write_member(&mut restored, {offset}, member);",
            member.ty.text
        );
    }
    statements + &checks
}
