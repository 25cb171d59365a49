//! The assertions about a type: its size, its members and its constants.

use super::needs::Tagged;
use super::reach::type_check_name;
use super::sections::{Section, Sections, define_markers};
use crate::parse::{Shape, Ty};

/// A record or a member, somewhere inside the type that is being checked.
#[derive(Clone, Copy)]
struct Part<'a> {
    /// The C name of the type that is being checked.
    root: &'a str,
    /// The members and subscripts that lead from the root to here.
    path: &'a str,
    offset: u64,
    ty: Ty,
}

impl Sections<'_> {
    pub(super) fn add_type(&mut self, tagged: Tagged) {
        let heading = tagged.heading(self.scope);
        let mut text = format!("#ifdef {}\n", tagged.marker());
        text += &define_markers(tagged.held(self.scope));
        if let Tagged::Enum(index) = tagged
            && let Some(body) = self.scope.enums[index as usize].body()
        {
            for enumerator in &body.enumerators {
                let name = self.symbols.text(enumerator.name);
                let condition = format!("(ulong){name} == {:#x}UL", enumerator.value as u64);
                text += &self.assertion(&format!("value_of_{name}"), &condition);
            }
        }
        if let Some(root) = &heading.spelling
            && let Ok(layout) = self.scope.layout(tagged.ty(), 0)
        {
            text += &self.assertion("size", &format!("sizeof({root}) == {}", layout.size));
            let whole = Part {
                root,
                path: "",
                offset: 0,
                ty: tagged.ty(),
            };
            self.check_members(whole, &mut text);
        }
        text += "#endif\n";
        let first_name = heading.typedefs.first().copied().unwrap_or(heading.tag);
        let name = match self.symbols.text(first_name) {
            "" => "unnamed",
            name => name,
        };
        let ordinal = self.type_names.entry(name).or_default();
        *ordinal += 1;
        self.written.push(Section {
            name: type_check_name(name, *ordinal),
            text,
        });
    }

    /// The path of `record` is empty or ends in a dot.
    fn check_members(&mut self, record: Part, out: &mut String) {
        let Some(body) = self.scope.record_body(record.ty) else {
            return;
        };
        for member in &body.members {
            let name = self.symbols.text(member.name);
            let part = Part {
                root: record.root,
                path: &format!("{}{name}", record.path),
                offset: record.offset + member.offset,
                ty: member.ty,
            };
            if name.is_empty() {
                self.check_members(part, out);
            } else {
                self.check_member(name, part, out);
            }
        }
    }

    fn check_member(&mut self, name: &str, member: Part, out: &mut String) {
        let Part { root, offset, .. } = member;
        let mut path = member.path.to_owned();
        let mut ty = member.ty;
        let is_placed = format!("__builtin_offsetof({root}, {path}) == {offset}");
        *out += &self.assertion(&format!("offset_of_{name}"), &is_placed);

        // For an array, check the size at each rank, and then the type of its elements.
        let mut conditions = vec![];
        loop {
            let is_flexible = matches!(ty.shape, Shape::Array(_, None));
            if !is_flexible && let Ok(layout) = self.scope.layout(ty, 0) {
                let size = layout.size;
                conditions.push(format!("(sizeof((({root}*)0)->{path}) == {size})"));
            }
            let Some(element) = self.scope.array_element(ty) else {
                break;
            };
            ty = element;
            path += "[0]";
        }
        ty.qualifiers = Default::default();
        match self.spell(ty) {
            _ if matches!(ty.shape, Shape::Pointer(_)) => {}
            Some(c_name) => conditions.push(format!(
                "__builtin_types_compatible_p(__typeof__((({root}*)0)->{path}), {c_name})"
            )),
            // A record that has no name can be checked only through one that holds it.
            None => {
                if let Shape::Record(index) = ty.shape
                    && self.checked_unnamed.insert(index)
                {
                    let path = &format!("{path}.");
                    self.check_members(Part { path, ty, ..member }, out);
                }
            }
        }
        *out += &self.assertion(&format!("type_of_{name}"), &conditions.join(" & "));
    }
}
