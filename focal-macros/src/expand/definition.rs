//! What the Rust types for structs, unions and enums have in common.

use focal_syntax::Place;

use super::code::emit;
use super::docs;

/// The code of the module `types`, as it is written.
#[derive(Default)]
pub(super) struct TypesCode {
    /// The Rust structs.
    pub(super) items: String,
    /// All that is implemented for them. It goes into a module of its own, because an enum is a
    /// tuple struct, and a function's parameter can't have the name of a tuple struct in scope.
    pub(super) impls: String,
}

impl TypesCode {
    /// Implements `ClType` for a type whose fields are all `ClType`s and cover all its bytes.
    pub(super) fn implement_cl_type(&mut self, parameters: &str, ty: &str, c_type: &str) {
        // SAFETY (of the generated impls): each field allows every bit pattern, and the padding is
        // in fields too. `c_type` is written from the same members as the Rust type.
        emit!(
            self.impls,
            "unsafe impl{parameters} __rt::__private::bytemuck::Zeroable for {ty} {{}}
            unsafe impl{parameters} __rt::__private::bytemuck::Pod for {ty} {{}}
            unsafe impl{parameters} __rt::ClType for {ty} {{
                const C_TYPE: __rt::__private::CType = {c_type};
            }}"
        );
    }
}

/// The C name that the Rust type takes: the first typedef, or else the tag.
pub(super) fn c_name<'a>(tag: &'a str, typedefs: &'a [String]) -> Option<&'a str> {
    match typedefs {
        [first, ..] => Some(first),
        [] if tag.is_empty() => None,
        [] => Some(tag),
    }
}

/// A sentence of rustdoc that says where a type comes from.
pub(super) fn origin(keyword: &str, name: Option<&str>, place: &Place) -> String {
    let file = docs::code(place.file());
    match name {
        Some(name) => format!("The {keyword} `{name}` of {file}."),
        None => format!("An unnamed {keyword} of {file}."),
    }
}
