//! A type's check: assertions on its size, its members and its constants.

use super::{Tagged, Text, held, type_marker};
use crate::parse::{Shape, Ty};

impl Text<'_> {
    pub(super) fn check_type(&mut self, tagged: Tagged) {
        let heading = self.heading(tagged);
        let mut body: String = held(self.scope, tagged)
            .map(|held| format!("#define {}\n", type_marker(held)))
            .collect();
        if let Tagged::Enum(index) = tagged {
            for enumerator in self.scope.enums[index as usize]
                .body
                .iter()
                .flatten()
                .flat_map(|body| &body.1)
            {
                let name = self.symbols.text(enumerator.name);
                let condition = format!("(ulong){name} == {:#x}UL", enumerator.value as u64);
                body += &self.assertion(&format!("value_of_{name}"), &condition);
            }
        }
        let ty = Ty::new(match tagged {
            Tagged::Record(index) => Shape::Record(index),
            Tagged::Enum(index) => Shape::Enum(index),
        });
        if let (Some(c_name), Ok((size, _))) = (&heading.spelling, self.scope.layout(ty, 0)) {
            body += &self.assertion("size", &format!("sizeof({c_name}) == {size}"));
            self.members(c_name, ty, "", 0, &mut body);
        }
        let name = self
            .symbols
            .text(heading.typedefs.first().copied().unwrap_or(heading.tag));
        let body = format!("#ifdef {}\n{body}#endif\n", type_marker(tagged));
        self.sections.push((
            format!(
                "<check of struct `{}`>",
                if name.is_empty() { "unnamed" } else { name }
            ),
            body,
        ));
    }

    /// Checks the members of `record`, which lies at `path` and `offset` in the type that C calls `root`.
    fn members(&mut self, root: &str, record: Ty, path: &str, offset: u64, out: &mut String) {
        for member in self
            .scope
            .body(record)
            .iter()
            .flat_map(|body| &body.members)
        {
            let (name, offset) = (self.symbols.text(member.name), offset + member.offset);
            if name.is_empty() {
                self.members(root, member.ty, path, offset, out);
                continue;
            }
            let mut path = format!("{path}{name}");
            *out += &self.assertion(
                &format!("offset_of_{name}"),
                &format!("__builtin_offsetof({root}, {path}) == {offset}"),
            );
            let mut ty = member.ty;
            let mut conditions = vec![];
            loop {
                if let (Ok((size, _)), false) = (
                    self.scope.layout(ty, 0),
                    matches!(ty.shape, Shape::Array(_, None)),
                ) {
                    conditions.push(format!("(sizeof((({root}*)0)->{path}) == {size})"));
                }
                let (Shape::Array(..), Some(element)) = (ty.shape, self.scope.target(ty)) else {
                    break;
                };
                ty = element;
                path += "[0]";
            }
            let plain = Ty {
                qualifiers: Default::default(),
                ..ty
            };
            match (self.spell(plain, String::new()), ty.shape) {
                (_, Shape::Pointer(_)) => {}
                (Some(c_name), _) => {
                    conditions.push(format!(
                        "__builtin_types_compatible_p(__typeof__((({root}*)0)->{path}), {c_name})"
                    ));
                }
                (None, Shape::Record(index)) if self.done.insert(index) => {
                    self.members(root, ty, &(path + "."), offset, out)
                }
                (None, _) => {}
            }
            *out += &self.assertion(&format!("type_of_{name}"), &conditions.join(" & "));
        }
    }
}
