//! Writes the traits of the `derive` option, so that padding takes no part in them.
//!
//! A struct gets a trait only if its members have it. So `Hash` can be asked for in a module where
//! some structs hold floats. rustc accepts a bound that never holds only if it has `for<'a>`.

use super::code::emit;
use super::layout::{Member, Slot};
use super::record::RustStruct;
use crate::arguments::{Derive, DeriveKind};
use crate::names::unraw;

const FORMS: &str = "__rt::__private::Forms";

/// Attributes that run those macros of `derives` whose kind is among `kinds`. `module` is the
/// path of the user's module.
pub(super) fn attribute(derives: &[Derive], kinds: &[DeriveKind], module: &str) -> String {
    let mut attributes = String::new();
    for (index, derive) in derives.iter().enumerate() {
        if kinds.contains(&derive.kind) {
            let condition = &derive.condition;
            emit!(
                attributes,
                "#[cfg_attr({condition}, derive({module}::__host::Derive{index}))]"
            );
        }
    }
    attributes
}

/// Lets arrays and structs hold `ty`, which is its own form.
pub(super) fn write_own_forms(out: &mut String, derives: &[Derive], parameters: &str, ty: &str) {
    if derives.is_empty() {
        return;
    }
    emit!(
        out,
        "impl{parameters} {FORMS} for {ty} {{
            type Key = Self;
            type Saved = Self;
            #[inline] fn key(&self) -> Self {{ *self }}
            #[inline] fn save(&self) -> Self {{ *self }}
            #[inline] fn restore(saved: Self) -> __rt::__private::Restored<Self> {{
                ::core::result::Result::Ok(saved)
            }}
        }}"
    );
}

/// The attribute that runs the unknown macros on a struct, or else errors that say why they can't.
pub(super) fn unknown_macros(record: &RustStruct, derives: &[Derive]) -> String {
    let layout = record.layout;
    let is_hidden = |slot: &Slot| matches!(slot, Slot::Hidden { .. });
    let obstacle = if layout.members.iter().any(|member| member.is_in_union) {
        "the members of a union"
    } else if layout.members.iter().any(|member| !member.is_field) {
        "packed members that are not Rust fields"
    } else if layout.slots.iter().any(is_hidden) {
        "padding"
    } else {
        return attribute(derives, &[DeriveKind::Unknown], "super");
    };
    let reason = format!(
        "which has {obstacle}: only the standard library's derives and serde's can skip hidden bytes"
    );
    let mut errors = String::new();
    for derive in derives {
        if derive.kind == DeriveKind::Unknown {
            refuse(&mut errors, record, derive, &reason);
        }
    }
    errors
}

/// Writes the error that `derive` can't apply to `record`.
fn refuse(out: &mut String, record: &RustStruct, derive: &Derive, reason: &str) {
    let message = format!(
        "`{}` can't be derived for `{}`, {reason}\n --> {}",
        derive.written(),
        unraw(record.name),
        record.records[0].place(),
    );
    let condition = &derive.condition;
    emit!(
        out,
        "#[cfg({condition})] ::core::compile_error!({message:?});"
    );
}

/// Writes the traits of the standard library for a struct or a union.
pub(super) fn write_for_struct(out: &mut String, record: &RustStruct, derives: &[Derive]) {
    write_own_forms(out, derives, &record.parameters(), &record.ty());
    for derive in derives {
        Comparisons { record, derive }.write(out);
    }
}

struct Comparisons<'a> {
    record: &'a RustStruct<'a>,
    derive: &'a Derive,
}

impl Comparisons<'_> {
    fn write(&self, out: &mut String) {
        let has_union = self.members().any(|member| member.is_in_union);
        match self.derive.kind {
            DeriveKind::Eq => emit!(out, "{} {{}}", self.heading("::core::cmp::Eq")),
            DeriveKind::Hash => self.write_hash(out),
            DeriveKind::PartialOrd | DeriveKind::Ord if has_union => {
                let reason = "which has the members of a union: nothing says which is in use, so \
                              they have no order";
                refuse(out, self.record, self.derive, reason);
            }
            DeriveKind::PartialOrd => self.write_order(
                out,
                "::core::cmp::PartialOrd",
                "partial_cmp",
                "::core::option::Option<::core::cmp::Ordering>",
                "::core::option::Option::Some(::core::cmp::Ordering::Equal)",
            ),
            DeriveKind::Ord => self.write_order(
                out,
                "::core::cmp::Ord",
                "cmp",
                "::core::cmp::Ordering",
                "::core::cmp::Ordering::Equal",
            ),
            _ => {}
        }
    }

    fn members(&self) -> impl Iterator<Item = &Member<'_>> {
        self.record.layout.members.iter()
    }

    /// The start of the implementation of the trait at `path`, without the brace.
    fn heading(&self, path: &str) -> String {
        let parameters = self.record.parameters();
        let ty = self.record.ty();
        let mut bounds = String::new();
        for member in self.members().filter(|member| !member.is_in_union) {
            let key = form(member, "Key", &mut bounds);
            emit!(bounds, "for<'a> {key}: {path},");
        }
        let condition = &self.derive.condition;
        format!("#[cfg({condition})] impl{parameters} {path} for {ty} where {bounds}")
    }

    /// An expression for what is hashed or ordered in place of `member` of the variable `holder`.
    fn key(&self, member: &Member, holder: &str) -> String {
        let value = self.record.read(member, holder);
        if member.is_in_union {
            format!("__rt::__private::value_bytes(&{value})")
        } else if member.is_own_form() {
            value
        } else {
            format!("{FORMS}::key(&{value})")
        }
    }

    fn write_hash(&self, out: &mut String) {
        emit!(
            out,
            "{} {{ #[inline] fn hash<__H: ::core::hash::Hasher>(&self, _state: &mut __H) {{",
            self.heading("::core::hash::Hash")
        );
        for member in self.members() {
            let key = self.key(member, "self");
            emit!(out, "::core::hash::Hash::hash(&{key}, _state);");
        }
        emit!(out, "}} }}");
    }

    /// Writes a trait whose `method` compares member by member, until the result is not `equal`.
    fn write_order(&self, out: &mut String, path: &str, method: &str, output: &str, equal: &str) {
        emit!(
            out,
            "{} {{ #[inline] fn {method}(&self, _other: &Self) -> {output} {{",
            self.heading(path)
        );
        for member in self.members() {
            let ours = self.key(member, "self");
            let theirs = self.key(member, "_other");
            emit!(
                out,
                "match {path}::{method}(&{ours}, &{theirs}) {{
                    {equal} => {{}}
                    unequal => return unequal,
                }}"
            );
        }
        emit!(out, "{equal} }} }}");
    }
}

/// The type that stands for `member`: its own, or else the one called `name` in `Forms`. Any bound
/// that this needs is added to `bounds`.
pub(super) fn form(member: &Member, name: &str, bounds: &mut String) -> String {
    let ty = &member.ty.text;
    if member.is_own_form() {
        return ty.clone();
    }
    if !member.ty.generics.is_empty() {
        emit!(bounds, "{ty}: {FORMS},");
    }
    format!("<{ty} as {FORMS}>::{name}")
}
