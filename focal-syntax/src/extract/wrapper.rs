//! Writes the function that the other program calls, and the checks that make its conversions safe.

use std::collections::HashSet;
use std::fmt::Write;

use crate::device_asserts::reach::function_check_name;
use crate::embed::Writer;
use crate::model::{Record, Type, TypeKind};
use crate::options::Extraction;
use crate::parse::{Scope, Shape, Ty};
use crate::symbols::{Sym, Symbols};

/// What a bound function takes and returns.
pub(crate) struct Signature {
    pub(crate) name: Sym,
    pub(crate) parameters: Vec<Slot>,
    pub(crate) result: Slot,
}

/// A parameter or the result.
pub(crate) struct Slot {
    pub(crate) ty: Ty,
    pub(crate) model: Type,
    /// Whether the function takes a pointer to `ty`.
    pub(crate) is_by_address: bool,
}

pub(super) fn write(
    writer: &mut Writer,
    scope: &Scope,
    symbols: &Symbols,
    signature: &Signature,
    extraction: &Extraction,
) {
    let wrapper = Wrapper {
        scope,
        symbols,
        signature,
        extraction,
    };
    let name = symbols.text(signature.name);
    writer.start(&function_check_name(name), 1);
    writer.source += &wrapper.checks();
    writer.start(&format!("<call of function `{name}`>"), 1);
    writer.source += &wrapper.definition();
}

struct Wrapper<'a> {
    scope: &'a Scope,
    symbols: &'a Symbols,
    signature: &'a Signature,
    extraction: &'a Extraction,
}

impl Wrapper<'_> {
    /// Our own names have a digit after the prefix, as none of the user's can.
    fn own_name(&self, number: usize, noun: &str) -> String {
        format!("{}{number}_{noun}", self.extraction.prefix)
    }

    fn definition(&self) -> String {
        let Extraction {
            prefix,
            wrapper,
            parameter_types,
            result_type,
        } = self.extraction;
        let mut parameters = vec![];
        let mut arguments = vec![];
        let mut body = String::new();
        let slots = self.signature.parameters.iter().zip(parameter_types);
        for (number, (slot, outer)) in slots.enumerate() {
            let parameter = self.own_name(number, "parameter");
            let argument = self.own_name(number, "argument");
            let inner = self.type_name(slot);
            parameters.push(format!("{outer} {parameter}"));
            body += &conversion(slot, (outer, &parameter), (&inner, &argument));
            let address = if slot.is_by_address { "&" } else { "" };
            arguments.push(format!("{address}{argument}"));
        }
        if parameters.is_empty() {
            parameters.push("void".into());
        }

        let slot = &self.signature.result;
        let function = self.symbols.text(self.signature.name);
        let call = format!("{prefix}{function}({})", arguments.join(", "));
        let result = self.own_name(0, "result");
        body += &conversion(slot, (&self.type_name(slot), &call), (result_type, &result));
        let parameters = parameters.join(", ");
        let heading = format!("static inline {result_type} {wrapper}({parameters})");
        format!("{heading} {{\n{body}    return {result};\n}}\n")
    }

    /// A slot's type, as the text before the wrapper names it.
    fn type_name(&self, slot: &Slot) -> String {
        let spelling = match slot.ty.shape {
            Shape::Record(index) => self.scope.records[index as usize]
                .heading
                .spelling
                .as_deref(),
            Shape::Enum(index) => self.scope.enums[index as usize].heading.spelling.as_deref(),
            Shape::Host(name) => Some(self.symbols.text(name)),
            _ => None,
        };
        if let Some(spelling) = spelling {
            // In each spelling, the last name is the only one that is the user's.
            let is_in_name = |letter: char| !" (*)".contains(letter);
            let name_end = spelling.strip_suffix("*)0))").unwrap_or(spelling);
            let (before, after) = spelling.split_at(name_end.trim_end_matches(is_in_name).len());
            return format!("{before}{}{after}", self.extraction.prefix);
        }
        match (slot.ty.distinct_name, &slot.model.kind) {
            (Some(name), _) => name.into(),
            (_, TypeKind::Vector(scalar, lanes)) => format!("{}{lanes}", scalar.name()),
            _ => self
                .scope
                .scalar(slot.ty)
                .map_or("", |scalar| scalar.name())
                .into(),
        }
    }

    /// Lines that build only if the device lays each type out as we did.
    fn checks(&self) -> String {
        let mut conditions = vec![];
        let mut checked = HashSet::new();
        let slots = self.signature.parameters.iter();
        for slot in slots.chain([&self.signature.result]) {
            // A `bool` is converted by its value, and a host's type has checks of its own.
            let is_exempt = matches!(slot.ty.shape, Shape::Host(_))
                || matches!(slot.model.kind, TypeKind::Scalar(_))
                    && slot.ty.distinct_name.is_none();
            if is_exempt {
                continue;
            }
            let root = self.type_name(slot);
            conditions.push(format!("sizeof({root}) == {}", slot.model.size));
            if let TypeKind::Record(record) = &slot.model.kind {
                check_fields(&root, "", 0, record, &mut checked, &mut conditions);
            }
        }
        let mut text = String::new();
        for (number, condition) in conditions.iter().enumerate() {
            let name = self.own_name(number, "layout");
            _ = writeln!(text, "typedef char {name}[({condition}) ? 1 : -1];");
        }
        text
    }
}

/// Declares a variable with the bytes of an expression. Each comes after its type.
fn conversion(slot: &Slot, (from, expression): (&str, &str), (to, name): (&str, &str)) -> String {
    if !matches!(slot.model.kind, TypeKind::Record(_)) {
        return format!("    {to} {name} = {expression};\n");
    }
    // It has no assignment, because a struct may have `const` members.
    let union = format!("union {{ {from} focal_from; {to} focal_to; }}");
    format!(
        "    {union} {name}_bytes = {{ {expression} }};\n    {to} {name} = {name}_bytes.focal_to;\n"
    )
}

/// Adds the conditions for a record that lies in the type `root` at `offset`. `path` leads to it,
/// and is empty or ends in a dot. `checked` has the records that need no second check.
fn check_fields(
    root: &str,
    path: &str,
    offset: u64,
    record: &Record,
    checked: &mut HashSet<u128>,
    conditions: &mut Vec<String>,
) {
    if !checked.insert(record.fingerprint) {
        return;
    }
    for field in &record.fields {
        let offset = offset + field.offset;
        let mut path = format!("{path}{}", field.name);
        let mut ty = &field.ty;
        if !field.name.is_empty() && ty.size > 0 {
            conditions.push(format!("__builtin_offsetof({root}, {path}) == {offset}"));
            conditions.push(format!("sizeof((({root}*)0)->{path}) == {}", ty.size));
        }
        while let TypeKind::Array(element, _) = &ty.kind {
            path += "[0]";
            ty = element;
        }
        if let TypeKind::Record(inner) = &ty.kind {
            if !field.name.is_empty() {
                path.push('.');
            }
            check_fields(root, &path, offset, inner, checked, conditions);
        }
    }
}
