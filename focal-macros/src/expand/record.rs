//! Writes the Rust type for a C struct or union.

use std::collections::HashSet;

use focal_syntax::Record;

use super::code::emit;
use super::definition::{TypesCode, c_name, origin};
use super::docs;
use super::layout::{Layout, Member, Repr, Slot, fields};
use crate::equal::all_equal;
use crate::generics::Generics;
use crate::names::{Namespace, unraw};

/// A Rust struct that stands for a C struct or union.
pub(super) struct RustStruct<'a> {
    pub(super) name: &'a str,
    /// The C type in each combination of the generic types, or else the only one.
    pub(super) records: &'a [&'a Record],
    pub(super) layout: &'a Layout<'a>,
    pub(super) generics: &'a Generics,
}

impl RustStruct<'_> {
    /// Its type parameters, as an `impl` declares them.
    pub(super) fn parameters(&self) -> String {
        self.generics.parameters(&self.layout.generics)
    }

    /// Its type in the module of the methods.
    pub(super) fn ty(&self) -> String {
        let arguments = self.generics.arguments(&self.layout.generics);
        format!("super::{}{arguments}", self.name)
    }

    /// `macros` goes in front of the struct.
    pub(super) fn write(&self, out: &mut TypesCode, macros: &str) {
        let parameters = self.parameters();
        let ty = self.ty();
        out.items += macros;
        self.write_struct(&mut out.items, &parameters);
        out.implement_cl_type(&parameters, &ty, &self.c_type());
        self.write_standard_traits(&mut out.impls, &parameters, &ty);
        let accessors = self.accessors();
        if !accessors.is_empty() {
            emit!(out.impls, "impl{parameters} {ty} {{ {accessors} }}");
        }
        self.write_assertions(&mut out.impls);
    }

    fn write_struct(&self, out: &mut String, parameters: &str) {
        let Self { name, layout, .. } = self;
        let record = self.records[0];
        let keyword = if record.is_union() { "union" } else { "struct" };
        let c_name = c_name(record.tag(), record.typedefs());
        let doc = docs::commented(record.doc(), &origin(keyword, c_name, record.place()));
        let repr = match layout.repr {
            Repr::Plain => "C".to_owned(),
            Repr::Packed(limit) => format!("C, packed({limit})"),
            Repr::Align(align) => format!("C, align({align})"),
        };
        emit!(
            out,
            "{doc} #[derive(Clone, Copy)] #[repr({repr})] pub struct {name}{parameters} {{"
        );
        for slot in &layout.slots {
            match slot {
                Slot::Member(index) => {
                    let member = &layout.members[*index];
                    let doc = member_doc(member, "The member");
                    emit!(out, "{doc} pub {}: {},", member.name, member.ty.text);
                }
                Slot::Hidden { name, ty } => emit!(out, "#[doc(hidden)] pub {name}: {ty},"),
            }
        }
        // Rust requires that some field mentions each type parameter.
        let is_mentioned =
            |generic| fields(&layout.members).any(|member| member.ty.generics.contains(generic));
        if !layout.generics.iter().all(is_mentioned) {
            let marker = self.generics.phantom_data(&layout.generics);
            emit!(out, "#[doc(hidden)] pub __types: {marker},");
        }
        out.push('}');
    }

    /// An expression that describes the struct to the runtime.
    fn c_type(&self) -> String {
        let mut fields = String::new();
        for member in &self.layout.members {
            let ty = &member.ty.text;
            let c_name = member.field.name();
            let offset = self.offset(member);
            emit!(
                fields,
                "__rt::__private::CField::new::<{ty}>({c_name:?}, {offset}),"
            );
        }
        let label = unraw(self.name);
        let is_union = self.records[0].is_union();
        format!(
            "__rt::__private::CType::Record(
                &__rt::__private::CRecord::new::<Self>({label:?}, {is_union}, &[{fields}])
            )"
        )
    }

    /// Writes `Default`, `PartialEq` and `Debug`. The last two ignore padding.
    fn write_standard_traits(&self, out: &mut String, parameters: &str, ty: &str) {
        let mut debug_fields = String::new();
        let mut comparisons = Vec::new();
        for member in &self.layout.members {
            let ours = self.read(member, "self");
            let theirs = self.read(member, "other");
            emit!(debug_fields, ".field({:?}, &{ours})", member.field.name());
            // A union's members are compared as bytes, because one that isn't in use may be NaN.
            comparisons.push(if member.is_in_union {
                format!("__rt::__private::same_bytes(&{ours}, &{theirs})")
            } else {
                format!("{ours} == {theirs}")
            });
        }
        let is_equal = if comparisons.is_empty() {
            "true".to_owned()
        } else {
            comparisons.join(" && ")
        };
        let label = unraw(self.name);
        emit!(
            out,
            "impl{parameters} ::core::default::Default for {ty} {{
                #[inline] fn default() -> Self {{ __rt::__private::bytemuck::Zeroable::zeroed() }}
            }}
            impl{parameters} ::core::cmp::PartialEq for {ty} {{
                #[inline] fn eq(&self, other: &Self) -> bool {{ {is_equal} }}
            }}
            impl{parameters} ::core::fmt::Debug for {ty} {{
                #[inline]
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
                    f.debug_struct({label:?}){debug_fields}.finish()
                }}
            }}"
        );
    }

    /// An expression for the value of `member` in the variable `holder`.
    pub(super) fn read(&self, member: &Member, holder: &str) -> String {
        let name = &member.name;
        if !member.is_field {
            format!("Self::{name}({holder})")
        } else if matches!(self.layout.repr, Repr::Packed(_)) {
            // The block copies the field, as a packed field can't be borrowed.
            format!("({{ {holder}.{name} }})")
        } else {
            format!("{holder}.{name}")
        }
    }

    /// An expression for the offset of `member`.
    pub(super) fn offset(&self, member: &Member) -> String {
        if all_equal(&member.offsets) {
            member.offsets[0].to_string()
        } else {
            let combination = self.generics.combination_index(&self.layout.generics);
            format!("const {{ {:?}[{combination}] }}", member.offsets)
        }
    }

    /// A getter and a setter for each member that is not a field.
    fn accessors(&self) -> String {
        let hidden = || self.layout.members.iter().filter(|member| !member.is_field);
        let mut names = Namespace::with(hidden().map(|member| unraw(&member.name)));
        let mut out = String::new();
        for member in hidden() {
            let getter = &member.name;
            let setter = names.claim(&format!("set_{}", member.field.name()));
            let getter_doc = member_doc(member, "Reads the member");
            let setter_doc = member_doc(member, "Writes the member");
            let ty = &member.ty.text;
            let offset = self.offset(member);
            emit!(
                out,
                "{getter_doc} #[inline]
                pub fn {getter}(&self) -> {ty} {{ __rt::__private::read_member(self, {offset}) }}
                {setter_doc} #[inline]
                pub fn {setter}(&mut self, value: {ty}) -> &mut Self {{
                    __rt::__private::write_member(self, {offset}, value)
                }}"
            );
        }
        out
    }

    /// Has rustc confirm the layout, for each choice of the generic types that the struct uses.
    fn write_assertions(&self, out: &mut String) {
        let mut asserted = HashSet::new();
        for (combination, record) in self.records.iter().enumerate() {
            let choices = self.generics.chosen(&self.layout.generics, combination);
            let ty = format!("super::{}{choices}", self.name);
            if !asserted.insert(choices) {
                continue;
            }
            let mut offsets = String::new();
            for member in fields(&self.layout.members) {
                let in_c = member.offsets[combination];
                emit!(
                    offsets,
                    "(::core::mem::offset_of!({ty}, {}), {in_c}),",
                    member.name
                );
            }
            emit!(
                out,
                "const _: () = __rt::__private::assert_layout::<{ty}>({}, {}, &[{offsets}]);",
                record.size(),
                record.align()
            );
        }
    }
}

fn member_doc(member: &Member, lead: &str) -> String {
    docs::commented(
        member.field.doc(),
        &format!("{lead} `{}`.", member.field.name()),
    )
}
