//! Writes the Rust type for a C struct or union.

use std::collections::HashSet;

use focal_syntax::Record;

use super::docs;
use super::layout::{Layout, Member, Slot};
use super::types::name_of;
use crate::generics::{Generics, all_equal};
use crate::names::{Namespace, unraw};

/// Writes the struct to `items`, and all that is implemented for it to `impls`.
pub(super) fn write(
    items: &mut String,
    impls: &mut String,
    generics: &Generics,
    name: &str,
    records: &[&Record],
    layout: &Layout,
) {
    let first = records[0];
    let parameters = generics.parameters(&layout.uses);
    let ty = format!("super::{name}{}", generics.arguments(&layout.uses));
    let keyword = if first.is_union() { "union" } else { "struct" };
    let doc = describe(keyword, first.tag(), first.typedefs(), first.place().file());
    emit!(
        *items,
        "{} #[derive(Clone, Copy)] #[repr(C{})] pub struct {name}{parameters} {{",
        docs::commented(first.doc(), &doc),
        layout.repr
    );
    for slot in &layout.slots {
        match slot {
            Slot::Member(index) => {
                let member @ Member { name, ty, .. } = &layout.members[*index];
                emit!(
                    *items,
                    "{} pub {name}: {},",
                    member_doc(member, "The member"),
                    ty.text
                );
            }
            Slot::Hidden(name, ty) => emit!(*items, "#[doc(hidden)] pub {name}: {ty},"),
        }
    }
    let has_field = |generic| {
        layout
            .members
            .iter()
            .any(|it| it.direct && it.ty.uses.contains(generic))
    };
    if !layout.uses.iter().all(has_field) {
        let marks: String = layout
            .uses
            .iter()
            .map(|&i| format!("{},", generics.all[i].name))
            .collect();
        emit!(
            *items,
            "#[doc(hidden)] pub __types: ::core::marker::PhantomData<({marks})>,"
        );
    }
    items.push('}');

    let (mut fields, mut debug, mut equal) = (String::new(), String::new(), Vec::new());
    for member in &layout.members {
        let (name, c_name) = (&member.name, member.field.name());
        let read = |from: &str| match (member.direct, layout.packed) {
            (true, false) => format!("{from}.{name}"),
            (true, true) => format!("({{ {from}.{name} }})"),
            (false, _) => format!("Self::{name}({from})"),
        };
        let (ours, theirs) = (read("self"), read("other"));
        let offset = offset(member, generics, layout);
        emit!(
            fields,
            "__rt::__private::CField::new::<{}>({c_name:?}, {offset}),",
            member.ty.text
        );
        emit!(debug, ".field({c_name:?}, &{ours})");
        // One view of a union may be NaN while another is meant.
        equal.push(if member.direct {
            format!("{ours} == {theirs}")
        } else {
            format!("__rt::__private::same_bytes(&{ours}, &{theirs})")
        });
    }
    let equal = if equal.is_empty() {
        "true".to_owned()
    } else {
        equal.join(" && ")
    };
    let label = unraw(name);
    let c_type = format!(
        "__rt::__private::CType::Record(&__rt::__private::CRecord::new::<Self>({label:?}, {}, &[{fields}]))",
        first.is_union()
    );
    plain_data(impls, &parameters, &ty, &c_type);
    emit!(
        *impls,
        "impl{parameters} ::core::default::Default for {ty} {{
            #[inline] fn default() -> Self {{ __rt::__private::bytemuck::Zeroable::zeroed() }}
        }}
        impl{parameters} ::core::cmp::PartialEq for {ty} {{
            #[inline] fn eq(&self, other: &Self) -> bool {{ {equal} }}
        }}
        impl{parameters} ::core::fmt::Debug for {ty} {{
            #[inline] fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
                f.debug_struct({label:?}){debug}.finish()
            }}
        }}"
    );
    if layout.members.iter().any(|member| !member.direct) {
        emit!(
            *impls,
            "impl{parameters} {ty} {{ {} }}",
            accessors(generics, layout)
        );
    }
    assertions(impls, generics, name, records, layout);
}

/// Implements `ClType` for a type whose fields are all `ClType`s, and cover all its bytes.
pub(super) fn plain_data(impls: &mut String, parameters: &str, ty: &str, c_type: &str) {
    // SAFETY (of the generated impls): every bit pattern is valid for each field, and padding is a field too.
    emit!(
        *impls,
        "unsafe impl{parameters} __rt::__private::bytemuck::Zeroable for {ty} {{}}
        unsafe impl{parameters} __rt::__private::bytemuck::Pod for {ty} {{}}
        unsafe impl{parameters} __rt::ClType for {ty} {{ const C_TYPE: __rt::__private::CType = {c_type}; }}"
    );
}

/// A sentence that says where a type comes from.
pub(super) fn describe(keyword: &str, tag: &str, typedefs: &[String], file: &str) -> String {
    match name_of(tag, typedefs) {
        Some(name) => format!("The {keyword} `{name}` of {}.", docs::code(file)),
        None => format!("An unnamed {keyword} of {}.", docs::code(file)),
    }
}

fn member_doc(member: &Member, lead: &str) -> String {
    docs::commented(
        member.field.doc(),
        &format!("{lead} `{}`.", member.field.name()),
    )
}

fn offset(member: &Member, generics: &Generics, layout: &Layout) -> String {
    if all_equal(&member.offsets) {
        member.offsets[0].to_string()
    } else {
        format!(
            "const {{ {:?}[{}] }}",
            member.offsets,
            generics.index(&layout.uses)
        )
    }
}

fn accessors(generics: &Generics, layout: &Layout) -> String {
    let hidden = || layout.members.iter().filter(|member| !member.direct);
    let mut names = Namespace::with(hidden().map(|member| unraw(&member.name)));
    let mut out = String::new();
    for member in hidden() {
        let (name, ty, offset) = (
            &member.name,
            &member.ty.text,
            offset(member, generics, layout),
        );
        emit!(
            out,
            "{} #[inline] pub fn {name}(&self) -> {ty} {{ __rt::__private::read_member(self, {offset}) }}
            {} #[inline] pub fn {}(&mut self, value: {ty}) -> &mut Self {{
                __rt::__private::write_member(self, {offset}, value)
            }}",
            member_doc(member, "Reads the member"),
            member_doc(member, "Writes the member"),
            names.claim(&format!("set_{}", member.field.name())),
        );
    }
    out
}

/// Has rustc confirm the layout, for each choice of the generic types that the struct uses.
fn assertions(
    impls: &mut String,
    generics: &Generics,
    name: &str,
    records: &[&Record],
    layout: &Layout,
) {
    let mut seen = HashSet::new();
    for (combination, record) in records.iter().enumerate() {
        let ty = format!(
            "super::{name}{}",
            generics.chosen(&layout.uses, combination)
        );
        if seen.insert(ty.clone()) {
            emit!(
                *impls,
                "const _: () = __rt::__private::assert_layout::<{ty}>({}, {}, &[",
                record.size(),
                record.align()
            );
            for Member { name, offsets, .. } in layout.members.iter().filter(|member| member.direct)
            {
                emit!(
                    *impls,
                    "(::core::mem::offset_of!({ty}, {name}), {}),",
                    offsets[combination]
                );
            }
            impls.push_str("]);");
        }
    }
}
